import { box, defineWorld, sphere } from 'handhold';
import { expect, test } from 'vitest';
import { FLOOR, FLOOR_KIND, start } from '../support.ts';

const world = defineWorld({
  kinds: {
    floor: FLOOR_KIND,
    pane: { shape: box(4, 4, 0.02) },
    ball: { shape: sphere(0.05), body: { mass: 0.2, gravityScale: 0 } },
  },
  objects: { floor: FLOOR, ball: { kind: 'ball', position: [0, 1, 0] } },
});

test('scenery that has come and gone hundreds of times in one flight stops nothing, and what stands still does', async () => {
  const sim = await start(world);
  const ball = sim.server.objects.get('ball');
  sim.server.spawn('pane', { position: [0, 1, -20] });
  ball.push({ linear: [0, 0, -2] });
  for (let round = 0; round < 15; round++) {
    const panes = Array.from({ length: 20 }, (_, i) => sim.server.spawn('pane', { position: [0, 1, -8 - i / 2] }));
    await sim.run(70);
    for (const pane of panes) pane.destroy();
  }
  ball.push({ linear: [0, 0, -18] });
  let farthest = 0;
  await sim.run(1500, () => {
    farthest = Math.min(farthest, ball.position[2]);
  });
  expect(farthest).toBeLessThan(-19.2);
  expect(farthest).toBeGreaterThan(-20);
  expect(sim.logs.filter(({ level }) => level === 'error')).toEqual([]);
});
