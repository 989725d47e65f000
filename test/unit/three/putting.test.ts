import { box, compound, defineWorld, sphere } from 'handhold';
import { expect, it } from 'vitest';
import { openDesks } from './desk.ts';

/** A player with a putter in the hand, a metre behind a ball. Its shaft is its longest part. */
async function address(surface, latencyMs = 40, frameHz = 60) {
  const world = defineWorld({
    kinds: {
      green: { shape: box(30, 0.2, 30), surface },
      ball: { shape: sphere(0.03), body: { mass: 0.046 } },
      putter: {
        shape: compound([
          { shape: box(0.02, 0.02, 0.9), position: [0, 0, -0.39] },
          { shape: box(0.03, 0.14, 0.05), position: [0, 0.04, -0.85] },
        ]),
        grab: { points: { grip: { rotation: [0.383, 0, 0, 0.924] } } },
        strike: { hits: ['ball'] },
      },
    },
    objects: {
      green: { kind: 'green', position: [0, -0.1, 0] },
      ball: { kind: 'ball', position: [0, 0.03, -1] },
      putter: { kind: 'putter', position: [0.3, 1.2, -0.7] },
    },
  });
  const { run, sit, server } = await openDesks(latencyMs, frameHz, { world, rules: undefined });
  const desk = await sit([0, 0]);
  const strokes = [];
  desk.room.on('struck', ({ object }) => strokes.push(object));
  await desk.click('putter');
  const miss = ([x, , z]) => Math.hypot(server('ball').position[0] - x, server('ball').position[2] - z);
  return { run, desk, strokes, miss, ball: server('ball') };
}

it.each([
  [{ rolling: 0.07 }, [0, 0, -1.4], 0, 90],
  [{ rolling: 0.07 }, [1.5, 0, -5], 75, 60],
  [{ rolling: 0.07 }, [-1.5, 0, -1.2], 75, 15],
  [{ rolling: 0.4 }, [0, 0, -2], 40, 30],
  [undefined, [-1, 0, -4], 40, 60],
])('rolls a ball that lies on %j to a click at %j, at %i ms and %i Hz', async (surface, to, latencyMs, frameHz) => {
  const { run, desk, strokes, miss, ball } = await address(surface, latencyMs, frameHz);
  await desk.click(to);
  let highest = 0;
  await run(7000, () => (highest = Math.max(highest, ball.position[1])));
  expect([strokes, desk.refusals]).toEqual([['ball'], []]);
  expect(highest).toBeLessThan(0.035);
  expect(miss(to)).toBeLessThan(0.15 * Math.hypot(to[0], to[2] + 1));
});

it('putts at a tap, and only once for a press however long it lasts', async () => {
  const { run, desk, strokes, ball } = await address({ rolling: 0.07 });
  desk.hover([0, 0, -2]);
  desk.finger('down');
  await run(50);
  desk.finger('up');
  await run(3000);
  expect(strokes).toHaveLength(1);

  ball.move({ position: [0, 0.03, -1] });
  await run(500);
  desk.down();
  await run(3000);
  ball.move({ position: [0, 0.03, -1] });
  await run(2000);
  expect(strokes).toHaveLength(2);
});
