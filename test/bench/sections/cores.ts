// Figures from the room's core alone, in this process.
import { percentile } from '../../../tools/cli/bots/trail.ts';
import { wireCores } from '../rooms/cores.ts';
import { benchGame } from '../rooms/game.ts';
import { OBJECTS, PLAYERS, TICK_HZ } from '../rooms/layout.ts';

const TICK_MS = 1000 / TICK_HZ;
const SIZES = { few: OBJECTS, many: 10 * OBJECTS };
/** Code that runs once a tick, or once a wake, is compiled only after this much. */
const WARM_UP_MS = 20_000;
const WARM_UP_WAKES = 10;

export async function rows({ seconds, motions }) {
  const room = await wireCores(benchGame(), motions(PLAYERS));
  room.run(10_000);
  const before = { ...room.totals };
  // A whole number of half minutes, so that no period of saving is cut short.
  const durationMs = 30_000 * Math.ceil(seconds / 3);
  room.run(durationMs);
  room.core.dispose();
  return {
    perHour: ((room.totals.rowsWritten - before.rowsWritten) * 3_600_000) / durationMs,
    awakeShare: (room.totals.awakeMs - before.awakeMs) / durationMs,
  };
}

/** The two rooms take turns tick by tick, so that whatever else the machine does falls on both alike. */
export async function scale({ seconds, motions }) {
  const rooms = [];
  for (const objects of Object.values(SIZES)) {
    const room = await wireCores(benchGame({ objects }), motions(PLAYERS));
    // With nothing moving, a room does not step its physics at all.
    room.bots[0].room.send('juggle', { count: 4 });
    room.run(WARM_UP_MS);
    rooms.push({ ...room, ticksMs: [] });
  }
  for (let tick = 0; tick < seconds * TICK_HZ; tick++) {
    for (const { run, totals, ticksMs } of rooms) {
      const before = totals.roomMs;
      run(TICK_MS);
      ticksMs.push(totals.roomMs - before);
    }
  }
  for (const { core } of rooms) core.dispose();
  const [fewMs, manyMs] = rooms.map(({ ticksMs }) => percentile(ticksMs, 0.5));
  return { fewMs, manyMs, fewWakeMs: await wake(SIZES.few, motions), manyWakeMs: await wake(SIZES.many, motions) };
}

/** From stored rows in which every object has moved, to a player's snapshot and the first steps of physics. */
export async function wake(objects: number, motions) {
  const game = benchGame({ objects });
  const played = await wireCores(game, motions(1));
  played.bots[0].room.send('scatter', {});
  played.run(7000);
  played.bots[0].room.leave();
  played.run(1000);
  played.core.dispose();

  const times = [];
  for (let round = -WARM_UP_WAKES; round < 9; round++) {
    const woken = await wireCores(game, motions(1), new Map(played.rows));
    woken.bots[0].room.send('juggle', { count: 1 });
    woken.run(3 * TICK_MS);
    const { position } = woken.core.open(0).objects.get(game.ids[0]);
    if (position[1] < 0.15) throw new Error('the woken room has not stepped its physics');
    if (round >= 0) times.push(woken.totals.roomMs);
    woken.core.dispose();
  }
  return percentile(times, 0.5);
}
