import { box, defineWorld, sphere } from 'handhold';
import { expect, test } from 'vitest';
import { at, enter } from '../../scenarios/support.ts';
import { openDesks } from './desk.ts';

const world = defineWorld({
  kinds: {
    floor: { shape: box(20, 0.2, 20) },
    table: { shape: box(0.5, 1.1, 0.5) },
    ball: { shape: sphere(0.05), body: { mass: 0.2 }, grab: {} },
  },
  objects: {
    floor: { kind: 'floor', position: [0, -0.1, 0] },
    table: { kind: 'table', position: [0, 0.55, 3.4] },
    ball: { kind: 'ball', position: [0.2, 0.05, -0.3] },
  },
  spawns: [[0, 0, 0]],
});

test.each([15, 90])('at %i frames a second a mouse catches a throw, but not a ball that is put back', async (hz) => {
  const { sim, run, sit, server } = await openDesks(40, hz, { world, rules: {} } as never);
  const ann = await enter(sim, { latencyMs: 40 });
  const desk = await sit([0, 4]);
  ann.pose({ head: at([0, 1.1, 0]) });
  expect((await ann.take('ball')).ok).toBe(true);
  await ann.move('right', [0, 1.5, 0.3], 300);
  void ann.right.release({ linear: [0, 3, -3] });
  await run(400);
  server('ball').move({ position: [0, 1.15, 3.4] });
  await run(1500);
  expect(server('ball').heldBy).toBeNull();

  server('ball').move({ position: [0.2, 0.05, -0.3] });
  await run(600);
  await ann.take('ball');
  await ann.move('right', [0, 1.5, 0.3], 300);
  void ann.right.release({ linear: [0, 3.5, 5] });
  await run(1500);
  expect(server('ball').heldBy).toBe(desk.room.me.id);
});
