import { box, defineWorld } from 'handhold';
import { describe, expect, test } from 'vitest';
import { expectNear, FLOOR, FLOOR_KIND } from '../../scenarios/support.ts';
import { walkAtDesk, walkInHeadset } from './walkers.ts';

/** A player starts on a board 2 m square, this high above the floor. */
const tower = (height, rest = {}) =>
  defineWorld({
    kinds: { floor: FLOOR_KIND, board: { shape: box(2, 0.2, 2) }, roof: { shape: box(4, 0.2, 4) } },
    objects: {
      floor: FLOOR,
      board: { kind: 'board', position: [0, height - 0.1, 0] },
      roof: { kind: 'roof', position: [20, 4.1, 0] },
    },
    spawns: [[0, height, 0]],
    ...rest,
  });

async function fallen(world, options = {}) {
  const landings = [];
  const rules = { onLand: (_room, { speed }) => void landings.push(speed) };
  return { ...(await walkInHeadset(world, { rules, link: { latencyMs: 75, jitterMs: 20 }, ...options })), landings };
}

describe.each([
  ['in a headset', walkInHeadset],
  ['at a desk', walkAtDesk],
])('%s', (_, walker) => {
  test.each([9.81, 1.62, 25])('a fall of 30 m takes as long as a gravity of %d says, uncorrected', async (gravity) => {
    const ann = await walker(tower(30, { gravity: [0, -gravity, 0] }));
    let [leftMs, downMs] = [0, 0];
    const watch = () => {
      if (ann.feet()[1] > 29.9999) leftMs = ann.sim.nowMs;
      if (ann.feet()[1] > 0.5) downMs = ann.sim.nowMs;
    };
    await ann.walk([1, 0], 900, watch);
    await ann.run(7000, watch);
    expect((downMs - leftMs) / 1000).toBeCloseTo(Math.sqrt((2 * 29.5) / gravity), 1);
    expect(ann.onServer.head.position[1]).toBeCloseTo(1.6, 1);
    expect(ann.corrections).toEqual([]);
  });

  test('a push throws a player as far as its speed says', async () => {
    const ann = await walker(tower(0));
    let top = 0;
    ann.onServer.push([0, 12, -8]);
    await ann.run(5000, () => (top = Math.max(top, ann.feet()[1])));
    expect(top).toBeCloseTo(144 / 19.62, 1);
    // The flight, and then a slide.
    expectNear(ann.feet(), [0, 0, -8 * (24 / 9.81) - 8 / 6], 0.3);
    expectNear(ann.onServer.head.position, ann.room.me.head.position, 0.02);
    expect(ann.corrections).toEqual([]);
  });
});

test('onLand gives the speed of a fall, and a step down is none', async () => {
  const high = await fallen(tower(5));
  await high.walk([1, 0], 900);
  await high.run(2000);
  expect(high.landings).toEqual([expect.closeTo(Math.sqrt(2 * 9.81 * 5), 0)]);
  const low = await fallen(tower(0.7));
  await low.walk([1, 0], 900);
  await low.run(2000);
  expect(low.landings).toEqual([]);
});

test('a player who stands still falls when the ground goes, and the room then sleeps', async () => {
  const ann = await fallen(tower(12));
  await ann.run(30_000);
  ann.sim.server.objects.get('board').destroy();
  await ann.run(4000);
  expectNear(ann.feet(), [0, 0, 0], 0.01);
  expect(ann.landings).toEqual([expect.closeTo(Math.sqrt(2 * 9.81 * 12), 0)]);
  expect(ann.corrections).toEqual([]);
  await ann.run(15_000);
  expect(ann.sim.asleep).toBe(true);
});

test('a teleport into the air is a fall', async () => {
  const ann = await fallen(tower(0));
  ann.onServer.teleport([5, 8, 5]);
  await ann.run(3000);
  expectNear(ann.feet(), [5, 0, 5], 0.01);
  expect([ann.landings.length, ann.corrections]).toEqual([1, []]);
});

test('a tall player who really jumps, and leans far over an edge, is left alone', async () => {
  const ann = await fallen(tower(10), { eyeHeight: 2 });
  for (const [axis, most] of [
    [1, 0.65],
    [0, 1.55],
  ]) {
    const [from, startMs] = [ann.head[axis], ann.sim.nowMs];
    await ann.run(3000, () => (ann.head[axis] = from + most * Math.min(1, (ann.sim.nowMs - startMs) / 400)));
    ann.head[axis] = from;
    await ann.run(1000);
  }
  expect([ann.feet()[1], ann.corrections, ann.landings]).toEqual([10, [], []]);
});

test('a ceiling stops a jump pad, and pushes add up', async () => {
  const ann = await fallen(tower(0));
  let top = 0;
  const watch = () => (top = Math.max(top, ann.room.me.head.position[1]));
  ann.onServer.teleport([20, 0, 0]);
  await ann.run(500);
  ann.onServer.push([0, 20, 0]);
  await ann.run(2500, watch);
  expect(top).toBeGreaterThan(3.6);
  expect(top).toBeLessThan(3.95);
  ann.onServer.teleport([-10, 0, 0]);
  for (let pushes = 0; pushes < 10; pushes++) {
    await ann.run(300, watch);
    ann.onServer.push([1, 6, 0]);
  }
  await ann.run(9000, watch);
  expect(top).toBeGreaterThan(60);
  expect([ann.feet()[1], ann.corrections]).toEqual([expect.closeTo(0), []]);
});

test('a flying player stays up, through a restart, and falls when that ends', async () => {
  const ann = await fallen(tower(6));
  ann.onServer.setFlying(true);
  await ann.run(300);
  await ann.walk([1, 0], 2000);
  await ann.run(7000);
  await ann.sim.crash();
  await ann.run(8000);
  expect([ann.room.me.flying, ann.feet()[1]]).toEqual([true, 6]);
  ann.sim.server.players.get(ann.room.me.id).setFlying(false);
  await ann.run(3000);

  expect([ann.feet()[1], ann.corrections]).toEqual([expect.closeTo(0), []]);
});

test('with nothing below, or without ground checks, a player who is put in the air stays there', async () => {
  for (const [limits, x] of [
    [{}, 100],
    [{ groundChecks: false }, 5],
  ]) {
    const ann = await fallen(tower(0, { limits }));
    ann.onServer.teleport([x, 8, 0]);
    await ann.run(3000);
    expect([ann.feet()[1], ann.onServer.head.position[1], ann.corrections]).toEqual([8, expect.closeTo(9.6, 2), []]);
  }
});

describe('a train at 6 m/s', () => {
  async function aboard() {
    const world = defineWorld({
      kinds: {
        floor: { shape: box(300, 0.2, 60) },
        car: { shape: box(3, 0.2, 2), handle: { type: 'slider', axis: [1, 0, 0], range: [0, 120] }, carries: true },
      },
      objects: {
        floor: FLOOR,
        car: { kind: 'car', position: [0, 4.9, 0] },
      },
      spawns: [[0, 5, 0]],
    });
    const ann = await fallen(world);
    ann.sim.server.objects.get('car').setTravel(120, 20_000);
    await ann.run(2000);
    expect(ann.room.objects.get('car').velocity.linear[0]).toBeCloseTo(6, 0);
    return { ann, along: () => ann.feet()[0] - ann.room.objects.get('car').position[0] };
  }

  test('one who walks off it keeps its speed on the way down', async () => {
    const { ann, along } = await aboard();
    let behind = 0;
    await ann.walk([0, 1], 2000, () => {
      if (ann.feet()[1] > 0.5) behind = along();
    });
    await ann.run(2000);
    expect(Math.abs(behind)).toBeLessThan(0.3);
    expect([ann.feet()[1], ann.corrections]).toEqual([expect.closeTo(0), []]);
  });

  test('one who is thrown straight up comes down where they stood', async () => {
    const { ann, along } = await aboard();
    ann.onServer.push([0, 9, 0]);
    await ann.run(4000);
    expect(Math.abs(along())).toBeLessThan(0.3);
    expect([ann.room.me.standingOn, ann.corrections]).toEqual(['car', []]);
  });
});

test.each([300, 700])('a crash %d ms into a fall leaves the player standing on something', async (afterMs) => {
  const ann = await fallen(tower(4));
  await ann.run(7000);
  await ann.walk([1, 0], 700);
  await ann.run(afterMs);
  await ann.sim.crash();
  await ann.run(6000);
  expect(ann.feet()[1]).toBeOneOf([expect.closeTo(0), expect.closeTo(4)]);
  expectNear(ann.sim.server.players.get(ann.room.me.id).head.position, ann.room.me.head.position, 0.1);
  expect(ann.corrections).toEqual([]);
});

test.each([400, 1200, 1900])('a jump that a cut link interrupts at %d ms goes on afterwards', async (atMs) => {
  const ann = await fallen(tower(0));
  ann.onServer.push([3, 12, 0]);
  await ann.run(atMs);
  ann.sim.link(ann.room).cut(1500);
  await ann.run(9000);
  expectNear(ann.feet(), [3 * (24 / 9.81) + 0.5, 0, 0], 0.5);
  expect([ann.landings, ann.corrections]).toEqual([[expect.closeTo(12, 0)], []]);
});

test('a push that comes with a teleport is kept', async () => {
  const ann = await fallen(tower(0));
  ann.onServer.teleport([5, 0, 5]);
  ann.onServer.push([0, 0, 12]);
  await ann.run(2000);
  expectNear(ann.feet(), [5, 0, 7], 0.2);
});
