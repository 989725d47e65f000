import { vec3 } from 'gl-matrix';
import { Matrix4, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { pointOn } from '../../support/joints.ts';
import { openDesks } from './desk.ts';

/** Where each piece of rope that is drawn begins and ends. */
function ropesIn({ scene }) {
  const mesh = scene.getObjectByName('ropes');
  return Array.from({ length: mesh?.count ?? 0 }, (_, i) => {
    const matrix = new Matrix4();
    mesh.getMatrixAt(i, matrix);
    return [0, 1].map((y) => new Vector3(0, y, 0).applyMatrix4(matrix).toArray());
  });
}

test('a mouse pulls the lantern aside and lets it swing, on a rope that is drawn from hook to lantern', async () => {
  const { sim, run, sit, server } = await openDesks();
  const desk = await sit([2.9, 0.9]);
  const plain = await sit([2, 1], { ropes: false });
  await desk.click('lantern');
  // Further than its rope goes.
  desk.hover([1.9, 0.9, -0.1]);
  await run(1500);
  expect(server('lantern').heldBy).toBe(desk.room.me.id);
  expect(server('lantern').position[0]).toBeLessThan(2.4);
  await desk.click([1.9, 0.9, -0.1]);
  let furthest = 0;
  await run(1500, () => (furthest = Math.max(furthest, server('lantern').position[0])));
  expect(furthest).toBeGreaterThan(3.2);

  const pieces = ropesIn(desk);
  expect(vec3.distance(pieces[0][0], [2.9, 2.62, -0.1])).toBeLessThan(0.001);
  expect(vec3.distance(pieces.at(-1)[1], pointOn(desk.room.objects.get('lantern'), [0, 0.13, 0]))).toBeLessThan(0.03);
  expect(ropesIn(plain)).toEqual([]);
  sim.server.addJoint({ type: 'spring', to: 'lantern', fromAnchor: [2, 2, 0] });
  await run(200);
  expect(ropesIn(desk).length).toBeGreaterThan(3 * pieces.length);
  for (const joint of server('lantern').joints) joint.destroy();
  await run(200);
  expect(ropesIn(desk)).toEqual([]);
});

test('a mouse wheels the cart, which stays on its wheels', async () => {
  const { run, sit, server } = await openDesks();
  const desk = await sit([1.75, -3.4]);
  await desk.click([1.75, 0.97, -4.25]);
  await desk.key('KeyS', 600);
  await run(1000);
  expect(server('cart').heldBy).toBe(desk.room.me.id);
  expect(server('cart').position[2]).toBeGreaterThan(-3.9);
  expect(server('cart').position[1]).toBeCloseTo(0.22, 1);
});

test('two mice lift the sofa and walk off with it, and a third is told who has it', async () => {
  const { run, sit, server } = await openDesks();
  server('sofa').move({ position: [0, 0.35, -2] });
  const desks = [await sit([-0.9, -1.1]), await sit([0.9, -1.1]), await sit([0, -0.8])];
  for (const [i, desk] of desks.slice(0, 2).entries()) {
    const x = i === 0 ? -0.89 : 0.89;
    await desk.click([x, 0.65, -2]);
    desk.hover([x, 1.2, -2]);
  }
  await run(1500);
  expect(server('sofa').position[1]).toBeGreaterThan(0.65);
  await desks[2].click('sofa');
  expect(desks.map(({ refusals }) => refusals)).toEqual([[], [], ['Claimed']]);
  for (const desk of desks) desk.press('KeyA', true);
  await run(400);
  for (const desk of desks) desk.press('KeyA', false);
  await run(1500);
  expect(server('sofa').holders).toHaveLength(2);
  expect(server('sofa').position[0]).toBeLessThan(-0.5);
});
