import { box } from 'handhold';
import { expect, test } from 'vitest';
import { open, yard } from './yard.ts';

const ride = (kind, mat) =>
  open(
    yard(
      {
        deck: { kind, position: [0, 0.05, 0] },
        mat: { kind: 'mat', parent: 'deck', position: mat },
        key: { kind: 'key', position: [-1, 0.125, -1] },
        gate: { kind: 'gate', position: [20, 2, 0] },
      },
      { spawns: [[1, 0.1, 0]] },
    ),
  );

test.each([
  ['cart', 15, [1.3, 0.2, 0]],
  ['cart', 15, [0.7, 0.2, 0]],
  ['carousel', 6, [1, 0.2, 0.3]],
  ['carousel', 6, [1, 0.2, -0.3]],
])('a still rider of a %s stays out of a zone beside them', async (kind, travel, mat) => {
  const { sim, object } = await ride(kind, mat);
  object('deck').setTravel(travel, 2000);
  await sim.run(2500);
  expect(sim.server.data.heard).toEqual([]);
});

test('a rider crosses zones on the deck and on the way once each, and so does what they wear', async () => {
  const { sim, ann, object } = await ride('cart', [0, 0.2, 0]);
  object('key').attach(ann.id, 'belt');
  object('deck').setTravel(40, 5000);
  await ann.walk([-1, 0, 0], 1000);
  await sim.run(4500);
  const heard = (id) => sim.server.data.heard.filter((each) => each.startsWith(id));
  expect(heard('@1')).toEqual(['@1 in mat', '@1 in gate', '@1 out gate']);
  expect(heard('key')).toEqual(['key in gate', 'key out gate']);
});

test('a player who stands up at once reaches into no zone under the floor', async () => {
  const { sim, ann } = await open(yard({ cellar: { kind: 'mat', position: [0, -0.2, 0] } }));
  await sim.join();
  for (const by of [0.25, -0.6, 0.6]) {
    ann.shift([0, by, 0]);
    await sim.run(500);
  }
  expect(sim.server.data.heard).toEqual([]);
});

test('a client that ignores a correction while it hangs over a deck lets the room sleep', async () => {
  const objects = { deck: { kind: 'cart', position: [0, 0.05, -6] }, wall: { kind: 'pane', position: [0, 0, -1] } };
  const { sim, ann } = await open(yard(objects, { kinds: { pane: { shape: box(100, 100, 0.2) } } }));
  await ann.walk([0, 0, -6], 1000);
  await sim.run(8000);
  const { calls } = sim.totals;
  await sim.run(5000);
  expect(sim.totals.calls).toBe(calls);
});
