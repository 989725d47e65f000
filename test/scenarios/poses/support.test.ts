import { box, compound, defineWorld, sphere } from 'handhold';
import { describe, expect, test } from 'vitest';
import { at, enter, FLOOR, FLOOR_KIND, plus, refused, start, yaw } from '../support.ts';
import { enterForger } from './forge.ts';

/** A pen 2 m square and 4 m high, whose near wall is 0.5 m ahead of the spawn. The floor ends 30 m away. */
const walls = [0, 1, 2, 3].map((i) => ({
  shape: box(2.2, 4, 0.1),
  position: [Math.sin((i * Math.PI) / 2), 0, Math.cos((i * Math.PI) / 2)],
  rotation: yaw((i * Math.PI) / 2),
}));
const world = (limits = {}) =>
  defineWorld({
    kinds: {
      floor: FLOOR_KIND,
      pen: { shape: compound(walls) },
      gem: { shape: sphere(0.05), grab: {} },
      board: { shape: box(1, 0.05, 1), solid: true, carries: true, grab: { release: 'stay' }, sit: {} },
      cliff: { shape: box(4, 60, 1), climb: {} },
    },
    objects: {
      floor: FLOOR,
      pen: { kind: 'pen', position: [0, 2, -1.55] },
      gem: { kind: 'gem', position: [0, 1.2, -1.5] },
      board: { kind: 'board', position: [0, 0.8, 0.7] },
      cliff: { kind: 'cliff', position: [20, 30, -0.9] },
    },
    limits,
  });

async function over(eve, stepMs) {
  for (const by of [
    [0, 3, 0],
    [0, 0, -1.3],
    [0, -3, 0],
  ])
    await eve.walk(by, stepMs);
}

const RAIDS = {
  floating: (eve) => over(eve, 2000),
  leaping: (eve) => over(eve, 1),
  async 'floating with the board in hand'(eve) {
    expect((await eve.take('board')).ok).toBe(true);
    await eve.move('right', [0, 0.6, 0], 300);
    await over(eve, 2000);
    void eve.right.release();
  },
  async 'lifting the board that they sit on'(eve) {
    await eve.sim.settle(eve.room.sit('board'));
    await eve.take('board');
    await over(eve, 2000);
    void eve.right.release();
  },
  async 'teleporting up the air, and on to the wall'(eve) {
    for (const point of [...[1, 2, 3, 4].map((y) => [0, y, 0]), [0, 4, -0.55], [0, 0, -1.3]]) {
      await eve.sim.settle(eve.room.teleport(point));
      await eve.sim.run(300);
    }
  },
  async 'rising a little between reconnections'(eve) {
    for (let lifts = 0; lifts < 6; lifts++) {
      await eve.walk([0, 0.5, 0], 100);
      eve.link.changeNetwork();
      await eve.sim.crash();
      await eve.sim.run(2500);
    }
    await over(eve, 300);
  },
  async 'rising beyond the edge of the floor, and gliding back'(eve) {
    for (const by of [
      [0, 0, 35],
      [0, 40, 0],
      [0, 0, -36.3],
      [0, -40, 0],
    ])
      await eve.walk(by, 8000);
  },
  async 'holding on to the air'(eve) {
    for (let pulls = 0; pulls < 4; pulls++) {
      expect(await eve.sim.settle(eve.right.grab('cliff'))).toEqual(refused('NotReachable'));
      await eve.walk([0, 1, 0], 300);
    }
    await over(eve, 300);
  },
};

async function getsIn(raid, limits = {}) {
  const sim = await start(world(limits), { frameHz: 30 });
  const eve = await enter(sim, { clientChecks: false });
  await raid(eve);
  await sim.run(2000);
  return (await eve.take('gem')).ok;
}

describe('a roofless pen', () => {
  test.each(Object.keys(RAIDS))('is not got into by %s', async (name) => {
    expect(await getsIn(RAIDS[name])).toBe(false);
  });

  test('is open without ground checks, and to a player who may fly', async () => {
    expect(await getsIn(RAIDS.floating, { groundChecks: false })).toBe(true);
    expect(await getsIn((eve) => eve.onServer.setFlying(true) ?? RAIDS.floating(eve))).toBe(true);
  });
});

test.each([
  ['hovers', true],
  ['says nothing', false],
])('a client that %s after a teleport into the air is brought down', async (_, draws) => {
  const landings = [];
  const sim = await start(world(), { rules: { onLand: (_room, { speed }) => void landings.push(speed) } });
  const eve = await enter(sim);
  eve.onServer.teleport([10, 20, 10]);
  sim.setFrames(eve.room, draws);
  await sim.run(6000, (nowMs) => draws && eve.shift([Math.sin(nowMs) / 50, 0, 0]));
  expect(eve.onServer.head.position[1]).toBeLessThan(2.75);
  expect(landings).toEqual([expect.closeTo(Math.sqrt(2 * 9.81 * 20), -0.5)]);
});

test('a client climbs no faster than arms can', async () => {
  const sim = await start(world());
  const eve = await enterForger(sim);
  eve.onServer.teleport([20, 0, 0]);
  await sim.run(500);
  const refusals = eve.log('rejected');
  let top = 0;
  for (let pulls = 0; pulls < 25; pulls++) {
    const side = pulls % 2 ? 'left' : 'right';
    const reach = (up) => eve.pose({ [side]: at(plus(eve.where('head'), [0, up, -0.38])) });
    reach(0.6);
    void eve[side].grab('cliff');
    void eve[pulls % 2 ? 'right' : 'left'].cancel();
    await eve.during(150, (share) => reach(0.6 - 1.2 * share));
    top = Math.max(top, eve.onServer.head.position[1]);
  }
  // Four seconds at 3 m/s, with a first reach and a last pull.
  expect(refusals).toContainEqual(expect.objectContaining({ request: 'climb', reason: 'Cooldown' }));
  expect(top).toBeGreaterThan(4);
  expect(top).toBeLessThan(1.6 + 4.5 * 3 + 2.5 + 2);
});

test('a push is checked and limited, and does nothing to an NPC', async () => {
  const sim = await start(world());
  const ann = await enter(sim);
  expect(() => ann.onServer.push([0, Number.NaN, 0])).toThrow(/push/);
  expect(() => sim.server.addNpc('imp').push([0, 1, 0])).not.toThrow();
  const pushes = ann.log('pushed');
  ann.onServer.push([0, 500, 0]);
  await sim.run(100);
  expect(pushes).toEqual([{ velocity: [0, 50, 0] }]);
});
