import { expect, it } from 'vitest';
import { rules } from '../../../examples/table-tennis/rules.ts';
import { world } from '../../../examples/table-tennis/world.ts';
import { openDesks } from './desk.ts';

// A desk's room is updated twice on each frame, by its view and by the simulation.
it('lets two mice serve and rally at table tennis, and tells of each bounce once', async () => {
  const tasks = { loadLeaders: () => [] };
  const { run, sit } = await openDesks(40, 30, { world, rules, tasks });
  const desks = { red: await sit(null), blue: await sit(null) };
  const seen = [];
  desks.red.room.on('struck', ({ bat }) => seen.push(bat));
  desks.red.room.on('bounced', ({ other, position }) => seen.push(`${other} at ${position[2].toFixed(1)}`));
  for (const [end, desk] of Object.entries(desks)) {
    await desk.click(end);
    desk.hover([0.1, 0.76, end === 'red' ? -0.8 : 0.8]);
    desk.down();
  }
  await desks.red.key('KeyE');
  await run(3000);
  expect(seen.slice(0, 6)).toEqual(['red', 'table at -0.8', 'blue', 'table at 0.8', 'red', 'table at -0.8']);
});

it.each([
  [0, 60],
  [20, 30],
  [150, 15],
])('gives one stroke for a serve at %i ms and %i Hz, however it is timed and aimed', async (latencyMs, frameHz) => {
  const { sim, run, sit } = await openDesks(latencyMs, frameHz, { world, rules, tasks: { loadLeaders: () => [] } });
  const desk = await sit(null);
  const strokes = [];
  desk.room.on('struck', () => strokes[strokes.length - 1]++);
  await desk.click('red');
  // A ball that is aimed at the near half stays within reach for longest.
  for (const [delayMs, holdMs, z] of [
    [300, 900, 0.8],
    [300, 60, -0.8],
    [0, 300, 0.2],
    [450, 1500, 0.5],
  ]) {
    desk.hover([0.3, 0.76, z]);
    await run(400);
    strokes.push(0);
    desk.press('KeyE', true);
    desk.press('KeyE', false);
    await run(delayMs);
    desk.down();
    await run(holdMs);
    desk.up();
    await run(1500);
    for (let i = 0; i < 20 && sim.server.data.rally; i++) await run(300);
  }
  expect(strokes).toEqual([1, 1, 1, 1]);
});
