import { box, sphere } from 'handhold';
import { expect, it } from 'vitest';
import { onFloor, stage } from '../manipulation/stage.ts';
import { plus } from '../support.ts';

// Enough scenery that the index has many cells, so that an object which it lost track of would not be found.
const posts = Array.from({ length: 400 }, (_, i) => [
  `post${i}`,
  { kind: 'post', position: [(i % 20) - 9.7, 0.05, Math.floor(i / 20) - 9.7] },
]);
const world = onFloor({
  kinds: {
    post: { shape: box(0.1, 0.1, 0.1) },
    ball: { shape: sphere(0.1), body: { mass: 1, damping: 5 }, grab: {} },
    cart: { shape: box(0.2, 0.2, 0.2), handle: { type: 'slider', axis: [1, 0, 0], range: [0, 12] } },
    bridge: {
      shape: sphere(0.1),
      use: { state: 'in', actions: { in: { next: 'out' }, out: { next: 'in' } }, shapes: { out: box(16, 0.1, 0.1) } },
    },
  },
  objects: {
    ...Object.fromEntries(posts),
    ball: { kind: 'ball', position: [0, 0.1, -0.8] },
    cart: { kind: 'cart', position: [-6, 0.5, 3] },
    rider: { kind: 'post', parent: 'cart', position: [0, 0, 1] },
    bridge: { kind: 'bridge', position: [0, 0.5, 6] },
  },
});

it('rays find objects on every machine however they got there, and after a restart', async () => {
  const { sim, ann, bob, object, rest } = await stage(world);
  await ann.take('ball');
  await ann.walk([6, 0, -5], 1500);
  await sim.settle(ann.right.release({ linear: [0, 0, 0] }));
  object('cart').setTravel(12, 300);
  object('post0').move({ position: [8, 0.5, 8] });
  object('post1').move({ position: [-20, 3, 0], scale: 50 });
  object('post2').destroy();
  object('bridge').setState('out');
  sim.server.spawn('post', { position: [-7, 0.5, -4] });
  await rest();

  const places = [
    ['ball', object('ball').position],
    ['cart', [6, 0, 3]],
    ['rider', [6, 0, 4]],
    ['post0', [8, 0, 8]],
    ['post1', [-18, 0, 2]],
    ['floor', [-7.7, 0, -9.7]],
    ['bridge', [7.5, 0, 6]],
    ['#1', [-7, 0, -4]],
  ];
  const expectFound = (room) =>
    expect(places.map(([, at]) => room.castRay(plus(at, [0, 20, 0]), [0, -1, 0])?.object.id)).toEqual(
      places.map(([id]) => id),
    );
  await sim.run(500);
  for (const room of [sim.server, ann.room, bob.room, await sim.join()]) expectFound(room);
  await sim.crash();
  await sim.run(2000);
  for (const room of [sim.server, ann.room]) expectFound(room);
});
