import { box, compound, cylinder, sphere } from 'handhold';
import { expect, test } from 'vitest';
import { onFloor, stage } from '../manipulation/stage.ts';
import { at, distance, expectNear, refused } from '../support.ts';

const shutBox = (size, wall) =>
  compound(
    [0, 1, 2].flatMap((axis) =>
      [-1, 1].map((side) => ({
        shape: box(...[0, 1, 2].map((each) => (each === axis ? wall : size))),
        position: [0, 1, 2].map((each) => (each === axis ? (side * (size - wall)) / 2 : 0)),
      })),
    ),
  );

test('a shovel that is dug into the floor still pushes a coin along it', async () => {
  const { ann, object, sim, takeAt } = await stage(
    onFloor({
      kinds: {
        shovel: { shape: box(0.3, 0.6, 0.01), grab: {} },
        coin: { shape: cylinder(0.04, 0.003), body: { mass: 0.05 } },
      },
      objects: {
        shovel: { kind: 'shovel', position: [0, 0.1, -0.1], rotation: [0.3, 0, 0, 0.95] },
        coin: { kind: 'coin', position: [0, 0.002, -0.35] },
      },
    }),
  );
  await ann.move('head', [0, 1.1, 0], 300);
  await takeAt(ann, 'right', 'shovel', [0, 0.3, 0.03]);
  await ann.move('right', [0, 0.3, -0.5], 1000);
  await sim.run(1000);
  expect(distance(object('coin').position, [0, 0, -0.35])).toBeGreaterThan(0.1);
});

test('a gem cannot be taken from where it was a moment ago, in a shut drawer that has moved on', async () => {
  const { ann, object, sim } = await stage(
    onFloor({
      kinds: {
        drawer: { shape: shutBox(0.2, 0.02), handle: { type: 'slider', axis: [1, 0, 0], range: [0, 1] } },
        gem: { shape: sphere(0.02), body: { mass: 0.1 }, grab: {} },
      },
      objects: {
        drawer: { kind: 'drawer', position: [0, 1.2, -0.6] },
        gem: { kind: 'gem', position: [0, 1.14, -0.6] },
      },
    }),
    { latencyMs: 150, clientChecks: false },
  );
  await sim.run(2000);
  ann.pose({ right: at([0, 1.14, -0.45]) });
  object('drawer').setTravel(0.8, 200);
  await sim.run(100);
  ann.pose({ right: at([0, 1.14, -0.6]) });
  expect(await sim.settle(ann.right.grab('gem'))).toEqual(refused('NotReachable'));
});

test('what floats in a box that is left under the level comes back too', async () => {
  const home = [0, 1.2, -0.5];
  const { ann, object, rest, takeAt, letGo, sim } = await stage(
    onFloor({
      kinds: {
        jar: { shape: shutBox(0.3, 0.02), grab: {} },
        fairy: { shape: sphere(0.02), body: { mass: 0.1, gravityScale: 0 } },
      },
      objects: { jar: { kind: 'jar', position: home }, fairy: { kind: 'fairy', position: home } },
    }),
  );
  await takeAt(ann, 'right', 'jar', [0, 1.2, -0.34]);
  ann.onServer.teleport([0, -6, 0]);
  await sim.run(3000);
  await letGo();
  await rest();
  expectNear(object('fairy').position, home, 0.15);
});

test('a feather that sinks past the edge of the level lets a watched room sleep within a minute', async () => {
  const { object, rest } = await stage(
    onFloor({
      kinds: { feather: { shape: sphere(0.05), body: { mass: 0.01, gravityScale: 0.05, damping: 5 } } },
      objects: { feather: { kind: 'feather', position: [2, 0.05, 0] } },
    }),
  );
  object('feather').move({ position: [35, 0, 0] });
  await rest(60_000);
  expectNear(object('feather').position, [2, 0.05, 0], 0.1);
});
