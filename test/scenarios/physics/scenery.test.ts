import { box, defineWorld, sphere } from 'handhold';
import { expect, test } from 'vitest';
import { FLOOR, FLOOR_KIND, start } from '../support.ts';

const world = defineWorld({
  kinds: {
    floor: FLOOR_KIND,
    pane: { shape: box(4, 4, 0.02) },
    ball: { shape: sphere(0.05), body: { mass: 0.2, gravityScale: 0 } },
    shelf: { shape: box(1, 0.1, 1) },
    bead: { shape: sphere(0.005), body: { mass: 0.01, gravityScale: 0.1 } },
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

// Rapier lists the fixed bodies for sweeping what is fast for its size, and misses a removal made while nothing is.
test('a shelf that goes while a bead above it is at its peak lets the bead fall to the floor', async () => {
  const sim = await start(world);
  const shelf = sim.server.spawn('shelf', { position: [3, 0.5, 0] });
  const bead = sim.server.spawn('bead', { position: [3, 0.6, 0] });
  bead.push({ linear: [0, 0.7, 0] });
  await sim.run(700);
  shelf.destroy();
  await sim.run(5000);
  expect(sim.logs.filter(({ level }) => level === 'error')).toEqual([]);
  expect(bead.position[1]).toBeCloseTo(0.005, 2);
});
