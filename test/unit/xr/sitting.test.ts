import { box, cylinder, defineWorld } from 'handhold';
import { expect, test } from 'vitest';
import { enter, expectNear, FLOOR, FLOOR_KIND, plus, refused, start, yaw } from '../../scenarios/support.ts';
import { openDesks } from '../three/desk.ts';
import { walkInHeadset } from './walkers.ts';

const sit = { position: [0, 0.225, 0] };
const corners = [-1, 1].flatMap((x) => [-1, 1].map((z) => [0.6 * x, -0.1, 0.6 * z]));
const world = defineWorld({
  kinds: {
    floor: FLOOR_KIND,
    chair: { shape: box(0.45, 0.45, 0.45), sit },
    stool: { shape: box(0.45, 0.45, 0.45), body: { mass: 4 }, grab: {}, sit },
    oar: { shape: box(0.1, 0.1, 0.1), body: { mass: 1, gravityScale: 0 }, grab: {} },
    wall: { shape: box(0.1, 3, 4) },
    cart: { shape: box(1, 0.1, 1.6), body: { mass: 40 } },
    wheel: { shape: cylinder(0.2, 0.08), body: { mass: 4, friction: 1 } },
  },
  objects: {
    floor: FLOOR,
    chair: { kind: 'chair', position: [0, 0.225, -1.5], rotation: yaw(Math.PI) },
    stool: { kind: 'stool', position: [1.5, 0.225, 0] },
    oar: { kind: 'oar', position: [5, 1, 5] },
    wall: { kind: 'wall', position: [-1, 1.5, 0] },
    beyond: { kind: 'chair', position: [-2, 0.225, 0] },
    far: { kind: 'chair', position: [0, 0.225, 9] },
    cart: { kind: 'cart', position: [10, 0.3, 0] },
    driver: { kind: 'chair', parent: 'cart', position: [0, 0.275, 0] },
    ...Object.fromEntries(
      corners.map((corner, i) => [
        `wheel${i}`,
        { kind: 'wheel', position: plus([10, 0.3, 0], corner), rotation: [0, 0, Math.SQRT1_2, Math.SQRT1_2] },
      ]),
    ),
  },
  joints: Object.fromEntries(
    corners.map((fromAnchor, i) => [
      `axle${i}`,
      { type: 'hinge', from: 'cart', to: `wheel${i}`, fromAnchor, axis: [1, 0, 0] },
    ]),
  ),
  playerBody: { hands: {} },
});
const link = { latencyMs: 75, jitterMs: 10 };

test.each([1.15, 1.9])('eyes that are really %d m up sit at one height, and a step gets up', async (eyeHeight) => {
  const log = [];
  const rules = { onSit: (_, { object }) => void log.push(`sit ${object.id}`), onStand: () => void log.push('stand') };
  const ann = await walkInHeadset(world, { eyeHeight, link, rules });
  void ann.room.sit('chair');
  await ann.run(1500);
  expectNear(ann.onServer.head.position, [0, 1.2, -1.5], 0.01);
  expect(Math.abs(ann.room.me.head.rotation[1])).toBeCloseTo(1);
  expect([ann.room.me.sittingOn, ann.room.objects.get('chair').claimedBy]).toEqual(['chair', ann.room.me.id]);
  await ann.walk([0, -1], 100);
  await ann.run(1500);
  expectNear(ann.onServer.head.position, [0, eyeHeight, -0.9], 0.01);
  expect([ann.room.objects.get('chair').claimedBy, log, ann.corrections]).toEqual([null, ['sit chair', 'stand'], []]);
});

test('of two who sit at once one wins, and nobody can take a seat from under them', async () => {
  const sim = await start(world);
  const [ann, bob] = [await enter(sim, link), await enter(sim, link)];
  const answers = await sim.settle(Promise.all([ann.room.sit('stool'), bob.room.sit('stool')]));
  expect(answers.map(({ reason }) => reason).sort()).toEqual(['Claimed', undefined]);
  const [winner, loser] = answers[0].ok ? [ann, bob] : [bob, ann];
  await loser.walk(plus([1, 1, 0], loser.where('head'), -1), 600);
  expect(await loser.take('stool')).toEqual(refused('Claimed'));
  winner.room.leave();
  await sim.run(500);
  expect((await loser.take('stool')).ok).toBe(true);
});

test('a seat must be a seat, near, in sight and allowed', async () => {
  const sim = await start(world, { rules: { canSit: (_, { object }) => object.id !== 'stool' || 'Wet paint.' } });
  const { room } = await enter(sim);
  const answers = [];
  for (const id of ['floor', 'far', 'beyond', 'stool']) answers.push(await sim.settle(room.sit(id)));
  expect(answers.map(({ reason }) => reason)).toEqual(['InvalidTarget', 'NotReachable', 'NotReachable', 'Unavailable']);
  expect(await sim.settle(room.stand())).toEqual(refused('InvalidTarget'));
  expect(() => sim.server.players.get(room.me.id).sit('floor')).toThrow(/kind has `sit`/);
});

test('a jointed cart carries its sitter, through a crash and a reload', async () => {
  const ann = await walkInHeadset(world, { link });
  const { sim } = ann;
  expect(ann.onServer.sit('driver')).toBe(true);
  await ann.run(500);
  for (const joint of sim.server.objects.get('cart').joints) joint.set({ motor: { speed: 8, maxForce: 100 } });
  let worst = 0;
  const offset = (room) => plus(room.me.head.position, room.objects.get('driver').position, -1);
  await ann.run(4000, () => (worst = Math.max(worst, Math.hypot(...plus(offset(ann.room), [0, -0.975, 0])))));
  expect(Math.abs(ann.feet()[2])).toBeGreaterThan(3);
  expect(worst).toBeLessThan(0.1);
  await sim.crash();
  await ann.run(4000);
  expect([ann.room.me.sittingOn, ann.corrections]).toEqual(['driver', []]);
  expectNear(offset(ann.room), [0, 0.975, 0], 0.1);

  ann.takeOff();
  const again = await walkInHeadset(world, { sim, link: { ...link, resumeToken: ann.room.resumeToken } });
  await again.run(2000);
  expect([again.room.me.sittingOn, again.corrections]).toEqual(['driver', []]);
  expectNear(offset(again.room), [0, 0.975, 0], 0.1);
});

test.each(['a hand', 'an oar'])('a sitter cannot row a loose seat along with %s', async (means) => {
  const ann = await walkInHeadset(world, { link });
  ann.onServer.sit('stool');
  await ann.run(500);
  if (means === 'an oar') {
    ann.sim.server.objects.get('oar').move({ position: ann.room.me.right.position });
    await ann.run(500);
    ann.press('right', true);
    await ann.run(500);
    expect(ann.room.hands.right.held).toBe('oar');
  }
  for (let strokes = 0; strokes < 4; strokes++) {
    await ann.reach('right', [0, 0.75, -0.5], 400);
    await ann.reach('right', [0, 0.75, 0], 200);
    await ann.reach('right', [0, 1.5, 0], 200);
  }
  expectNear(ann.sim.server.objects.get('stool').position, [1.5, 0.225, 0], 0.01);
});

test('a seat that is destroyed, and a teleport, get a player up', async () => {
  const ann = await walkInHeadset(world, { link });
  ann.onServer.sit('far');
  await ann.run(500);
  ann.sim.server.objects.get('far').destroy();
  await ann.run(1500);
  expectNear(ann.room.me.head.position, [0, 1.6, 9], 0.02);
  ann.onServer.sit('chair');
  await ann.run(500);
  ann.onServer.teleport([3, 0, 3]);
  await ann.run(1500);
  expectNear(ann.room.me.head.position, [3, 1.6, 3], 0.02);
  expect([ann.room.me.sittingOn, ann.room.objects.get('chair').claimedBy, ann.corrections]).toEqual([null, null, []]);
});

test('a trigger or a click sits', async () => {
  const ann = await walkInHeadset(world, { link });
  await ann.reach('right', [0, 0.4, -0.3], 200);
  ann.head[1] = 1.2;
  await ann.run(300);
  ann.press('right', true, 'select');
  await ann.run(500);
  expect(ann.room.me.sittingOn).toBe('chair');

  const { sim, sit } = await openDesks(75, 60, { world, rules: undefined });
  const bob = await sit([0, 0.5]);
  await bob.click('chair');
  expectNear(bob.room.me.head.position, [0, 1.2, -1.5], 0.01);
  await bob.key('KeyW', 100);
  expect([bob.room.me.sittingOn, bob.room.me.head.position[1]]).toEqual([null, expect.closeTo(1.6)]);
  sim.dispose();
});
