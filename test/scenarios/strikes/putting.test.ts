import { box, defineWorld, sphere } from 'handhold';
import { expect, test } from 'vitest';
import { enter, FLOOR, FLOOR_KIND, start } from '../support.ts';

const green = defineWorld({
  kinds: {
    floor: { ...FLOOR_KIND, surface: { rolling: 0.06 } },
    ball: { shape: sphere(0.021), body: { mass: 0.045 } },
    putter: { shape: box(0.03, 0.1, 0.1), grab: {}, strike: { hits: ['ball'] } },
  },
  objects: {
    floor: FLOOR,
    ball: { kind: 'ball', position: [0, 0.021, -0.3] },
    putter: { kind: 'putter', position: [-0.2, 0.06, -0.3] },
  },
  data: { strokes: 0, isRolling: false },
});

async function tee(latencyMs: number) {
  const sim = await start(green, {
    rules: {
      onStrike: (room) => room.setData({ strokes: room.data.strokes + 1, isRolling: true }),
      onRest: (room) => room.setData({ isRolling: false }),
    },
  });
  const ann = await enter(sim, { latencyMs });
  await ann.move('head', [0, 1.1, 0], 400);
  await ann.take('putter');
  await sim.run(300);
  const swingTo = (x: number, ms: number) => ann.move('right', [x, 0.06, -0.3], ms);
  return { sim, swingTo, ballX: () => sim.server.objects.get('ball')?.position[0] as number };
}

test.each([1200, 800, 600])('a steady putt of %i ms is one strike, and goes as far at any latency', async (ms) => {
  const ends: number[] = [];
  for (const latencyMs of [0, 75, 150]) {
    const { sim, swingTo, ballX } = await tee(latencyMs);
    await swingTo(0.2, ms);
    await sim.run(3000);
    expect(sim.server.data).toEqual({ strokes: 1, isRolling: false });
    ends.push(ballX());
  }
  expect(Math.min(...ends)).toBeGreaterThan(0.05);
  expect(Math.max(...ends) - Math.min(...ends)).toBeLessThan(0.01);
});

test('a second stroke counts once the first has stopped', async () => {
  const { sim, swingTo } = await tee(0);
  await swingTo(0, 400);
  await sim.run(300);
  await swingTo(0.4, 400);
  expect(sim.server.data.strokes).toBe(2);
});

test.each(['struck', 'pushed'])(
  'a ball that is %s along with stored data gets its onRest after a crash',
  async (how) => {
    const { sim, swingTo } = await tee(75);
    await sim.run(6000);
    if (how === 'struck') await swingTo(0.05, 150);
    else {
      sim.server.objects.get('ball')?.push({ linear: [2, 0, 0] });
      sim.server.setData({ isRolling: true });
    }
    await sim.run(400);
    expect(sim.server.data.isRolling).toBe(true);
    await sim.crash();
    await sim.run(10_000);
    expect(sim.server.data.isRolling).toBe(false);
  },
);
