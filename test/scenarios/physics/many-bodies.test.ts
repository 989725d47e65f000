import { box, defineWorld, sphere } from 'handhold';
import { expect, test } from 'vitest';
import { copy, distance, enter, FLOOR, FLOOR_KIND, start } from '../support.ts';

// A field of 600 blocks, too many for the room to give the physics engine all at once, and a tower far from the ball.
const field = Array.from({ length: 600 }, (_, i) => [
  `block${i}`,
  { kind: 'block', position: [2 + (i % 20), 0.1, Math.floor(i / 20) - 20] },
]);
const tower = [0, 1, 2].map((i) => [`tower${i}`, { kind: 'block', position: [0, 0.1 + 0.2 * i, -15] }]);
const world = defineWorld({
  kinds: {
    floor: FLOOR_KIND,
    block: { shape: box(0.2, 0.2, 0.2), body: { mass: 0.2 }, grab: {} },
    ball: { shape: sphere(0.1), body: { mass: 1, gravityScale: 0 } },
  },
  objects: { floor: FLOOR, ball: { kind: 'ball', position: [0, 0.5, 0] }, ...Object.fromEntries([...field, ...tower]) },
});

async function rested() {
  const sim = await start(world);
  const ann = await enter(sim);
  await sim.evict();
  const where = (id) => copy(sim.server.objects.get(id).position);
  return { sim, ann, where };
}

test('in a room of many bodies, a fast ball knocks down a far tower and stirs nothing that it passes', async () => {
  const { sim, ann, where } = await rested();
  const impacts = ann.log('impact');
  sim.server.objects.get('ball').push({ linear: [0, 0, -25] });
  await sim.run(1000);
  expect(impacts[0]).toMatchObject({ object: 'ball', other: 'tower2' });
  expect(where('tower2')[2]).toBeLessThan(-16);
  for (const [id, { position }] of field as never[]) expect(distance(where(id), position)).toBe(0);
});

test('far bodies that the rules move, push or destroy behave while something else is in flight', async () => {
  const { sim, where } = await rested();
  sim.server.objects.get('ball').push({ linear: [0, 0, 1] });
  await sim.run(200);
  sim.server.objects.get('tower0').destroy();
  sim.server.objects.get('block599').push({ linear: [0, 4, 0] });
  sim.server.objects.get('block19').move({ position: [21, 1, -19] });
  await sim.run(300);
  expect(where('block599')[1]).toBeGreaterThan(0.5);
  await sim.run(2000);
  expect(where('tower2')[1]).toBeCloseTo(0.3, 2);
  // It has landed on block39.
  expect(where('block19')[1]).toBeCloseTo(0.3, 2);
});
