import { describe, expect, test } from 'vitest';
import { at, copy, distance, enter, expectNear, plus, start, type Triple, yaw } from '../support.ts';
import { table } from './table.ts';

const world = table();
const HAND: Triple = [0, 1.4, 0];

async function holding(id: 'ball' | 'sandbag' | 'hover' = 'ball', latencyMs = 75, jitterMs = 0, frameHz = 90) {
  const thrown = [];
  const sim = await start(world, {
    frameHz,
    rules: {
      onRelease: (_room, { linear, angular }) => void thrown.push({ linear: copy(linear), angular: copy(angular) }),
    },
  });
  const [ann, bob] = [await enter(sim, { latencyMs, jitterMs }), await enter(sim, { latencyMs, jitterMs })];
  await ann.take(id);
  await ann.move('right', HAND, 300);
  await sim.run(300, () => ann.pose({}));
  return { sim, ann, bob, thrown };
}

describe('holding', () => {
  test('at 150 ms round trip the ball is in the hand on the frame of the grab, and stays there', async () => {
    const sim = await start(world);
    const ann = await enter(sim, { latencyMs: 75, jitterMs: 10 });
    const ball = ann.room.objects.get('ball');
    ann.pose({ right: at([0, 1.12, -0.5]) });
    void ann.right.grab();
    expect([ann.right.held, ball?.heldBy]).toEqual(['ball', ann.id]);
    await ann.during(600, (share) => {
      expectNear(ball?.position, plus(ann.where('right'), [0, -0.07, 0]), 0.003);
      ann.pose({ right: at([share / 2, 1.12 + share / 2, -0.5]) });
    });
  });

  test('a kind that turns prediction off waits for the answer', async () => {
    const sim = await start(world);
    const ann = await enter(sim, { latencyMs: 75 });
    const answer = ann.left.grab('shy');
    await sim.run(140, () => expect(ann.left.held).toBeNull());
    await sim.settle(answer);
    expect(ann.left.held).toBe('shy');
  });

  test('violent shaking drops nothing', async () => {
    const { sim, ann, thrown } = await holding('ball', 75, 30);
    await sim.run(2000, (nowMs) => ann.pose({ right: at([0.5 * Math.sin(nowMs / 25), 1.5, 0], yaw(nowMs / 10)) }));
    expect([thrown, ann.right.held]).toEqual([[], 'ball']);
  });

  test('walking makes it jitter for neither holder nor observer', async () => {
    const { ann, bob } = await holding('ball', 75, 20);
    const ball = bob.room.objects.get('ball');
    await ann.walk([0, 0, 2], 1000);
    let last = Number.NaN;
    await ann.walk([0, 0, 6], 3000, () => {
      expectNear(ball?.position, bob.room.players.get(ann.id)?.right?.position ?? [], 0.002);
      const step = (ball?.position[2] ?? 0) - last;
      // An even pace is 22 mm a frame.
      if (!Number.isNaN(step)) expect(Math.abs(step - 2 / 90)).toBeLessThan(0.008);
      last = ball?.position[2] ?? 0;
      expectNear(ann.room.objects.get('ball')?.position, plus(ann.where('right'), [0, 0, -2 / 90]), 0.003);
    });
  });
});

describe('the measured throw', () => {
  test.each([60, 72, 90, 120])('keeps nine tenths of a swing that speeds up to the end, at %i Hz', async (frameHz) => {
    const { sim, ann, thrown } = await holding('ball', 0, 0, frameHz);
    await ann.during(200, (share) => ann.pose({ right: at([0.8 * share ** 2, 1.4, 0]) }));
    await sim.settle(ann.right.release());
    expectNear(thrown[0]?.linear, [8, 0, 0], 0.8);
  });

  test('goes the way the hand went, after turning round', async () => {
    const { sim, ann, thrown } = await holding();
    await ann.during(500, (share) =>
      ann.pose({ head: at([0, 1.6, 0], yaw(share * Math.PI)), right: at(HAND, yaw(share * Math.PI)) }),
    );
    await ann.move('right', plus(HAND, [0, 0.2, 0.5]), 100);
    await sim.settle(ann.right.release());
    expectNear(thrown[0]?.linear, [0, 2, 5], 0.1);
  });

  test("includes the lever arm, so a stick's tip flies faster than its grip", async () => {
    const { sim, ann, thrown } = await holding();
    sim.server.objects.get('stick')?.move({ position: [1, 1.4, -0.45] });
    sim.server.objects.get('stick')?.attach('wall');
    ann.pose({ left: at([1, 1.4, 0]) });
    await sim.run(400);
    await sim.settle(ann.left.grab('stick'));
    await ann.during(100, (share) => ann.pose({ left: at([1, 1.4, 0], yaw(-share * (Math.PI / 2))) }));
    await sim.settle(ann.left.release());
    expectNear(thrown[0]?.angular, [0, -5 * Math.PI, 0], 0.1);
    expectNear(thrown[0]?.linear, [0, 0, 0.45 * 5 * Math.PI], 0.1);
  });

  test.each([0.3, 0.7])('takes no speed from a tracking snap of %f m', async (size) => {
    const { sim, ann, thrown } = await holding();
    await ann.during(1, () => ann.pose({ right: at(plus(HAND, [size, 0, 0])) }));
    await sim.settle(ann.right.release());
    expectNear(thrown[0]?.linear, [0, 0, 0]);
  });
});

test.each([
  ['ball', { linear: [0, 100, 0], angular: [1000, 0, 0] }, [0, 25, 0], [20 * Math.PI, 0, 0]],
  ['ball', { linear: [Number.NaN, 1, 0], angular: [0, Infinity, 0] }, [0, 0, 0], [0, 0, 0]],
  ['ball', { linear: [3e4, 4e4, 0] }, [15, 20, 0], [0, 0, 0]],
  ['sandbag', { linear: [5, 0, 0], angular: [1, 0, 0] }, [0, 0, 0], [0, 0, 0]],
  ['hover', { linear: [5, 0, 0] }, [0, 0, 0], [0, 0, 0]],
] as const)('the room limits a throw of the %s at %j', async (id, velocity, linear, angular) => {
  const { sim, ann, thrown } = await holding(id, 0);
  expect((await sim.settle(ann.right.release(velocity))).ok).toBe(true);
  expectNear(thrown[0]?.linear, linear);
  expectNear(thrown[0]?.angular, angular);
  await sim.run(400);
  expect(distance(ann.room.objects.get(id)?.position ?? [], HAND) < 0.005).toBe(id === 'hover');
});

describe.each([0, 20])('at 150 ms round trip with %i ms of jitter', (jitterMs) => {
  test.each([3, 8, 15, 25])(
    'a ball thrown at %i m/s leaves at once and never goes back before it hits',
    async (speed) => {
      const { sim, ann, bob } = await holding('ball', 75, jitterMs);
      await ann.move('right', plus(HAND, [0.8, 0, 0]), 200);
      await sim.run(100);
      const watchers = [ann, bob].map((player) => ({
        ball: player.room.objects.get('ball'),
        impacts: player.log('impact'),
        path: [] as number[],
      }));
      await ann.during(1, () => void ann.right.release({ linear: [0, 3, -speed] }));
      await sim.run(1500, () => {
        for (const { ball, impacts, path } of watchers) if (impacts.length === 0) path.push(-(ball?.position[2] ?? 0));
      });
      for (const { impacts, path } of watchers) {
        expect(impacts).not.toEqual([]);
        // An impact is reported at the end of its tick, by when the ball has bounced for up to three frames.
        // The thrower's own picture gets to the wall sooner.
        const atWall = path.findIndex((along) => along > 7.94);
        const steps = path.slice(1, atWall < 0 ? -3 : atWall + 1).map((along, i) => along - (path[i] as number));
        expect(Math.min(...steps)).toBeGreaterThan(-0.001);
        expect(Math.max(...path)).toBeLessThan(7.97);
      }
      const own = watchers[0]?.path ?? [];
      for (let frame = 1; frame < 20; frame++)
        expect((own[frame] as number) - (own[frame - 1] as number)).toBeGreaterThan((0.7 * speed) / 90);
      await sim.run(8000);
      expectNear(ann.room.objects.get('ball')?.position, sim.server.objects.get('ball')?.position ?? [], 0.001);
    },
  );
});

describe.each([50, 100, 200])('at %i ms each way, by reaching for what the client shows', (latencyMs) => {
  test.each([
    ['another player catches a falling ball', 'bob', [0, 0, 0], 0],
    ['another player catches a fast ball', 'bob', [12, 2, 0], 5],
    ['the thrower catches a toss', 'ann', [0, 3, 0], 0],
    ['the thrower catches a long toss', 'ann', [0, 8, 0], 0],
  ] as const)('%s', async (_name, who, linear, x) => {
    const { sim, ...players } = await holding('ball', latencyMs, 10);
    const catcher = players[who];
    await catcher.walk([x, 0, 0], 600);
    await sim.run(300);
    void players.ann.right.release({ linear });
    let answer: ReturnType<typeof catcher.left.grab> | undefined;
    await sim.run(2500, () => {
      const seen = copy(catcher.room.objects.get('ball')?.position ?? []);
      if (answer || (x > 0 ? seen[0] < x : seen[1] > 0.9)) return;
      catcher.pose({ left: at(seen) });
      answer = catcher.left.grab('ball');
    });
    expect(await sim.settle(answer)).toEqual({ ok: true, target: 'ball' });
    await sim.run(latencyMs);
    for (const room of [sim.server, players.ann.room, players.bob.room])
      expectNear(room.objects.get('ball')?.position, catcher.where('left'), 0.05);
  });
});
