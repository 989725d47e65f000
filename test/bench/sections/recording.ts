// What a recording costs a room's core, in this process. Writing to the bucket is the host's work, and is left out.
import { wireCores } from '../rooms/cores.ts';
import { benchGame } from '../rooms/game.ts';
import { TICK_HZ } from '../rooms/layout.ts';

const RECORDED_PLAYERS = 16;
/** Each player is always moving, and this many crates are always in the air. */
const FLYING = 4;
const WARM_UP_MS = 24_000;
/** One segment, so that each round has the work of cutting one. */
const ROUND_MS = 8000;

/** The rooms take turns tick by tick, so that whatever else the machine does falls on both alike. */
export async function recording({ seconds, motions }) {
  const rooms = [];
  for (const records of [false, true]) {
    const { world, rules } = benchGame({ players: RECORDED_PLAYERS });
    // An id takes four random numbers, and the two rooms must play alike.
    const onStart = (room) => (records ? room.startRecording() : Array.from({ length: 4 }, room.random));
    const room = await wireCores({ world, rules: { ...rules, onStart } }, motions(RECORDED_PLAYERS));
    room.bots[0].room.send('juggle', { count: FLYING });
    room.run(WARM_UP_MS);
    rooms.push(room);
  }
  const [plain, recorded] = rooms;
  const ratios = [];
  const { bytesRecorded, uploads } = recorded.totals;
  for (let round = 0; round < 2 * seconds; round++) {
    const before = rooms.map(({ totals }) => totals.roomMs);
    for (let tick = 0; tick < (ROUND_MS * TICK_HZ) / 1000; tick++)
      for (const { run } of tick % 2 ? rooms : rooms.toReversed()) run(1000 / TICK_HZ);
    ratios.push((recorded.totals.roomMs - before[1]) / (plain.totals.roomMs - before[0]));
  }
  for (const { core } of rooms) core.dispose();
  const anHour = 3_600_000 / (ROUND_MS * ratios.length);
  return {
    addedPercent: 100 * (ratios.sort((a, b) => a - b)[ratios.length >> 1] - 1),
    bytesPerHour: (recorded.totals.bytesRecorded - bytesRecorded) * anHour,
    writesPerHour: (recorded.totals.uploads - uploads) * anHour,
  };
}
