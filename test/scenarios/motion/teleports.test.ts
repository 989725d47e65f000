import { describe, expect, test } from 'vitest';
import { at, expectNear, plus } from '../support.ts';
import { arrive, noting, open, yard } from './yard.ts';

describe('a player who teleports', () => {
  test.each(['asks', 'is sent'])('and %s, takes what they hold and wear through nothing', async (how) => {
    const world = yard(
      {
        shield: { kind: 'shield', position: [0.6, 1.6, -0.3] },
        key: { kind: 'key', position: [0, 0.025, 0] },
        gate: { kind: 'gate', position: [0, 2, -6], rotation: [0, 1, 0, 1] },
      },
      {
        spawns: [
          [0, 0, 0],
          [0.6, 0, -3],
        ],
      },
    );
    const { sim, ann, object } = await open(world);
    const bob = await arrive(sim);
    object('key').attach(ann.id, 'belt');
    expect((await ann.take('shield')).ok).toBe(true);
    if (how === 'asks') expect((await sim.settle(ann.room.teleport([0, 0, -12]))).ok).toBe(true);
    else ann.onServer.teleport([0, 0, -12]);
    await sim.run(500);
    expect(sim.server.data.heard).toEqual([]);
    expectNear(bob.onServer.head.position, [0.6, 1.6, -3]);
    for (const id of ['key', 'shield']) expect(object(id).position[2]).toBeLessThan(-11.5);
  });

  test('crosses no zone with a worn thing on a short hop either', async () => {
    const world = yard({
      key: { kind: 'key', position: [0, 0.025, 0] },
      gate: { kind: 'gate', position: [0.7, 2, 0] },
    });
    const { sim, ann, object } = await open(world);
    object('key').attach(ann.id, 'belt');
    await sim.run(200);
    await sim.settle(ann.room.teleport([1.2, 0, 0]));
    await sim.run(300);
    expect(sim.server.data.heard).toEqual([]);
  });
});

test.each([
  ['move', 'raft', (deck) => deck.move({ position: [20, 0.05, 0] })],
  ['steer', 'raft', (deck) => deck.steer({ position: [20, 0.05, 0] })],
  ['setTravel', 'cart', (deck) => deck.setTravel(20)],
])('a deck that is sent far by %s takes its rider and cargo through nothing', async (_how, kind, send) => {
  const world = yard(
    {
      deck: { kind, position: [0, 0.05, 0] },
      mat: { kind: 'mat', parent: 'deck', position: [0, 0.2, 0] },
      crate: { kind: 'crate', position: [1, 0.25, 1] },
      key: { kind: 'key', position: [0, 0.125, 1] },
      gate: { kind: 'gate', position: [10, 2, 0] },
      wall: { kind: 'wall', position: [5, 2, 0], rotation: [0, 1, 0, 1] },
    },
    { spawns: [[0, 0.1, 0]] },
  );
  const { sim, ann, object } = await open(world);
  object('key').attach(ann.id, 'belt');
  await sim.run(1000);
  expect(sim.server.data.heard).toEqual(['@1 in mat']);
  send(object('deck'));
  expect(object('key').position[0]).toBeCloseTo(20.25, 1);
  await sim.run(2000);
  expect(sim.server.data.heard).toEqual(['@1 in mat']);
  expectNear(ann.onServer.head.position, [20, 1.7, 0], 0.02);
  expectNear(ann.where('head'), [20, 1.7, 0], 0.02);
  expectNear(object('crate').position, [21, 0.25, 1], 0.02);
});

test('what is let go just after its deck was teleported is not flung', async () => {
  const world = yard(
    { deck: { kind: 'raft', position: [0, 0.05, 0] }, key: { kind: 'key', position: [0, 1, -0.3] } },
    { spawns: [[0, 0.1, 0]] },
  );
  const released = [];
  const { sim, ann, object } = await open(
    world,
    noting({ onRelease: (_room, { linear }) => void released.push(linear) }),
  );
  object('key').move({ position: ann.where('right') });
  await sim.settle(ann.right.grab('key'));
  ann.pose({ right: at(plus(ann.where('head'), [0.2, -0.4, 0])) });
  await sim.run(300);
  object('deck').move({ position: [1, 0.05, 0] });
  ann.onServer.cancelGrip('right');
  await sim.run(100);
  expect(released).toEqual([[0, 0, 0]]);
});
