import { box } from 'handhold';
import { describe, expect, test } from 'vitest';
import { at, enter, start } from '../support.ts';
import { onFloor } from './stage.ts';

const world = onFloor({
  kinds: { button: { shape: box(0.06, 0.06, 0.02), handle: { type: 'button', axis: [0, 0, -1], range: [0, 0.02] } } },
  objects: { button: { kind: 'button', position: [0, 1.3, -0.5] } },
});
/** A point by how far it is to the right of the button, and how far behind its face. */
const spot = ([x, depth]) => [x, 1.3, -0.49 - depth];

describe.for([
  ['alone', 0],
  ['in company', 1],
] as const)('for a player who is %s, a button', ([, others]) => {
  test.for([
    [
      'fires once for a push 15 cm deep',
      [
        [0, -0.2],
        [0, 0.15],
        [0, -0.2],
      ],
      500,
      1,
    ],
    [
      'fires once for a push that wanders',
      [
        [0, -0.2],
        [0, 0.08],
        [0.1, 0.08],
        [0, 0.08],
        [0, -0.2],
      ],
      300,
      1,
    ],
    [
      'fires once for a punch through it',
      [
        [0, -0.3],
        [0, 0.3],
        [0, -0.3],
      ],
      90,
      1,
    ],
    [
      'fires twice for two pushes',
      [
        [0, -0.1],
        [0, 0.15],
        [0, -0.1],
        [0, 0.02],
        [0, -0.1],
      ],
      200,
      2,
    ],
    [
      'fires for a finger that slides on to it',
      [
        [-0.3, 0.01],
        [0, 0.01],
      ],
      300,
      1,
    ],
    [
      'ignores a hand that passes behind',
      [
        [-0.3, 0.09],
        [0.3, 0.09],
        [-0.3, 0.09],
      ],
      600,
      0,
    ],
    [
      'ignores a hand that comes out through it',
      [
        [-0.3, 0.25],
        [0, 0.25],
        [0, -0.2],
      ],
      400,
      0,
    ],
  ] as const)('%s', async ([, path, legMs, expected]) => {
    // The start is put off by parts of a tick, so that the samples fall at different places.
    for (const delayMs of [0, 11, 22]) {
      const sim = await start(world);
      const ann = await enter(sim, { latencyMs: 30 });
      if (others) await enter(sim);
      const pressed = ann.log('pressed');
      ann.pose({ right: at(spot(path[0])) });
      await sim.run(500 + delayMs);
      let sunk = 0;
      for (const point of path.slice(1))
        await ann.move(
          'right',
          spot(point),
          legMs,
          () => (sunk = Math.max(sunk, ann.room.objects.get('button').travel)),
        );
      await sim.run(300);
      expect([pressed.length, sunk > 0]).toEqual([expected, expected > 0]);
    }
  });
});

test('a hand that is deep in a button holds it down through a sleep', async () => {
  const sim = await start(world);
  const ann = await enter(sim);
  const pressed = ann.log('pressed');
  ann.pose({ right: at(spot([0, -0.2])) });
  await ann.move('right', spot([0, 0.08]), 300);
  await sim.run(3000);
  await sim.evict();
  await ann.move('right', spot([0, 0.06]), 100);
  await sim.run(500);
  expect([pressed.length, sim.server.objects.get('button').travel]).toEqual([1, 0.02]);
});
