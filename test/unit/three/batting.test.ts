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
