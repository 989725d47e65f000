import { box, capsule, defineWorld, mesh, sphere } from 'handhold';
import { describe, expect, test } from 'vitest';
import { enter, FLOOR, FLOOR_KIND } from '../support.ts';
import { bearing, drone, face, field, locked, pool, stand, TRIO } from './field.ts';

/** The enemy's origin is well below the eyes, and a drone hangs 15 m straight ahead. */
const arena = (shape, position, more = {}) =>
  defineWorld({
    kinds: {
      floor: FLOOR_KIND,
      enemy: { shape, target: {}, solid: false },
      drone: { shape: sphere(0.3), target: {}, solid: false },
      pillar: { shape: box(0.5, 9, 0.5) },
    },
    objects: { floor: FLOOR, enemy: { kind: 'enemy', position }, far: drone(bearing(0, 15)), ...more },
    lock: { players: false },
  });

describe('a target is found by its shape', () => {
  test.each([
    ['a capsule', capsule(0.3, 1.8), [0, 0.9, -0.6]],
    ['a box', box(0.5, 1.8, 0.3), [0, 0.9, -0.6]],
    ['something shorter than the player', box(0.5, 1.45, 0.4), [0, 0.725, -0.6]],
    ['something to one side', capsule(0.3, 1.8), [0.35, 0.9, -0.6]],
    ['a mesh that stands on its origin', mesh([-0.5, 0, 0, 0.5, 0, 0, 0, 2, 0], [0, 1, 2]), [0, 0, -0.6]],
  ])('%s 0.6 m ahead wins over one 15 m away', async (_name, shape, position) => {
    const { sim, ann } = await stand(arena(shape, position));
    expect(ann.room.me.softTarget).toBe('enemy');
    expect(await sim.settle(ann.room.lock())).toEqual(locked('enemy'));
  });

  test.each([
    ['outside the cone', box(20, 4, 1), [12, 2, -5], {}],
    ['out of range', sphere(8), [0, 8, -24], {}],
    ['behind a pillar', box(10, 4, 1), [3, 2, -10], { pillar: { kind: 'pillar', position: [1.5, 4.5, -5] } }],
  ])('a large one whose middle is %s can be locked and kept', async (_name, shape, position, more) => {
    const { sim, ann } = await stand(arena(shape, position, more));
    expect(await sim.settle(ann.room.lock('enemy'))).toEqual(locked('enemy'));
    await sim.run(2000);
    expect(ann.onServer.lockTarget).toBe('enemy');
  });

  test.each([
    ['just behind', capsule(0.3, 1.8), [0, 0.9, 0.6]],
    ['alongside', box(0.2, 2, 4), [3, 1, 0]],
  ])('but not one that is %s the player', async (_name, shape, position) => {
    expect(pool((await stand(arena(shape, position))).ann)).toEqual(['far']);
  });
});

describe('events tell of each change', () => {
  test('of a soft lock to everyone, and of a pool to its player', async () => {
    const { sim, ann } = await stand(field(TRIO));
    const bob = await enter(sim);
    await sim.run(400);
    const [own, others] = [ann, bob].map((actor) => actor.log('softTargetChanged'));
    const [pools, bobsPools] = [ann, bob].map((actor) => actor.log('lockPoolChanged'));
    for (const degrees of [30, 30, 180]) {
      face(ann, degrees);
      await sim.run(500);
    }
    expect(own).toEqual([
      { player: ann.id, target: 'right', previous: 'middle' },
      { player: ann.id, target: null, previous: 'right' },
    ]);
    expect(others).toEqual(own);
    expect([pools, bobsPools]).toEqual([[{ pool: ['middle', 'right'] }, { pool: [] }], []]);
  });

  test('from nothing for a joiner, and not again after a sleep', async () => {
    const { sim } = await stand(field({ middle: TRIO.middle }));
    const room = await sim.join();
    const heard = [];
    room.on('lockPoolChanged', ({ pool }) => heard.push(pool));
    room.on('softTargetChanged', ({ player, target }) => player === room.me.id && heard.push(target));
    await sim.run(500);
    expect(heard).toEqual(['middle', ['middle']]);
    await sim.evict();
    room.setPose({ head: { position: [0, 1.6, 0.1], rotation: [0, 0, 0, 1] } });
    await sim.run(500);
    sim.server.objects.get('middle').destroy();
    await sim.run(500);
    expect(heard.slice(2)).toEqual([null, []]);
  });
});

test('a spectator is told of soft locks, and has no pool', async () => {
  const { sim, ann } = await stand(field(TRIO));
  const room = await sim.watch();
  const heard = [];
  for (const name of ['softTargetChanged', 'lockPoolChanged']) room.on(name, (event) => heard.push(event));
  await sim.run(1000);
  face(ann, 30);
  await sim.run(1000);
  expect(heard).toEqual([
    { player: ann.id, target: 'middle', previous: null },
    { player: ann.id, target: 'right', previous: 'middle' },
  ]);
});
