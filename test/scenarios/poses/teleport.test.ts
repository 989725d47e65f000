import { box, defineWorld } from 'handhold';
import { expect, test } from 'vitest';
import { at, distance, enter, expectNear, FLOOR, FLOOR_KIND, refused, start, yaw } from '../support.ts';
import { enterForger } from './forge.ts';
import { yard } from './yard.ts';

const world = yard();

test('a teleport moves the eyes, and packets already on their way do not drag them back', async () => {
  const sim = await start(world);
  const ann = await enter(sim, { latencyMs: 100 });
  await ann.take('orb');
  const moves = ann.log('moved');
  const answer = ann.room.teleport([5, 0, 5]);
  await sim.run(110);
  await sim.run(600, () => expectNear(ann.onServer.head.position, [5, 1.6, 5]));
  expect((await answer).ok).toBe(true);
  expect(moves).toEqual([{ position: [5, 0, 5], rotation: null, cause: 'teleport' }]);
  expect(ann.right.held).toBe('orb');
  expectNear(sim.server.objects.get('orb')?.position, [5.3, 1.2, 4.6]);
});

test.each([true, false])('distance, walls, cooldown and veto refuse it (client checks: %s)', async (clientChecks) => {
  const sim = await start(world, { rules: { canTeleport: (_room, { position }) => position[0] !== 7 } });
  const ann = await enter(sim, { clientChecks });
  const go = (...point: number[]) => sim.settle(ann.room.teleport(point));
  for (const point of [
    [0, 0, 15.1],
    [0, 0, -3],
    [0, 30, 0],
    [2, -3, 2],
    [2, -1, 2],
    [Number.NaN, 0, 0],
  ])
    expect(await go(...point), `${point}`).toEqual(refused('NotReachable'));
  expect(await go(7, 0, 0)).toEqual(refused('Unavailable'));
  expect((await go(0, 0, 14.9)).ok).toBe(true);
  await sim.run(450);
  expect(await go(0, 0, 10)).toEqual(refused('Cooldown'));
  await sim.run(60);
  expect((await go(0, 0, 10)).ok).toBe(true);
});

test('it does not pass through a crack that the eyes could not', async () => {
  const sim = await start(
    defineWorld({
      kinds: { floor: FLOOR_KIND, wall: { shape: box(10, 10, 0.05) } },
      // 1 cm apart, and 2 cm off the floor.
      objects: {
        floor: FLOOR,
        west: { kind: 'wall', position: [-5.005, 5.02, -2] },
        east: { kind: 'wall', position: [5.005, 5.02, -2] },
      },
    }),
  );
  const eve = await enterForger(sim);
  expect(await sim.settle(eve.room.teleport([0, 0, -4]))).toEqual(refused('NotReachable'));
  eve.pose({ head: at([1, 0.06, 1]) });
  await sim.run(1000);
  expect(await sim.settle(eve.room.teleport([1, -0.095, -2.1]))).toEqual(refused('NotReachable'));
});

test('it may end against a wall, behind a table or on top of it', async () => {
  const sim = await start(world);
  const ann = await enter(sim);
  for (const point of [
    [2, 0, -1.94],
    [0, 0, 0],
    [-1.8, 0, 0],
    [-1, 0.8, 0],
  ] as const) {
    expect((await sim.settle(ann.room.teleport(point))).ok, `${point}`).toBe(true);
    await sim.run(600);
    expectNear(ann.onServer.head.position, [point[0], point[1] + 1.6, point[2]], 0.06);
  }
});

test('the rules move a player anywhere, with what is held', async () => {
  const sim = await start(world);
  const ann = await enter(sim, { latencyMs: 50 });
  await ann.take('ball');
  ann.onServer.teleport([0, 0, -25]);
  await sim.run(1000);
  expectNear(ann.onServer.head.position, [0, 1.6, -25]);
  expectNear(sim.server.objects.get('ball')?.position, [-0.7, 0.85, -25]);
  expect(ann.right.held).toBe('ball');
});

test('an observer draws the player and what is held at one end or the other, never between', async () => {
  const sim = await start(world);
  const [ann, bob] = [await enter(sim, { latencyMs: 40 }), await enter(sim, { latencyMs: 40, jitterMs: 20 })];
  await ann.take('ball');
  await sim.run(500);
  void ann.room.teleport([0, 0, 10]);
  const seen = new Set<number>();
  await sim.run(800, () => {
    for (const thing of [bob.room.players.get(ann.id)?.head, bob.room.objects.get('ball')])
      seen.add(Math.round(Math.abs(thing?.position[2] ?? -1) * 10) / 10);
  });
  expect([...seen]).toEqual([0, 10]);
});

test.each([0, 12, 25, 45, 90, 120])('a release %i ms after asking to teleport launches nothing', async (delayMs) => {
  const releases = [];
  const sim = await start(world, { rules: { onRelease: (_room, event) => void releases.push(event as never) } });
  const ann = await enter(sim, { latencyMs: 40 });
  await ann.take('ball');
  void ann.room.teleport([6, 0, 6]);
  await sim.run(delayMs, () => ann.pose({}));
  await sim.settle(ann.right.release());
  expectNear(releases[0]?.linear, [0, 0, 0], 0.01);
  await sim.run(2500);
  expectNear(ann.room.objects.get('ball')?.position, sim.server.objects.get('ball')?.position ?? [], 0.01);
});

test.each([true, false])('a snap turn keeps the grip and launches nothing (announced: %s)', async (jumped) => {
  const sim = await start(world);
  const [ann, bob] = [await enter(sim), await enter(sim)];
  await ann.take('ball');
  await ann.move('right', [0, 1.2, -0.5], 300);
  await sim.run(500, () => ann.pose({}));
  const turned = [-0.5 * Math.sin(0.5), 1.2, -0.5 * Math.cos(0.5)];
  const turn = (by: number, hand: number[]) =>
    ann.pose({ head: at([0, 1.6, 0], yaw(by)), right: at(hand, yaw(by)) }, { jumped });
  turn(0.5, turned);
  await sim.run(300, () => {
    ann.pose({});
    const shown = bob.room.objects.get('ball')?.position ?? [];
    expect(Math.min(distance(shown, turned), distance(shown, [0, 1.2, -0.5]))).toBeLessThan(0.005);
  });
  expect(ann.right.held).toBe('ball');
  await ann.during(1, () => turn(0, [0, 1.2, -0.5]));
  await sim.settle(ann.right.release());
  expect(Math.hypot(...(sim.server.objects.get('ball')?.velocity.linear ?? [9]))).toBeLessThan(0.4);
});

const WEST = [0, Math.SQRT1_2, 0, Math.SQRT1_2];
const closeTo = (values) => values.map((value) => expect.closeTo(value, 3));

test('a spawn can face a player, and only its turn about the vertical counts', async () => {
  const lookingDownWest = [-0.5, 0.5, 0.5, 0.5];
  const spawns = [{ position: [1, 0, 2], rotation: lookingDownWest }];
  const sim = await start(defineWorld({ kinds: {}, objects: {}, spawns }));
  const [ann, bob] = [await sim.join(), await sim.join()];
  const moves = [];
  bob.on('moved', (event) => moves.push(event));
  expect(moves).toEqual([{ position: [1, 0, 2], rotation: closeTo(WEST), cause: 'spawn' }]);
  for (const player of [bob.me, bob.players.get(ann.me.id), sim.server.addNpc('robot')])
    expect(player.head.rotation).toEqual(closeTo(WEST));
});

test('the rules can turn a player as they move them, and the hands and what they hold come round', async () => {
  const sim = await start(world);
  const ann = await sim.join({ latencyMs: 50 });
  ann.setPose({ head: at([0, 1.6, 0]), right: at([0.3, 1.2, -0.4]) });
  await sim.settle(ann.hands.right.grab('orb'));
  sim.server.players.get(ann.me.id).teleport({ position: [5, 0, 5], rotation: WEST });
  expectNear(sim.server.objects.get('orb').position, [4.6, 1.2, 4.7]);
  await sim.run(500, () => expectNear(sim.server.objects.get('orb').position, [4.6, 1.2, 4.7]));
  expectNear(ann.objects.get('orb').position, [4.6, 1.2, 4.7]);
  expect(ann.me.head.rotation).toEqual(closeTo(WEST));
  expect(() => sim.server.players.get(ann.me.id).teleport({ position: [0, 0, 0], rotation: [0, 0, 0, 0] })).toThrow(
    'teleport.rotation',
  );
});
