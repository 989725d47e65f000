import { box, cylinder, defineWorld, sphere } from 'handhold';
import { expect, test, vi } from 'vitest';
import { distance, expectNear, FLOOR, FLOOR_KIND, plus } from '../../scenarios/support.ts';
import { openDesks } from '../three/desk.ts';
import { walkInHeadset } from './walkers.ts';

const slider = (axis, length) => ({ type: 'slider', axis, range: [0, length] });

/** A cliff 10 m high, whose face is 0.4 m ahead of the spawn. A trolley hangs over its top, and a rope stands apart. */
const world = defineWorld({
  kinds: {
    floor: FLOOR_KIND,
    cliff: { shape: box(6, 10, 4), climb: {} },
    trolley: { shape: box(0.6, 0.05, 0.05), handle: slider([0, -6, 21], Math.hypot(6, 21)), solid: false, climb: {} },
    beam: { shape: box(1, 0.1, 0.1) },
    rope: { shape: cylinder(0.03, 4), body: { mass: 5 }, climb: {} },
    ferry: { shape: box(4, 0.2, 4), handle: slider([0, 0, 1], 25), carries: true },
    ladder: { shape: box(0.6, 4, 0.1), climb: {} },
    apple: { shape: sphere(0.05), body: { mass: 0.1, gravityScale: 0 }, grab: {} },
  },
  objects: {
    floor: FLOOR,
    cliff: { kind: 'cliff', position: [0, 5, -2.4] },
    trolley: { kind: 'trolley', position: [0, 12, -1] },
    beam: { kind: 'beam', position: [10, 5.1, -0.3] },
    rope: { kind: 'rope', position: [10, 3, -0.3] },
    ferry: { kind: 'ferry', position: [-15, 0.1, 0] },
    ladder: { kind: 'ladder', parent: 'ferry', position: [0, 2.1, -0.45] },
    apple: { kind: 'apple', position: [0.3, 3, -0.3] },
  },
  joints: { knot: { type: 'ball', from: 'beam', to: 'rope', fromAnchor: [0, -0.1, 0], toAnchor: [0, 2, 0] } },
  spawns: [
    [0, 0, 0],
    [2, 0, 0],
  ],
});

const link = { latencyMs: 100, jitterMs: 10 };
const HIGH = (side) => [side === 'left' ? -0.2 : 0.2, 2, -0.37];
const LOW = (side) => [side === 'left' ? -0.2 : 0.2, 1, -0.37];

async function takeHold(ann, side, at = HIGH(side), each?) {
  await ann.reach(side, at, 250, each);
  await ann.run(120, each);
  ann.press(side, true);
  await ann.run(30, each);
}

/** Hand over hand, a metre at a time. It ends with one hand on. */
async function climb(ann, metres, each?) {
  for (let pulls = 0; pulls < metres; pulls++) {
    const [side, other] = ann.room.hands.right.held ? ['left', 'right'] : ['right', 'left'];
    await takeHold(ann, side, HIGH(side), each);
    if (ann.room.hands[other].held) ann.press(other, false);
    await ann.reach(side, LOW(side), 500, each);
  }
}

test('at 200 ms a player climbs 10 m, rides a zip line and drops, and is seen with their hands on their holds', async () => {
  const log = [];
  const rules = {
    onClimb(_room, { object }) {
      if (object.id === 'trolley') object.setTravel(Math.hypot(6, 21), 4000);
    },
    onLand: (_room, { speed }) => void log.push(speed),
  };
  const ann = await walkInHeadset(world, { rules, link });
  const bob = await walkInHeadset(world, { sim: ann.sim, link });
  const seen = bob.room.players.get(ann.room.me.id);
  const refusals = [];
  ann.room.on('rejected', (event) => refusals.push(event));
  /** By hand, its hold in the object's frame, and since when. */
  const holds = {};
  const gaps = [];
  function compare() {
    for (const side of ['left', 'right']) {
      const { held } = ann.room.hands[side];
      if (!held) holds[side] = null;
      else
        holds[side] ??= {
          at: plus(ann.room.me[side].position, ann.room.objects.get(held).position, -1),
          ms: ann.sim.nowMs,
        };
      // The observer draws the past, in which the hand is still on its way.
      if (held && ann.sim.nowMs - holds[side].ms > 400)
        gaps.push(distance(seen[side].position, plus(holds[side].at, bob.room.objects.get(held).position)));
    }
  }

  await climb(ann, 8, compare);
  expect(ann.room.me.head.position[1]).toBeCloseTo(9.6, 1);
  expect([ann.room.me.climbing, ann.onServer.climbing, seen.climbing]).toEqual(['cliff', 'cliff', 'cliff']);
  // The last hold is on the lip. Pulling it down to the waist and letting go steps on to the top.
  await takeHold(ann, 'right', [0.2, 1.98, -0.37], compare);
  ann.press('left', false);
  await ann.reach('right', LOW('right'), 600, compare);
  await ann.run(200);
  ann.press('right', false);
  await ann.run(1500, compare);
  expectNear(ann.feet(), [0.3, 10, -0.65], 0.1);

  await takeHold(ann, 'left', [-0.2, 2, -1 - ann.rig[14]], compare);
  await ann.run(4600, compare);
  expect(ann.room.me.head.position[2]).toBeGreaterThan(19);
  ann.press('left', false);
  await ann.run(2500);
  expect([ann.feet()[1], seen.climbing]).toEqual([expect.closeTo(0), null]);
  expect([ann.corrections, refusals, log]).toEqual([[], [], [expect.closeTo(Math.sqrt(2 * 9.81 * 4), 0)]]);
  expect(gaps.length).toBeGreaterThan(600);
  expect(Math.max(...gaps)).toBeLessThan(0.03);
});

test('the body moves on the frame of the pull, and two players share a wall', async () => {
  const ann = await walkInHeadset(world, { link });
  const bob = await walkInHeadset(world, { sim: ann.sim, link });
  await takeHold(ann, 'right');
  ann.hands.right = [0.2, 1.9, -0.37];
  await ann.run(12);
  expect([ann.room.me.climbing, ann.onServer.climbing, ann.feet()[1]]).toEqual(['cliff', null, expect.closeTo(0.1)]);
  await climb(bob, 2);
  expect([ann.onServer.climbing, bob.onServer.climbing]).toEqual(['cliff', 'cliff']);
});

test('a player throws themselves off, and may catch the wall again', async () => {
  const ann = await walkInHeadset(world, { link });
  await climb(ann, 4);
  await takeHold(ann, 'right');
  ann.press('left', false);
  await ann.reach('right', [0.2, 1.2, -0.37], 200);
  ann.hands.right = null;
  ann.press('right', false);
  const fromY = ann.feet()[1];
  await takeHold(ann, 'left');
  await ann.run(1000);
  expect(ann.feet()[1] - fromY).toBeGreaterThan(0.4);
  expect([ann.onServer.climbing, ann.corrections]).toEqual(['cliff', []]);
});

test('a hold that canClimb refuses, or that is destroyed, lets the player down', async () => {
  const rules = { canClimb: (_room, { player }) => player.head.position[1] < 3 };
  const ann = await walkInHeadset(world, { rules, link });
  await climb(ann, 3);
  await ann.run(2000);
  expect([ann.room.me.climbing, ann.feet()[1]]).toEqual([null, expect.closeTo(0)]);
  for (const side of ['left', 'right']) ann.press(side, false);
  await climb(ann, 2);
  ann.sim.server.objects.get('cliff').destroy();
  await ann.run(2000);
  expect([ann.room.hands.left.held, ann.feet()[1], ann.corrections]).toEqual([null, expect.closeTo(0), []]);
});

test('a teleport or a push takes a climber off the wall', async () => {
  const ann = await walkInHeadset(world, { link });
  await climb(ann, 3);
  ann.onServer.teleport([2, 0, 0]);
  await ann.run(1500);
  expectNear(ann.feet(), [2, 0, 0], 0.02);
  ann.press('right', false);
  await climb(ann, 3);
  ann.onServer.push([0, 0, 4]);
  await ann.run(3000);
  expect(ann.feet()[2]).toBeGreaterThan(3);
  expect([ann.onServer.climbing, ann.feet()[1], ann.corrections]).toEqual([null, expect.closeTo(0), []]);
});

test('a climber hangs on through a dropped link, a crash and a sleep, and takes a thing with the other hand', async () => {
  const ann = await walkInHeadset(world, { link });
  const { sim } = ann;
  await climb(ann, 1);
  for (const fault of [() => sim.link(ann.room).cut(1000), () => sim.crash(), () => ann.run(30_000)]) {
    await fault();
    await ann.run(8000);
    expect([sim.server.players.get(ann.room.me.id).climbing, ann.feet()[1]]).toEqual(['cliff', expect.closeTo(1, 1)]);
  }
  expect(sim.asleep).toBe(true);
  await takeHold(ann, 'left', [0.3, 2, -0.3]);
  await ann.run(500);
  expect([ann.room.hands.left.held, ann.corrections]).toEqual(['apple', []]);
});

test('a ladder on a ferry carries its climber, who drops back on to the deck', async () => {
  const ann = await walkInHeadset(world, { link });
  ann.onServer.teleport([-15, 0.2, 0]);
  await ann.run(500);
  ann.sim.server.objects.get('ferry').setTravel(25, 8000);
  await ann.run(1000);
  await climb(ann, 2);
  expect([ann.onServer.climbing, ann.feet()[1]]).toEqual(['ladder', expect.closeTo(2.2, 1)]);
  await ann.run(200);
  ann.press('left', false);
  await ann.run(2000);
  expectNear(plus(ann.feet(), ann.room.objects.get('ferry').position, -1), [0, 0.1, 0], 0.3);
  expect([ann.onServer.standingOn, ann.corrections]).toEqual(['ferry', []]);
});

test('a rope swings with a player who walks into it, and comes to rest with them on it', async () => {
  const ann = await walkInHeadset(world, { link });
  ann.onServer.teleport([10, 0, 2]);
  await ann.run(500);
  ann.hands.right = [0, 1.5, -0.5];
  await ann.walk([0, -1], 3000, () => ann.feet()[2] < 0.3 && ann.press('right', true));
  const along = [];
  await ann.run(4000, () => along.push(ann.feet()[2]));
  expect(ann.onServer.climbing).toBe('rope');
  expect(Math.max(...along) - Math.min(...along)).toBeGreaterThan(0.8);
  await ann.run(70_000);
  expect([ann.onServer.climbing, ann.sim.asleep, ann.corrections]).toEqual(['rope', true, []]);
});

test('a mouse climbs to the top by clicks, and X lets go', async () => {
  const { sim, run, sit } = await openDesks(75, 60, { world, rules: undefined });
  const ann = await sit([0, 0.2]);
  await vi.dynamicImportSettled();
  const corrections = [];
  ann.room.on('corrected', (event) => corrections.push(event));
  const { position } = ann.room.me.head;
  const pull = () => ann.click([0, Math.min(9.97, position[1] + 0.35), -0.4]);
  await ann.key('ArrowUp', 400);
  for (let clicks = 0; clicks < 3; clicks++) await pull();
  expect([ann.room.me.climbing, position[1] > 4]).toEqual(['cliff', true]);
  await ann.key('KeyX');
  await run(1000);
  expect(position[1]).toBeCloseTo(1.6);
  for (let clicks = 0; clicks < 12 && position[1] < 10; clicks++) await pull();
  await run(1500);
  expectNear(sim.server.players.get(ann.room.me.id).head.position, [0, 11.6, -0.7], 0.2);
  expect([ann.refusals, corrections]).toEqual([[], []]);
  sim.dispose();
});

test.each([0, 400])(
  'a crash %d ms after a pull does not drop a climber, nor does one on the zip line',
  async (waitMs) => {
    const rules = { onClimb: (_room, { object }) => void (object.id === 'trolley' && object.setTravel(20, 6000)) };
    const ann = await walkInHeadset(world, { rules, link });
    const onServer = () => ann.sim.server.players.get(ann.room.me.id);
    await climb(ann, 3);
    await ann.run(waitMs);
    await ann.sim.crash();
    await ann.run(4000);
    expect([onServer().climbing, ann.feet()[1]]).toEqual(['cliff', expect.closeTo(3, 1)]);
    onServer().teleport([0, 10, -0.65]);
    ann.press('right', false);
    await ann.run(1000);
    await takeHold(ann, 'left');
    await ann.run(1500 + waitMs);
    await ann.sim.crash();
    await ann.run(9000);
    expect([onServer().climbing, ann.corrections]).toEqual(['trolley', []]);
    expectNear(onServer().left.position, ann.room.objects.get('trolley').position, 0.3);
  },
);

test('a player who climbs on through a cut link is put back on the wall, and does not fall', async () => {
  const ann = await walkInHeadset(world, { link });
  await climb(ann, 3);
  await ann.run(300);
  ann.sim.link(ann.room).cut(3500);
  await climb(ann, 3);
  await ann.run(8000);
  expect([ann.onServer.climbing, ann.feet()[1], ann.corrections]).toEqual(['cliff', expect.closeTo(3, 0), []]);
});

test('a rope that is cut lets its climber go', async () => {
  const ann = await walkInHeadset(world, { link });
  ann.onServer.teleport([10, 0, 0.05]);
  await ann.run(500);
  await takeHold(ann, 'right', [0, 2, -0.33]);
  await ann.reach('right', [0, 1, -0.33], 500);
  expect(ann.onServer.climbing).toBe('rope');
  ann.sim.server.joints.get('knot').destroy();
  await ann.run(3000);
  expect([ann.onServer.climbing, ann.room.me.head.position[1]]).toEqual([null, expect.closeTo(1.6)]);
});
