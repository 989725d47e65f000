import { defineWorld } from 'handhold';
import { describe, expect, test } from 'vitest';
import { angleBetween, RADIANS_PER_DEGREE } from '../../../shared/math/vectors.ts';
import { table } from '../grabbing/table.ts';
import { type Actor, at, copy, enter, expectNear, start, yaw } from '../support.ts';

const world = table();

test('a joiner has players, poses, holders and data before its first frame', async () => {
  const sim = await start(world);
  const ann = await enter(sim, { name: 'Ann' });
  await ann.take('orb');
  await ann.walk([1, 0, 1], 300);
  sim.server.setData({ score: 3 });
  sim.server.objects.get('far')?.destroy();
  const { id } = sim.server.spawn('orb', { position: [4, 1, 4], scale: 2.5, data: { colour: 'red' } });
  await sim.run(100);
  const room = await sim.join({ latencyMs: 50 });
  expect(room.players.get(ann.id)?.name).toBe('Ann');
  expectNear(room.players.get(ann.id)?.left?.position, ann.where('left'), 0.001);
  expect(room.objects.get('orb')?.heldBy).toBe(ann.id);
  expect(room.objects.get(id)).toMatchObject({ position: [4, 1, 4], scale: 2.5, data: { colour: 'red' } });
  expect([room.data, room.objects.has('far')]).toEqual([{ score: 3 }, false]);
});

test('a resting object is exact to 0.1 mm and 0.25 degrees', async () => {
  const sim = await start(world);
  const ann = await enter(sim, { latencyMs: 40 });
  sim.server.objects.get('stick')?.push({ linear: [1.234, 4, 0.77], angular: [5, 3, 1] });
  await sim.run(8000);
  const truth = sim.server.objects.get('stick');
  for (const room of [ann.room, await sim.join()]) {
    const shown = room.objects.get('stick');
    expectNear(shown?.position, truth?.position ?? [], 0.0001);
    expect(angleBetween(shown?.rotation ?? [0, 0, 0, 0], truth?.rotation ?? [0, 0, 0, 0])).toBeLessThan(
      0.25 * RADIANS_PER_DEGREE,
    );
  }
});

test('poses go out 30 times a second, and an answer does not wait for the tick', async () => {
  const sim = await start(world, { frameHz: 1000 });
  const [ann, bob] = [await enter(sim, { latencyMs: 10 }), await enter(sim)];
  await ann.walk([0, 0, 0.2], 200);
  const before = bob.link.messagesDown;
  await ann.walk([0, 0, 0.5], 1000);
  expect(Math.abs(bob.link.messagesDown - before - 30)).toBeLessThanOrEqual(1);
  for (let round = 0; round < 3; round++) {
    const sentMs = sim.nowMs;
    expect((await sim.settle(ann.right.interact('orb'))).ok).toBe(true);
    expect(sim.nowMs - sentMs).toBeLessThanOrEqual(22);
    await sim.run(91);
  }
});

test('a client with another world is told so, and does not retry', async () => {
  const sim = await start(world);
  await sim.evict();
  await expect(sim.join({ world: defineWorld({ kinds: {}, objects: {} }) })).rejects.toMatchObject({
    reason: 'WorldMismatch',
  });
  const { calls } = sim.totals;
  await sim.run(10_000);
  expect(sim.totals.calls).toBeLessThanOrEqual(calls + 1);
});

describe('interpolation', () => {
  /** Walks on at 1 m/s, so the distance by which the picture trails is its delay. */
  async function trail(ann: Actor<typeof world>, bob: Actor<typeof world>, durationMs: number) {
    const delays: number[] = [];
    await ann.walk([0, 0, durationMs / 1000], durationMs, () =>
      delays.push(1000 * (ann.where('head')[2] - (bob.room.players.get(ann.id)?.head.position[2] ?? 0))),
    );
    const steps = delays.slice(1).map((delay, i) => 1 - (delay - (delays[i] as number)) / (1000 / 90));
    return { delayMs: delays.at(-1) as number, slowest: Math.min(...steps), fastest: Math.max(...steps) };
  }

  async function watching(jitterMs: number) {
    const sim = await start(world);
    const [ann, bob] = [await enter(sim, { latencyMs: 30, jitterMs }), await enter(sim, { latencyMs: 30, jitterMs })];
    return { sim, ann, bob, usual: await trail(ann, bob, 3500) };
  }

  test('waits longer on a jittery link, and stays smooth', async () => {
    const [calm, rough] = [await watching(0), await watching(50)];
    expect(calm.usual.delayMs).toBeLessThan(60 + 100);
    expect(rough.usual.delayMs).toBeGreaterThan(calm.usual.delayMs + 30);
    const { slowest, fastest } = await trail(rough.ann, rough.bob, 3000);
    expect(slowest).toBeGreaterThan(0);
    expect(fastest).toBeLessThan(2);
  });

  test.each([100, 200, 240])('is no later for a sender that stopped streaming for %i ms', async (pauseMs) => {
    const { sim, ann, bob, usual } = await watching(0);
    await sim.run(280 + pauseMs - 33);
    expect((await trail(ann, bob, 1000)).delayMs).toBeLessThan(usual.delayMs + 70);
  });

  test.each<[string, (scene: Awaited<ReturnType<typeof watching>>) => void]>([
    ["a short stall of the sender's link", ({ ann }) => ann.link.stall(250)],
    ["a long stall of the sender's link", ({ ann }) => ann.link.stall(3000)],
    ["a stall of the watcher's link", ({ bob }) => bob.link.stall(2000)],
    ['a stall of the room', ({ sim }) => sim.stallServer(2000)],
    ['a jump forwards in the clock', ({ sim }) => sim.jumpClock(3_600_000)],
    ['a small jump forwards in the clock', ({ sim }) => sim.jumpClock(2000)],
    ['a jump back in the clock', ({ sim }) => sim.jumpClock(-5000)],
  ])('returns to its usual delay after %s', async (_name, fault) => {
    const scene = await watching(5);
    const { sim, ann, bob, usual } = scene;
    const objectDelayMs = bob.room.stats.interpolationDelayMs;
    fault(scene);
    await trail(ann, bob, 7000);
    const { delayMs, slowest } = await trail(ann, bob, 1000);
    expect(Math.abs(delayMs - usual.delayMs)).toBeLessThan(35);
    expect(Math.abs(bob.room.stats.interpolationDelayMs - objectDelayMs)).toBeLessThan(15);
    expect(slowest).toBeGreaterThan(0.5);
    sim.server.objects.get('ball')?.push({ linear: [0, 9, 0] });
    await sim.run(300);
    expect(bob.room.objects.get('ball')?.position[1]).toBeGreaterThan(2);
  });

  test('a client that draws no frames for a minute is right on its next one', async () => {
    const sim = await start(world, { frameHz: 30 });
    const [ann, bob] = [await enter(sim), await enter(sim)];
    sim.setFrames(bob.room, false);
    await ann.take('ball');
    await ann.walk([3, 0, 20], 55_000);
    void ann.right.release();
    await sim.run(6000);
    bob.room.update();
    expectNear(bob.room.players.get(ann.id)?.head.position, ann.where('head'));
    expectNear(bob.room.objects.get('ball')?.position, copy(sim.server.objects.get('ball')?.position ?? []), 0.02);
  });
});

test('a slow reader misses motion but no answer, slows nobody, and is brought up to date', async () => {
  const sim = await start(world, { frameHz: 30 });
  const [ann, bob, slow] = [await enter(sim), await enter(sim), await enter(sim)];
  for (let i = 0; i < 150; i++)
    sim.server.spawn('ball', { position: [(i % 15) - 7, 3, 3 + i / 15], linear: [0, 25, 0], angular: [i, 20, 5] });
  const before = [bob.link.bytesDown, slow.link.bytesDown] as const;
  slow.link.stall(9000, 'down');
  const answers = [];
  for (let second = 0; second < 8; second++) {
    answers.push(slow.right.interact('orb'));
    for (const object of sim.server.objects.values())
      if (object.kind === 'ball') object.push({ linear: [0, 9, 0], angular: [second, 9, 3] });
    await ann.during(1000, (share) => ann.pose({ head: at([0, 1.6, second + share], yaw(share)) }));
    expectNear(bob.room.players.get(ann.id)?.head.position, ann.where('head'), 0.15);
  }
  expect(slow.link.bytesDown - before[1]).toBeLessThan(bob.link.bytesDown - before[0]);
  expect((await sim.settle(Promise.all(answers))).every(({ ok }) => ok)).toBe(true);
  await sim.run(1500);
  expectNear(slow.room.players.get(ann.id)?.head.position, ann.where('head'));
  expectNear(slow.room.objects.get('ball')?.position, bob.room.objects.get('ball')?.position ?? [], 0.5);
});
