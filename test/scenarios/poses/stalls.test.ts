import type { Answer } from 'handhold';
import { describe, expect, test } from 'vitest';
import { at, enter, expectNear, start } from '../support.ts';
import { yard } from './yard.ts';

const world = yard();
const stalls = [300, 700, 2500, 5000, 10_000].flatMap((stallMs) =>
  (['up', 'both', 'server'] as const).map((where) => ({ stallMs, where })),
);

async function stalled(stallMs: number, where: 'up' | 'both' | 'server') {
  const sim = await start(world);
  const [ann] = [await enter(sim, { latencyMs: 40, jitterMs: 20 }), await enter(sim)];
  if (where === 'server') sim.stallServer(stallMs);
  else ann.link.stall(stallMs, where === 'up' ? 'up' : undefined);
  return { sim, ann };
}

describe.each(stalls)(
  'after a stall of $stallMs ms ($where), an honest client is not refused',
  ({ stallMs, where }) => {
    test('for requests that were a cooldown apart', async () => {
      const { sim, ann } = await stalled(stallMs, where);
      const answers: Promise<Answer<string>>[] = [];
      for (const untilMs = sim.nowMs + stallMs + 500; sim.nowMs < untilMs; await sim.run(80))
        answers.push(ann.right.interact('orb'));
      expect((await sim.settle(Promise.all(answers))).filter(({ ok }) => !ok)).toEqual([]);
    });

    test('for a grab at the end of a sprint', async () => {
      const { sim, ann } = await stalled(stallMs, where);
      const corrections = ann.log('corrected');
      await ann.walk([20, 0, 10], 2400);
      await ann.walk([-20, 0, 10], 2400);
      ann.pose({ right: at([0, 1.2, 20]) });
      expect(await sim.settle(ann.right.grab())).toEqual({ ok: true, target: 'far' });
      expect(corrections).toEqual([]);
    });

    test('for teleports that were a cooldown apart', async () => {
      const { sim, ann } = await stalled(stallMs, where);
      const first = ann.room.teleport([0, 0, 5]);
      await sim.run(500);
      const answers = await sim.settle(Promise.all([first, ann.room.teleport([0, 0, 6])]));
      expect(answers.map(({ ok }) => ok)).toEqual([true, true]);
      await sim.run(300);
      expectNear(ann.onServer.head.position, [0, 1.6, 6]);
    });
  },
);

test('a grip lasts through a stall that is shorter than the pose time-out, and through any stall of the room', async () => {
  const sim = await start(world);
  const ann = await enter(sim, { latencyMs: 30 });
  await ann.take('orb');
  ann.link.stall(650);
  await sim.run(1000);
  sim.stallServer(3000);
  await sim.run(4000);
  expect(sim.server.objects.get('orb')?.heldBy).toBe(ann.id);
});

test('stalls that follow one another cost an honest client nothing', async () => {
  const sim = await start(world);
  const ann = await enter(sim, { latencyMs: 40, jitterMs: 20 });
  const answers: Promise<Answer<string>>[] = [];
  for (const stallMs of [1500, 2900, 1200, 4000, 900, 2000]) {
    ann.link.stall(stallMs);
    for (const untilMs = sim.nowMs + stallMs + 60; sim.nowMs < untilMs; await sim.run(80))
      answers.push(ann.right.interact('orb'));
  }
  expect((await sim.settle(Promise.all(answers))).filter(({ ok }) => !ok)).toEqual([]);
});

test('a backlog that drains slowly costs an honest client nothing', async () => {
  const sim = await start(world);
  const ann = await enter(sim, { latencyMs: 20 });
  const answers: Promise<Answer<string>>[] = [];
  for (let step = 0; step < 150; step++) {
    // The delay climbs to 2 s, stays there, and falls again.
    ann.link.latencyMs = 20 + Math.min(2000, 60 * step, 60 * (149 - step));
    answers.push(ann.right.interact('orb'));
    await sim.run(80);
  }
  expect((await sim.settle(Promise.all(answers))).filter(({ ok }) => !ok)).toEqual([]);
});

test.each([60_000, -60_000])("a jump of %i ms in the room's clock drops and refuses nothing", async (byMs) => {
  const sim = await start(world);
  const ann = await enter(sim, { latencyMs: 30, jitterMs: 10 });
  await ann.take('orb');
  const answers: Promise<Answer<string>>[] = [];
  for (let step = 0; step < 50; step++) {
    if (step === 5) sim.jumpClock(byMs);
    answers.push(ann.right.interact());
    await sim.run(90);
  }
  expect((await sim.settle(Promise.all(answers))).filter(({ ok }) => !ok)).toEqual([]);
  expect(ann.right.held).toBe('orb');
});
