import { box, defineWorld, sphere } from 'handhold';
import { describe, expect, test } from 'vitest';
import { at, distance, enter, expectNear, FLOOR, FLOOR_KIND, plus, refused, start, yaw } from '../support.ts';

const CUP = [0, 1.3, -0.5];
const world = defineWorld({
  kinds: {
    floor: FLOOR_KIND,
    wall: { shape: box(0.2, 3, 12) },
    cup: { shape: sphere(0.05), grab: {}, interact: true, solid: false },
    ball: { shape: sphere(0.06), body: { mass: 0.2 }, grab: {} },
    lever: {
      shape: box(0.1, 0.3, 0.1),
      use: { state: 'up', holdMs: 400, actions: { up: { next: 'down', durationMs: 500 }, down: { next: 'up' } } },
    },
    safe: { shape: box(0.1, 0.1, 0.1), use: { state: 'shut', usableIf: [() => false], actions: { shut: {} } } },
    desk: {
      shape: box(0.1, 0.1, 0.1),
      use: { state: 'idle', approach: { to: [0, -1, 1], durationMs: 100 }, actions: { idle: { durationMs: 1000 } } },
    },
    drone: { shape: sphere(0.3), target: {}, solid: false },
  },
  objects: {
    floor: FLOOR,
    wall: { kind: 'wall', position: [3, 1.5, 0] },
    cup: { kind: 'cup', position: CUP },
    ball: { kind: 'ball', position: [-2, 0.06, 0] },
    lever: { kind: 'lever', position: [0.4, 1.4, -0.5] },
    farLever: { kind: 'lever', position: [0, 1.4, -15] },
    safe: { kind: 'safe', position: [0, 1.4, 15] },
    desk: { kind: 'desk', position: [-8, 1, 8] },
    north: { kind: 'drone', position: [0, 1.6, -9] },
    northwest: { kind: 'drone', position: [-3, 1.6, -9] },
    hidden: { kind: 'drone', position: [4, 1.6, -4.5] },
  },
  messages: { toObject: { type: { text: 'string' } } },
  lock: { players: false },
  limits: { maxPlayers: 2, idleTimeoutMs: 8000 },
});
const ok = (target) => ({ ok: true, target });
const STANCE = { head: at([0, 1.6, -1], yaw(1)), left: at([-0.3, 1.2, -1]), right: at([0.3, 1.2, -1]) };

/** The robot stands a metre in front of Ann, with the cup between them. */
async function meet(rules = {}, join = { latencyMs: 30 }) {
  const onStart = (room) => room.addNpc('robot', { name: 'Robby', place: [0, 0, -1] }).setPose(STANCE);
  const sim = await start(world, { rules: { onStart, ...rules } });
  const ann = await enter(sim, join);
  const robot = () => sim.server.npcs.get('robot');
  const { id } = robot();
  const take = (object) => {
    robot().setPose({ right: at(sim.server.objects.get(object).position) });
    return robot().hands.right.grab(object);
  };
  return { sim, ann, robot, id, take };
}

function expectStance(player) {
  for (const part of ['head', 'left', 'right']) expectNear(player[part]?.position, STANCE[part].position);
  expect(Math.abs(player.head.rotation[1])).toBeCloseTo(Math.sin(0.5), 2);
}

describe('an NPC', () => {
  test('is seen like any other, takes no seat, and leaves when kicked', async () => {
    const { sim, ann, robot, id, take } = await meet();
    const bob = await enter(sim);
    expect(bob.room.players.get(id)).toMatchObject({ name: 'Robby', away: false });
    expectStance(bob.room.players.get(id));
    expect(sim.server.addNpc('robot')).toBe(robot());

    const [kept, left] = [robot(), ann.log('playerLeft')];
    take('cup');
    kept.kick();
    await sim.run(200);
    expect([left.length, ann.room.players.has(id), ann.room.objects.get('cup').heldBy]).toEqual([1, false, null]);
    expect([kept.hands.left.grab('cup'), kept.lock(), kept.switchTarget(), kept.hands.right.release()]).toEqual(
      Array(4).fill(refused('Disconnected')),
    );
  });

  test('is drawn moving smoothly, and keeps the room awake only while someone is there to see', async () => {
    let x = 0;
    const onTick = (room) => {
      x -= 1 / 30;
      room.npcs.get('robot').setPose({ head: at([x, 1.6, -1]), left: null, right: null });
    };
    const { sim, ann, id } = await meet({ onTick });
    sim.server.stayAwake(100);
    await sim.run(700);
    const xs = [];
    await sim.run(1000, () => xs.push(ann.room.players.get(id).head.position[0]));
    for (const [i, next] of xs.slice(1).entries()) expect((xs[i] - next) * 90).toBeCloseTo(1, 0);
    expect(ann.room.players.get(id).left).toBe(null);
    ann.room.leave();
    await sim.run(2000);
    expect(sim.asleep).toBe(true);
  });

  test('is stopped by walls, and can be teleported and posed again where it stood', async () => {
    const { sim, robot } = await meet();
    await sim.run(1000, () => robot().setPose({ head: at([5, 1.6, -1]) }));
    expect(robot().head.position[0]).toBeLessThan(2.9);
    await sim.run(1000, () => robot().setPose(STANCE));
    robot().teleport([-1, 0, -1]);
    expectNear(robot().right.position, plus(STANCE.right.position, [-1, 0, 0]));
    robot().setPose(STANCE);
    expectStance(robot());
  });

  test('names what is wrong with a pose or a player, and changes nothing', async () => {
    const { sim, robot } = await meet();
    expect(() => robot().setPose({ left: at([0, 1, -1]), head: at([0, Number.NaN, 0]) })).toThrow(
      /setPose\.head\.position/,
    );
    expect(() => robot().setPose({ tail: at([0, 0, 0]) })).toThrow(/setPose.*tail/);
    expect(() => sim.server.addNpc('other', { place: [0, 0] })).toThrow(/addNpc\.place/);
    expect(() => sim.server.addNpc('x'.repeat(65))).toThrow(/InvalidName/);
    expectStance(robot());
    expect(sim.server.players.size).toBe(2);
  });
});

describe("an NPC's hands", () => {
  test('focus by touch and by pointing, and take what is in focus', async () => {
    const { sim, ann, robot, id } = await meet();
    const [grabbed, interacted] = [ann.log('grabbed'), ann.log('interacted')];
    const { left, right } = robot().hands;
    expect([right.focus, right.grab()]).toEqual([null, refused('InvalidTarget')]);
    robot().setPose({ left: at(CUP), right: at([0, 1.3, -1.2], yaw(Math.PI)) });
    expect([left.focus, right.focus]).toEqual(['cup', 'cup']);
    expect([right.grab(), right.held]).toEqual([ok('cup'), 'cup']);
    expect(right.interact()).toEqual(refused('Cooldown'));
    await sim.run(200);
    expect(right.interact()).toEqual(ok('cup'));
    await sim.run(200);
    expect([grabbed, interacted]).toEqual([
      [{ object: 'cup', player: id, source: 'right' }],
      [{ object: 'cup', player: id }],
    ]);
  });

  test('are held to reach and to vetoes', async () => {
    const { sim, robot, take } = await meet({ canGrab: (_room, { object }) => object.id !== 'cup' });
    expect(take('cup')).toEqual(refused('Unavailable'));
    sim.server.objects.get('ball').move({ position: [3.3, 1.2, -1] });
    robot().teleport([2.5, 0, -1]);
    expect(robot().hands.left.grab('ball')).toEqual(refused('NotReachable'));
  });

  test('carry with no pose timeout, and past the idle limit let the room sleep', async () => {
    const { sim, ann, robot, id, take } = await meet();
    const released = ann.log('released');
    take('cup');
    robot().setPose({ right: at([0.2, 1.5, -0.8]) });
    await sim.run(7500);
    expect(ann.room.objects.get('cup').heldBy).toBe(id);
    expectNear(ann.room.objects.get('cup').position, [0.2, 1.5, -0.8]);
    await sim.run(2500);
    expect([released.map(({ reason }) => reason), sim.asleep]).toEqual([[], true]);
  });

  test('catch a throw, and throw it back', async () => {
    const onTick = (room) => {
      const [robot, ball] = [room.npcs.get('robot'), room.objects.get('ball')];
      if (ball.heldBy || ball.velocity.linear[2] > -1 || distance(ball.position, robot.head.position) > 0.7) return;
      robot.setPose({ right: at(ball.position) });
      robot.hands.right.grab('ball');
    };
    const { sim, ann, robot, id } = await meet({ onTick });
    robot().teleport([-1, 0, -4]);
    await ann.walk([-1, 0, 0], 300);
    sim.server.objects.get('ball').move({ position: [-1, 1.5, -0.3] });
    await sim.run(150);
    expect(await ann.take('ball')).toEqual(ok('ball'));
    await sim.settle(ann.right.release({ linear: [0, 3, -6] }));
    await sim.run(1200);
    const ball = ann.room.objects.get('ball');
    expect(ball.heldBy).toBe(id);
    expectNear(ball.position, ann.room.players.get(id).right.position, 0.07);

    expect(robot().hands.right.release({ linear: [0, 3, 6] })).toEqual(ok('ball'));
    expectNear(sim.server.objects.get('ball').velocity.linear, [0, 3, 6], 0.01);
    let nearest = Infinity;
    await sim.run(1000, () => (nearest = Math.min(nearest, distance(ball.position, ann.where('head')))));
    expect(nearest).toBeLessThan(0.6);
  });

  test('pass an object to a player, and take one that is offered', async () => {
    const { sim, ann, robot, id, take } = await meet();
    take('cup');
    expect(robot().hands.right.offer(ann.id)).toEqual(ok('cup'));
    await sim.run(100);
    expect([await ann.take('cup'), robot().hands.right.held]).toEqual([ok('cup'), null]);
    await sim.settle(ann.right.offer(id));
    expect(take('cup')).toEqual(ok('cup'));
    await sim.run(100);
    expect(ann.right.held).toBe(null);
  });

  test('that win with a hand which nobody has seen yet leave the object in place on every frame', async () => {
    const { sim, ann, robot, take } = await meet({ onStart: (room) => room.addNpc('robot') }, { latencyMs: 15 });
    await sim.run(2000);
    ann.pose({ right: at(CUP) });
    expect(take('cup')).toEqual(ok('cup'));
    void ann.right.grab('cup');
    await sim.run(400, () => expectNear(ann.room.objects.get('cup').position, CUP));
    expect(robot().hands.right.held).toBe('cup');
  });

  // Ann's request takes 100 ms to arrive.
  test.each([
    [0, 'robot'],
    [90, 'robot'],
    [115, 'ann'],
    [400, 'ann'],
  ])('compete with a remote player: reaching %i ms after the press, the %s alone wins', async (afterMs, winner) => {
    const { sim, ann, robot, id, take } = await meet({}, { latencyMs: 100 });
    const grabbed = ann.log('grabbed');
    ann.pose({ right: at(CUP) });
    const asked = ann.right.grab('cup');
    expect(ann.right.held).toBe('cup');
    await sim.run(afterMs);
    const answers = { robot: take('cup'), ann: await sim.settle(asked) };
    await sim.run(300);
    expect(answers).toEqual({ robot: refused('Claimed'), ann: refused('Claimed'), [winner]: ok('cup') });
    expect({ robot: robot().hands.right.held, ann: ann.right.held }).toEqual({
      robot: null,
      ann: null,
      [winner]: 'cup',
    });
    const holder = winner === 'ann' ? ann.id : id;
    expect([ann.room.objects.get('cup').heldBy, grabbed.map(({ player }) => player)]).toEqual([holder, [holder]]);
  });
});

describe("an NPC's uses and locks", () => {
  test('a use skips distance, angle and hold, but not conditions', async () => {
    const { sim, ann, robot, id } = await meet();
    robot().setPose({ head: at([0, 1.6, -1], yaw(Math.PI)) });
    expect([robot().use('safe'), robot().use('cup').ok]).toEqual([refused('ConditionFailed'), false]);
    expect(robot().use('farLever')).toEqual(ok('farLever'));
    await sim.run(300);
    expect(ann.room.objects.get('farLever')).toMatchObject({ usedBy: id, state: 'up' });
    await sim.run(400);
    expect(ann.room.objects.get('farLever')).toMatchObject({ usedBy: null, state: 'down' });
  });

  test('an approach puts it in place, and it can tell the object only while it uses it', async () => {
    const heard = [];
    const { sim, ann, robot, id } = await meet({ onTell: (_room, { message }) => heard.push(message) });
    expect([robot().tell('desk', 'type', { text: 'early' }), robot().use('desk')]).toEqual([
      refused('NotOwner'),
      ok('desk'),
    ]);
    await sim.run(600);
    expectNear(ann.room.players.get(id).head.position, [-8, 1.6, 9]);
    expect(robot().tell('desk', 'type', { text: 'hello' })).toEqual(ok('desk'));
    robot().cancelUse();
    await sim.run(100);
    expect([heard, ann.room.objects.get('desk').usedBy]).toEqual([
      [{ type: 'type', payload: { text: 'hello' } }],
      null,
    ]);
  });

  test.each([
    [350, 'robot'],
    [550, 'ann'],
  ])('of two uses, one %i ms after a 400 ms hold began, the %s alone gets the lever', async (afterMs, winner) => {
    const { sim, ann, robot } = await meet({}, { latencyMs: 100 });
    const asked = ann.room.use('lever');
    await sim.run(afterMs);
    const answers = { robot: robot().use('lever'), ann: await sim.settle(asked) };
    expect(answers).toEqual({ robot: refused('Occupied'), ann: refused('Occupied'), [winner]: ok('lever') });
    await sim.run(1200);
    expect(ann.room.objects.get('lever')).toMatchObject({ state: 'down', usedBy: null });
  });

  test('a lock passes the same filters, switches, and loses a hidden target', async () => {
    const { sim, ann, robot, id } = await meet();
    expect([robot().lockPool, robot().lock('north')]).toEqual([['northwest'], ok('northwest')]);
    robot().setPose({ head: at([0, 1.6, -1], yaw(-0.15)) });
    expect([robot().lockPool, robot().lock('hidden')]).toEqual([['north', 'northwest'], ok('north')]);
    expect([robot().switchTarget([-1, 0]), robot().lock()]).toEqual([ok('northwest'), ok('north')]);
    await sim.run(300);
    expect(ann.room.players.get(id)).toMatchObject({ lockTarget: 'north', softTarget: 'north' });
    const lost = ann.log('unlocked');
    sim.server.objects.get('north').move({ position: [6, 1.6, -1] });
    await sim.run(1400);
    expect(lost).toEqual([{ player: id, previous: 'north', reason: 'OutOfSight' }]);
  });
});

describe('a room with an NPC', () => {
  test('sleeps though its rules pose it on every tick, once its visitor is still', async () => {
    const { sim, ann } = await meet({ onTick: (room) => room.npcs.get('robot').setPose(STANCE) });
    await sim.run(3000);
    await ann.move('right', [0.3, 1.6, -0.2], 1000);
    await sim.run(2000);
    const sent = ann.link.messagesUp;
    await sim.run(1000);
    expect([sim.asleep, ann.link.messagesUp]).toEqual([true, sent]);
  });

  test.each(['evict', 'crash'])('brings it back after %s(), as it stood and able to act', async (fail) => {
    const { sim, ann, robot, id, take } = await meet();
    robot().setData({ mood: 'glad' });
    await sim.run(3000);
    const events = [ann.log('playerJoined'), ann.log('playerLeft'), ann.log('playerDropped')];
    await sim[fail]();
    await sim.run(2000);
    const late = await enter(sim);
    for (const player of [robot(), ann.room.players.get(id), late.room.players.get(id)]) {
      expect(player).toMatchObject({ id, name: 'Robby', away: false, data: { mood: 'glad' } });
      expectStance(player);
    }
    expect(take('cup')).toEqual(ok('cup'));
    await sim.run(500);
    expectNear(ann.room.players.get(id).right.position, CUP);
    expect(events.flat().filter(({ player }) => player.id === id)).toEqual([]);
  });

  test('keeps its pose through an eviction with nobody there', async () => {
    const { sim, ann, id } = await meet();
    ann.room.leave();
    await sim.evict();
    expectStance((await sim.join()).players.get(id));
  });

  test('leaves it its grip, but no use or lock, after a crash', async () => {
    const { sim, ann, robot, id, take } = await meet();
    expect([take('cup').ok, robot().use('lever').ok, robot().lock().ok]).toEqual([true, true, true]);
    await sim.run(100);
    await sim.crash();
    await sim.run(4000);
    const { objects, players } = ann.room;
    expect([objects.get('cup').heldBy, objects.get('lever').usedBy, players.get(id).lockTarget]).toEqual([
      id,
      null,
      null,
    ]);
    expect([sim.asleep, await ann.take('cup')]).toEqual([true, ok('cup')]);
  });
});
