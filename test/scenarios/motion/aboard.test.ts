import { box, compound, sphere } from 'handhold';
import { expect, test } from 'vitest';
import { at, expectNear, plus, refused } from '../support.ts';
import { arrive, noting, open, yard } from './yard.ts';

const kinds = {
  train: { shape: box(8, 0.1, 4), handle: { type: 'slider', axis: [1, 0, 0], range: [0, 55] }, carries: true },
  rack: { shape: box(0.05, 0.05, 0.05), sockets: { top: { position: [0, 0.2, 0.3], sendBack: true } } },
  tray: { shape: box(0.4, 0.02, 0.4), body: { mass: 0.5 }, grab: {} },
  dart: { shape: box(0.02, 0.02, 0.3), body: { mass: 0.1 }, grab: {}, embed: { tip: [0, 0, -0.15] } },
  sword: { shape: box(0.04, 0.04, 0.9), body: { mass: 1 }, grab: {} },
  dummy: { shape: box(0.3, 1.6, 0.3), body: { mass: 5 } },
};

async function aboard(objects, rules = {}, more = {}) {
  const deck = { kind: 'train', position: [0, 0.05, 0] };
  const game = await open(yard({ deck, ...objects }, { kinds, spawns: [[0, 0.1, 0]], playerBody: {}, ...more }), rules);
  const onDeck = (id) => plus(game.object(id).position, game.object('deck').position, -1);
  const go = async (speed) => {
    game.object('deck').setTravel(55, 55_000 / speed);
    await game.sim.run(1000);
  };
  /** Moves the hand to a place by the head, wherever the deck takes that meanwhile. */
  const reach = (to, durationMs) => {
    const { ann } = game;
    const from = plus(ann.where('right'), ann.where('head'), -1);
    return ann.during(durationMs, (share) =>
      ann.pose({ right: at(plus(plus(ann.where('head'), from), plus(to, from, -1), share)) }),
    );
  };
  return { ...game, onDeck, go, reach };
}

test('a crash just after a deck has jumped finds all of its load on it', async () => {
  const stack = { low: { kind: 'crate', position: [2, 0.25, 1] }, top: { kind: 'crate', position: [2, 0.55, 1] } };
  const { sim, object, onDeck } = await aboard(stack);
  object('deck').move({ position: [20, 0.05, 0] });
  await sim.run(500);
  await sim.crash();
  await sim.run(2000);
  expectNear(onDeck('top'), [2, 0.5, 1], 0.02);
});

test.each([
  ['its socket', ({ object }) => object('key').attach('rack', 'top'), ({ object }) => object('key').detach()],
  ['a destroyed socket', ({ object }) => object('key').attach('rack', 'top'), ({ object }) => object('rack').destroy()],
  ['a holster', ({ object, ann }) => object('key').attach(ann.id, 'belt'), ({ object }) => object('key').detach()],
])('what comes out of %s on a moving deck falls straight down', async (_, mount, free) => {
  const rack = { kind: 'rack', parent: 'deck', position: [-1, 0.8, 0] };
  const game = await aboard({ rack, key: { kind: 'key', position: [1, 0.125, 1] } });
  mount(game);
  await game.go(4);
  const [x] = game.onDeck('key');
  free(game);
  await game.sim.run(1000);
  expect(Math.abs(game.onDeck('key')[0] - x)).toBeLessThan(0.1);
});

test('a socket sends a piece back to its place on the deck', async () => {
  const rack = { kind: 'rack', parent: 'deck', position: [0.4, 1, -0.6] };
  const objects = { rack, crate: { kind: 'crate', position: [0, 0.25, -0.3] } };
  const { sim, ann, onDeck, go, reach } = await aboard(objects, { canAttach: () => false });
  await ann.walk([0, -0.5, 0], 300);
  expect((await ann.take('crate')).ok).toBe(true);
  await go(3);
  await reach([0.4, 0.05, -0.3], 400);
  await sim.settle(ann.right.release({ linear: [0, 0, 0] }));
  await sim.run(700);
  expectNear(onDeck('crate'), [0, 0.2, -0.3], 0.03);
});

test('a crate that is dropped on another stays there at speed', async () => {
  const objects = {
    low: { kind: 'crate', position: [0.3, 0.25, -0.5] },
    top: { kind: 'crate', position: [0.3, 0.55, -0.5] },
  };
  const { sim, ann, onDeck, go, reach } = await aboard(objects);
  await ann.walk([0, -0.5, 0], 300);
  expect((await ann.take('top')).ok).toBe(true);
  await reach([0.3, -0.52, -0.5], 200);
  await go(8);
  await sim.settle(ann.right.release({ linear: [0, 0, 0] }));
  await sim.run(1000);
  expectNear(onDeck('top'), [0.3, 0.5, -0.5], 0.03);
});

test('what lies on a tray stays there through a teleport on to a moving deck', async () => {
  const objects = { tray: { kind: 'tray', position: [5, 0.01, 3.7] }, key: { kind: 'key', position: [5, 0.045, 3.7] } };
  const { sim, ann, object, go, reach } = await aboard(objects, {}, { spawns: [[5, 0, 4]] });
  await ann.walk([0, -0.7, 0], 300);
  expect((await ann.take('tray')).ok).toBe(true);
  await reach([0, -0.3, -0.4], 800);
  await go(6);
  ann.onServer.teleport(plus(object('deck').position, [0, 0.05, 0]));
  await sim.run(1500);
  expectNear(plus(object('key').position, object('tray').position, -1), [0, 0.035, 0], 0.03);
});

test('a dart sticks in a board on a moving deck where, and as hard as, it was thrown', async () => {
  const speeds = [];
  const board = { kind: 'wall', parent: 'deck', position: [0, 2, -1.8] };
  const rules = { onImpact: (_, { speed }) => speeds.push(speed) };
  const { sim, ann, object, onDeck, go, reach } = await aboard(
    { board, dart: { kind: 'dart', position: [0, 0.11, -0.3] } },
    rules,
  );
  await ann.walk([0, -0.6, 0], 300);
  expect((await ann.take('dart')).ok).toBe(true);
  await reach([0, 0, -0.5], 400);
  await go(8);
  speeds.length = 0;
  ann.right.release({ linear: [0, 1, -5] });
  await sim.run(1000);
  expect(object('dart').attachedTo).toBe('board');
  expect(Math.abs(onDeck('dart')[0])).toBeLessThan(0.03);
  expect(speeds).toEqual([expect.closeTo(5, 0)]);
});

test.each([0.001, 3])('one stroke on a deck at %f m/s is one impact, at once and at its own speed', async (speed) => {
  const impacts = [];
  const onImpact = (room, { object, other, speed }) =>
    [object.id, other.id].includes('sword') && impacts.push({ speed, atMs: room.nowMs });
  const objects = {
    sword: { kind: 'sword', position: [-0.6, 0.12, -0.3] },
    dummy: { kind: 'dummy', position: [0, 0.9, -1] },
  };
  const { sim, ann, go, reach } = await aboard(objects, { onImpact });
  await ann.walk([0, -0.7, 0], 300);
  expect((await ann.take('sword')).ok).toBe(true);
  await reach([-0.7, 0, -0.7], 500);
  await go(speed);
  impacts.length = 0;
  const startMs = sim.server.nowMs;
  await reach([0.7, 0, -0.7], 350);
  await sim.run(1200);
  expect(impacts.map((impact) => Math.round(impact.speed * 2) / 2)).toEqual([4]);
  expect(impacts[0].atMs - startMs).toBeLessThan(350);
});

test('a goal that waits for a catch is not stored as passed', async () => {
  const objects = { ball: { kind: 'ball', position: [-1.5, 1.2, -0.7] }, goal: { kind: 'gate', position: [1, 2, 0] } };
  const { sim, object } = await open(yard(objects), noting());
  await arrive(sim, { latencyMs: 150 });
  object('ball').push({ linear: [10, 0, 0] });
  await sim.run(400);
  expect(object('ball').position[0]).toBeGreaterThan(1.3);
  expect(sim.server.data.heard).toEqual([]);
  object('ball').setData({ marked: true });
  await sim.run(25);
  await sim.crash();
  await sim.run(1000);
  expect(object('ball').position[0]).toBeLessThan(1);
});

test('a teleport that was aimed before a respawn does not undo it', async () => {
  const { sim, ann } = await open(yard());
  const asked = ann.room.teleport([0, 0, -1]);
  await sim.run(25);
  ann.onServer.teleport([4, 0, -3]);
  expect(await sim.settle(asked)).toEqual(refused('InvalidPose'));
  await sim.run(1000);
  expect((await sim.settle(ann.room.teleport([4, 0, -4]))).ok).toBe(true);
});

test('attaching to something that is not an id says so', async () => {
  const { object } = await open(yard({ key: { kind: 'key', position: [1, 0.025, 1] } }));
  expect(() => object('key').attach(object('ground'))).toThrow('attach parent');
});

test('a ball that flies at a swung physics grip meets it', async () => {
  const mace = { shape: box(0.6, 0.6, 0.05), body: { mass: 1, gravityScale: 0 }, grab: { mode: 'physics' } };
  const ball = { shape: sphere(0.04), body: { mass: 0.1, gravityScale: 0, drag: 0.001 } };
  for (const waitMs of [0, 11, 22]) {
    const world = yard({ mace: { kind: 'mace', position: [0, 1.2, 0.6] } }, { kinds: { mace, ball } });
    const { sim, ann } = await open(world, {});
    await ann.take('mace');
    const shot = sim.server.spawn('ball', { position: [0, 1.2, -2.5], linear: [0, 0, 10] });
    await sim.run(100 + waitMs);
    await ann.move('right', [0, 1.2, -0.8], 110);
    await sim.run(300);
    expect(shot.velocity.linear[2]).toBeLessThan(0);
  }
});

test('what rattles in a carried box hits nobody', async () => {
  const wall = (axis, side) => ({
    shape: box(...[0, 1, 2].map((each) => (each === axis ? 0.01 : 0.4))),
    position: [0, 1, 2].map((each) => (each === axis ? 0.2 * side : 0)),
  });
  const rattle = { shape: compound([0, 1, 2].flatMap((axis) => [wall(axis, 1), wall(axis, -1)])), grab: {} };
  const objects = {
    rattle: { kind: 'rattle', position: [0, 1.6, -0.1] },
    ball: { kind: 'ball', position: [0, 1.6, -0.18] },
  };
  const hits = [];
  const world = yard(objects, {
    kinds: { rattle, ball: { shape: sphere(0.02), body: { mass: 0.1, gravityScale: 0 } } },
    playerBody: {},
  });
  const { sim, object } = await open(world, { onHit: (_, { part }) => void hits.push(part) });
  object('ball').push({ linear: [0, 0, 4] });
  await sim.run(1000);
  expect(hits).toEqual([]);
});
