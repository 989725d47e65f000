// What a recording costs a room's core, in this process. Writing to the bucket is the host's work, and is left out.
import { percentile } from '../../../tools/cli/bots/trail.ts';
import { wireCores } from '../rooms/cores.ts';
import { benchGame } from '../rooms/game.ts';
import { TICK_HZ } from '../rooms/layout.ts';

const RECORDED_PLAYERS = 16;
/** Each player is always moving, and this many crates are always in the air. */
const FLYING = 4;
const WARM_UP_MS = 20_000;
/** One segment, so that each round has the work of cutting one. */
const ROUND_MS = 8000;

function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** What reading the CPU time adds to each call, which would make the room look dearer and the recording cheaper. */
function readingMs() {
  const costs = Array.from({ length: 21 }, () => {
    const startMs = cpuMs();
    for (let i = 1; i < 1000; i++) cpuMs();
    return (cpuMs() - startMs) / 1000;
  });
  return percentile(costs, 0.5);
}

/**
 * Two rooms take turns tick by tick, so that whatever else the machine does falls on both alike. Even so, one may be a few
 * per cent dearer throughout, so each records for half of the time.
 */
export async function recording({ seconds, motions }) {
  const rooms = [];
  for (let i = 0; i < 2; i++) {
    const room = await wireCores(benchGame({ players: RECORDED_PLAYERS }), motions(RECORDED_PLAYERS), new Map(), cpuMs);
    room.bots[0].room.send('juggle', { count: FLYING });
    rooms.push(room);
  }
  const overheadMs = readingMs();
  const spentMs = ({ totals }) => totals.roomMs - totals.calls * overheadMs;
  const measured = { ratio: 1, bytes: 0, writes: 0 };
  for (const [plain, recorded] of [rooms, rooms.toReversed()]) {
    const [idle, recorder] = [plain, recorded].map((room) => room.open());
    idle.stopRecording();
    recorder.startRecording();
    // An id takes four random numbers, and the two rooms must play alike.
    Array.from({ length: 4 }, idle.random);
    for (const { run } of rooms) run(WARM_UP_MS);
    const { bytesRecorded, uploads } = recorded.totals;
    const ratios = Array.from({ length: seconds }, () => {
      const before = [plain, recorded].map(spentMs);
      for (let tick = 0; tick < (ROUND_MS * TICK_HZ) / 1000; tick++)
        for (const { run } of tick % 2 ? rooms : rooms.toReversed()) run(1000 / TICK_HZ);
      return (spentMs(recorded) - before[1]) / (spentMs(plain) - before[0]);
    });
    measured.ratio *= Math.sqrt(percentile(ratios, 0.5));
    measured.bytes += recorded.totals.bytesRecorded - bytesRecorded;
    measured.writes += recorded.totals.uploads - uploads;
  }
  for (const { core } of rooms) core.dispose();
  const anHour = 3_600_000 / (2 * Math.floor(seconds) * ROUND_MS);
  return {
    addedPercent: 100 * (measured.ratio - 1),
    bytesPerHour: measured.bytes * anHour,
    writesPerHour: measured.writes * anHour,
  };
}
