import { vec3 } from 'gl-matrix';
import { simulate } from 'handhold/testing';
import { connectXR } from 'handhold/webxr';
import { afterEach, expect, test, vi } from 'vitest';
import { wearHeadset, world } from './wearer.ts';

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

const eyes = ({ sim, room }) => sim.server.players.get(room.me.id).head.position;
const near = (point) => point.map((value) => expect.closeTo(value, 1.7));

test('the rig starts with the head over the spawn point, wherever the player stands in their own room', async () => {
  const worn = await wearHeadset();
  expect([...worn.rig.slice(12, 15)]).toEqual(near([2, 0, 3]));
  worn.headset.device.position.set(-0.6, 1.4, 0.5);
  await worn.run(300);
  worn.sim.server.players.get(worn.room.me.id).teleport([-5, 0, -5]);
  await worn.run(400);
  expect([...worn.room.me.head.position]).toEqual(near([-5, 1.4, -5]));
  expect([...eyes(worn)]).toEqual(near([-5, 1.4, -5]));
});

test('a headset can be connected before the first frame of a player whom `onJoin` has teleported', async () => {
  const sim = await simulate(world, { rules: { onJoin: (_room, { player }) => player.teleport([-5, 0, -5]) } });
  const room = await sim.join();
  expect(connectXR(room).fade).toBe(1);
});

test('a move with a rotation turns the rig until the head faces that way, however the player stands', async () => {
  const worn = await wearHeadset();
  worn.headset.device.position.set(-0.6, 1.6, 0.5);
  worn.headset.device.quaternion.set(0, Math.sin(0.4), 0, Math.cos(0.4));
  await worn.run(300);
  const player = worn.sim.server.players.get(worn.room.me.id);
  player.teleport({ position: [0, 0, 0], rotation: [0, 1, 0, 0] });
  // A second move before the next frame keeps the turn.
  player.teleport([-5, 0, -5]);
  await worn.run(400);
  expect([...eyes(worn)]).toEqual(near([-5, 1.6, -5]));
  expect(vec3.transformQuat([], [0, 0, -1], player.head.rotation)).toEqual(near([0, 0, 1]));
});

test('the left stick walks the way the head faces, and stops short of a wall', async () => {
  const worn = await wearHeadset();
  const corrections = [];
  worn.room.on('corrected', (event) => corrections.push(event));
  worn.headset.device.quaternion.set(0, -Math.SQRT1_2, 0, Math.SQRT1_2);
  worn.left.updateAxes('thumbstick', 0, -1);
  await worn.run(500);
  expect(worn.room.me.head.position[0]).toBeCloseTo(3, 1);
  await worn.run(2000);
  expect(eyes(worn)[0]).toBeGreaterThan(3.6);
  expect(worn.room.me.head.position[0]).toBeLessThan(3.7);
  expect(worn.room.me.head.position[2]).toBeCloseTo(3, 2);
  expect(corrections).toEqual([]);
});

test('the stick does not walk into a table', async () => {
  const { room, run, left } = await wearHeadset();
  left.updateAxes('thumbstick', 0, -1);
  await run(1000);
  expect(room.me.head.position[2]).toBeGreaterThan(2.85);
  expect(room.me.head.position[1]).toBeCloseTo(1.6, 2);
});

test('a flick turns once about the head, keeps the grip, and a release just after launches nothing', async () => {
  const { room, headset, run, lift, right, releases } = await wearHeadset();
  headset.device.position.x = 0.3;
  await lift();
  right.updateAxes('thumbstick', 1, 0);
  await run(12);
  expect(room.hands.right.held).toBe('ball');
  right.updateButtonValue('squeeze', 0);
  await run(400);
  const forward = vec3.transformQuat([0, 0, 0], [0, 0, -1], room.me.head.rotation);
  expect(forward).toEqual(near([0.5, 0, -Math.sqrt(0.75)]));
  expect([...room.me.head.position]).toEqual(near([2.3, 1.6, 3]));
  expect(vec3.length(releases[0].linear)).toBeLessThan(0.1);
});

test('a throw after turning round goes the way the hand went', async () => {
  const { run, lift, right, releases } = await wearHeadset({ snapTurnDeg: 90 });
  await lift();
  for (const x of [-1, 0, -1, 0]) {
    right.updateAxes('thumbstick', x, 0);
    await run(50);
  }
  await run(100, (t) => (right.position.z = -0.53 - 4 * t));
  right.updateButtonValue('squeeze', 0);
  await run(100);
  expect(vec3.distance(releases[0].linear, [0, 0, 4])).toBeLessThan(0.15);
});

test('a game can take the flick for itself', async () => {
  const { room, run, right } = await wearHeadset({ onButton: (button) => button === 'flickRight' });
  right.updateAxes('thumbstick', 1, 0);
  await run(100);
  expect(room.me.head.rotation[1]).toBeCloseTo(0, 5);
});

test('pushing the right stick aims an arc, and letting it go teleports there with what is held', async () => {
  const worn = await wearHeadset();
  const { room, xr, run, right, ball } = worn;
  await worn.lift();
  right.updateAxes('thumbstick', 0, -1);
  await run(100);
  const { points, count, valid } = xr.teleportAim;
  const [x, y, z] = points[count - 1];
  expect(valid).toBe(true);
  expect([x, y]).toEqual(near([2.25, 0]));
  expect(z).toBeLessThan(-1);
  right.updateAxes('thumbstick', 0, 0);
  let darkest = 0;
  await run(600, () => (darkest = Math.max(darkest, xr.fade)));
  expect([...eyes(worn)]).toEqual(near([x, 1.6, z]));
  expect(ball.heldBy).toBe(room.me.id);
  expect(vec3.distance(ball.position, eyes(worn))).toBeLessThan(0.8);
  expect([darkest > 0.9, xr.fade, xr.teleportAim.count]).toEqual([true, 0, 0]);
});

test('an arc that ends on a wall goes nowhere', async () => {
  const { room, xr, run, right, refusals } = await wearHeadset();
  right.quaternion.set(0, -Math.SQRT1_2, 0, Math.SQRT1_2);
  right.updateAxes('thumbstick', 0, -1);
  await run(100);
  expect(xr.teleportAim).toMatchObject({ valid: false });
  right.updateAxes('thumbstick', 0, 0);
  await run(300);
  expect([...room.me.head.position]).toEqual(near([2, 1.6, 3]));
  expect(refusals).toEqual([]);
});

test('recentring with no transform leaves the player and the held ball where they were', async () => {
  const worn = await wearHeadset();
  const { headset, run, right, ball } = worn;
  await worn.lift();
  await run(500, () => {
    headset.device.position.x -= 0.02;
    right.position.x -= 0.02;
  });
  await run(200);
  const before = { eyes: [...eyes(worn)], ball: [...ball.position] };
  headset.device.recenter();
  await run(300);
  expect(headset.device.position.x).toBeCloseTo(0, 5);
  expect({ eyes: [...eyes(worn)], ball: [...ball.position] }).toEqual({
    eyes: near(before.eyes),
    ball: near(before.ball),
  });
  expect(worn.releases).toEqual([]);
});

test('a head that walks through a wall fades out and is put back', async () => {
  const worn = await wearHeadset();
  let darkest = 0;
  const watch = () => (darkest = Math.max(darkest, worn.xr.fade));
  await worn.run(1400, (t) => {
    worn.headset.device.position.x = 2 * t;
    watch();
  });
  await worn.run(2500, watch);
  expect(darkest).toBeGreaterThan(0.9);
  expect(worn.xr.fade).toBe(0);
  expect(worn.room.me.head.position[0]).toBeLessThan(4.1);
  expect(vec3.distance(worn.room.me.head.position, eyes(worn))).toBeLessThan(0.3);
});

test('a teleport that comes while the head is untracked takes effect once it is found', async () => {
  const worn = await wearHeadset();
  worn.headset.faults.set('head', 'null');
  await worn.run(100);
  worn.sim.server.players.get(worn.room.me.id).teleport([-5, 0, -5]);
  await worn.run(400);
  worn.headset.faults.clear();
  await worn.run(400);
  expect([...worn.room.me.head.position]).toEqual(near([-5, 1.6, -5]));
  expect([...eyes(worn)]).toEqual(near([-5, 1.6, -5]));
});
