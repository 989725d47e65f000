import { box } from 'handhold';
import { describe, expect, it } from 'vitest';
import { at, copy, distance, expectNear, plus, refused, yaw } from '../support.ts';
import { onFloor, stage, stepsOf } from './stage.ts';

const START = [0, 1.05, -0.5];
const BOTH = ['right', 'left'];
const GRIPS = {
  direct: [{}, ['right']],
  physics: [{ mode: 'physics' }, ['right']],
  'two-hand': [{ hands: 2, scale: [0.5, 2] }, BOTH],
  'two-hand physics': [{ hands: 2, mode: 'physics' }, BOTH],
  snapped: [{ points: { end: { position: [0.12, 0, 0] } } }, ['right']],
  unpredicted: [{ predict: false }, ['right']],
};
const HAND = { right: plus(START, [0.12, 0, 0]), left: plus(START, [-0.12, 0, 0]) };

describe.each(Object.entries(GRIPS))('a %s grip', (_, [grab, hands]) => {
  const world = onFloor({
    kinds: {
      brick: { shape: box(0.3, 0.1, 0.1), body: { mass: 1 }, grab },
      shelf: { shape: box(0.4, 0.04, 0.2) },
      wall: { shape: box(4, 4, 0.02) },
    },
    objects: {
      shelf: { kind: 'shelf', position: [0, 0.98, -0.5] },
      wall: { kind: 'wall', position: [0, 2, -0.9] },
      brick: { kind: 'brick', position: START },
      hidden: { kind: 'brick', position: [0, 0.05, -0.97] },
    },
  });

  async function lifted(options, id = 'brick') {
    const scene = await stage(world, options);
    const { sim, ann, takeAt } = scene;
    for (const hand of hands) await takeAt(ann, hand, id, HAND[hand]);
    const carry = async (by, durationMs, onFrame) => {
      const from = hands.map((hand) => ann.where(hand));
      await ann.during(durationMs, (share) => {
        ann.pose(Object.fromEntries(hands.map((hand, i) => [hand, at(plus(from[i], by, share))])));
        onFrame?.();
      });
    };
    await carry([0, 0.3, 0], 200);
    await sim.run(400);
    const release = (velocity) => sim.settle(Promise.all(hands.map((hand) => ann[hand].release(velocity))));
    return { ...scene, carry, release, up: plus(START, [0, 0.3, 0]) };
  }

  it('goes to one of two players who grab in one tick, and the loser sees it taken back', async () => {
    const { sim, ann, bob, object, agree } = await stage(world);
    for (const actor of [ann, bob]) actor.pose({ right: at(HAND.right) });
    const answers = Promise.all([ann.right.grab('brick'), bob.right.grab('brick')]);
    expect(bob.right.held).toBe(grab.predict === false ? null : 'brick');
    await bob.move('right', [0.5, 1.4, -0.3], 90);
    expect(await sim.settle(answers)).toEqual([{ ok: true, target: 'brick' }, refused('Claimed')]);
    expect([bob.right.held, object('brick').heldBy]).toEqual([null, ann.id]);
    await agree();
  });

  it('is carried, dropped and remembered', async () => {
    const { up, object, agree, release, survive, expectEverywhere } = await lifted();
    expectEverywhere('brick', up);
    await agree();
    await release({});
    await survive();
    expectNear(object('brick').position, START, 0.02);
  });

  it('ends when its holder vanishes, and another can take the object', async () => {
    const { sim, ann, bob, object, rest } = await lifted();
    const released = bob.log('released');
    ann.link.cut(60_000);
    await rest();
    expect(released.map(({ reason }) => reason)).toEqual(hands.map(() => 'TrackingLost'));
    expect(await bob.take('brick')).toMatchObject({ ok: true });
    expect(object('brick').heldBy).toBe(bob.id);
    await sim.run(100);
  });

  it('leaves no claim behind when the room crashes', async () => {
    const { sim, ann, object, rest, agree } = await lifted();
    await sim.run(5200);
    await sim.crash();
    await sim.run(2000);
    await rest();
    expect([ann.right.held, sim.server.claimed]).toEqual([null, []]);
    expect(object('brick').position[1]).toBeLessThan(1.06);
    await agree();
  });

  it('outlasts the player who spawned the object', async () => {
    const rules = { onJoin: (room) => void (room.players.size === 1 && room.spawn('brick', { position: START })) };
    rules.onStart = (room) => room.objects.get('brick').destroy();
    const { ann, bob, object, agree } = await stage(world, { rules });
    await bob.take('#1');
    ann.room.leave();
    await agree();
    expect(object('#1').heldBy).toBe(bob.id);
  });

  it('is passed without the object falling', async () => {
    const { sim, ann, bob, up, object, agree } = await lifted();
    const released = bob.log('released');
    await sim.settle(ann.right.offer(bob.id));
    await bob.move('right', plus(up, [0.12, 0, 0]), 200);
    await sim.run(200);
    let lowest = Infinity;
    const sample = () => {
      for (const room of [sim.server, ann.room, bob.room])
        lowest = Math.min(lowest, room.objects.get('brick').position[1]);
    };
    expect(await sim.settle(bob.right.grab('brick'), sample)).toMatchObject({ ok: true });
    await sim.run(400, sample);
    expect(lowest).toBeGreaterThan(up[1] - 0.01);
    expect(released.map(({ reason }) => reason)).toEqual(hands.map(() => 'Passed'));
    expect([ann.right.held, object('brick').heldBy, object('brick').offeredTo]).toEqual([null, bob.id, null]);
    await agree();
  });

  it('survives violent shaking', async () => {
    const { sim, ann, up, object, expectEverywhere } = await lifted();
    await ann.during(2000, (share) => {
      const by = [0.25 * Math.sin(share * 24 * Math.PI), 0.3 + 0.1 * Math.sin(share * 32 * Math.PI), 0];
      ann.pose(Object.fromEntries(hands.map((hand) => [hand, at(plus(HAND[hand], by))])));
    });
    await sim.run(600);
    expect(object('brick').heldWith).toEqual(hands);
    expectEverywhere('brick', up);
  });

  it('does not jitter on a walk, for holder or observer', async () => {
    const { ann, bob } = await lifted({ latencyMs: 80 });
    await ann.walk([0, 0, 1.05], 700);
    const trails = [[], []];
    await ann.walk([0, 0, 1.5], 1000, () => {
      for (const [i, { room }] of [ann, bob].entries()) trails[i].push(room.objects.get('brick').position[2]);
    });
    for (const trail of trails) {
      const steps = trail.slice(2, -1).map((z, i) => z - trail[i + 1]);
      expect(Math.max(...steps.map((step) => Math.abs(step - 1.5 / 90)))).toBeLessThan(0.005);
    }
  });

  it('comes along in a teleport, and a release just after launches nothing', async () => {
    const { sim, ann, up, object, release, expectEverywhere } = await lifted();
    await sim.settle(ann.room.teleport([0, 0, 6]));
    await sim.run(600);
    expect(object('brick').heldWith).toEqual(hands);
    expectEverywhere('brick', plus(up, [0, 0, 6]));
    await sim.settle(ann.room.teleport([5, 0, 6]));
    await release();
    expect(Math.hypot(object('brick').velocity.linear[0], object('brick').velocity.linear[2])).toBeLessThan(0.05);
    expectNear(object('brick').position, plus(up, [5, 0, 6]), 0.1);
  });

  it('comes along in a snap turn, and a release just after launches nothing', async () => {
    const { sim, ann, object, release } = await lifted();
    const turned = Object.entries(ann.poses).map(([part, { position: p }]) => [
      part,
      at([-p[0], p[1], -p[2]], yaw(Math.PI)),
    ]);
    ann.pose(Object.fromEntries(turned), { jumped: true });
    await sim.run(12);
    expectNear(ann.room.objects.get('brick').position, [0, 1.35, 0.5], 0.02);
    expect(await release()).toMatchObject(hands.map(() => ({ ok: true })));
    expect(Math.hypot(object('brick').velocity.linear[0], object('brick').velocity.linear[2])).toBeLessThan(0.05);
    expectNear(object('brick').position, [0, 1.35, 0.5], 0.1);
  });

  it('throws the way the hand went, with no step back in the picture of the thrower', async () => {
    const { sim, ann, object, carry, agree, rest } = await lifted({ latencyMs: 80 });
    await carry([0, 0, 0.8], 200);
    const brick = ann.room.objects.get('brick');
    let [last, back] = [brick.position[2], 0];
    const sample = () => {
      back = Math.max(back, last - brick.position[2]);
      last = brick.position[2];
    };
    await sim.settle(Promise.all(hands.map((hand) => ann[hand].release())), sample);
    expect(object('brick').velocity.linear[2]).toBeCloseTo(4, 0);
    await sim.run(250, sample);
    expect(back).toBeLessThan(0.002);
    await rest();
    await agree();
  });

  it('catches a falling object at 200 ms round trip', async () => {
    const { sim, ann, object, agree } = await stage(world, { latencyMs: 100 });
    object('brick').move({ position: [0.3, 3, 0.3] });
    await sim.run(200);
    while (ann.room.objects.get('brick').position[1] > 1.7) await sim.run(12);
    expect(await ann.take('brick')).toMatchObject({ ok: true });
    await agree();
    expect(distance(object('brick').position, ann.where('right'))).toBeLessThan(0.15);
  });

  it('takes, carries and drops nothing through a wall', async () => {
    const { sim, ann, bob, object, carry, release, rest, agree } = await lifted({ clientChecks: false });
    bob.pose({ head: at([0.6, 1, -0.5]), right: at([0, 0.05, -0.86]) });
    expect(await sim.settle(bob.right.grab('hidden'))).toEqual(refused('NotReachable'));
    let furthest = 0;
    await carry([0, 0, -0.8], 400, () => {
      for (const room of [sim.server, ann.room, bob.room])
        furthest = Math.min(furthest, room.objects.get('brick').position[2]);
    });
    await release({ linear: [0, 0, -20] });
    await rest();
    expect(Math.min(furthest, object('brick').position[2])).toBeGreaterThan(-0.9);
    await agree();
  });

  it('ends when grabbing is turned off, and the prompt goes on every client', async () => {
    const { sim, ann, bob, object, agree, survive } = await lifted();
    bob.pose({ right: at(plus(START, [0, 0.15, 0.08])), left: at(plus(START, [0, 0.3, 0])) });
    await sim.run(200);
    expect(bob.left.focus).toBe('brick');
    const released = ann.log('released');
    object('brick').setGrabbable(false);
    bob.pose({ left: at(START) });
    ann.pose({ right: at(START) });
    await survive();
    expect(released.map(({ reason }) => reason)).toEqual(hands.map(() => 'Cancelled'));
    expect([ann.right.held, ann.right.focus, bob.left.focus]).toEqual([null, null, null]);
    object('brick').setGrabbable(true);
    await agree();
    expect([ann.right.focus, bob.left.focus]).toEqual(['brick', 'brick']);
  });

  it('ends when the object is destroyed', async () => {
    const { sim, ann, object, survive } = await lifted();
    const released = ann.log('released');
    object('brick').destroy();
    await survive();
    expect(released.map(({ reason }) => reason)).toEqual(hands.map(() => 'Cancelled'));
    expect([ann.right.held, sim.server.claimed, object('brick')]).toEqual([null, [], undefined]);
  });

  it.runIf(hands.length === 1)('is not disturbed by a free hand that is walled off, lost or turned off', async () => {
    const { sim, ann, bob, object } = await lifted();
    const before = copy(object('brick').position);
    const steps = [stepsOf(ann.room, 'brick'), stepsOf(bob.room, 'brick')];
    const sample = () => steps.forEach((step) => void step.sample());
    await ann.move('left', [0, 1.4, -1.3], 200, sample);
    await sim.run(900, sample);
    expect(ann.left.valid).toBe(false);
    ann.pose({ left: null });
    await sim.run(900, sample);
    ann.left.enabled = false;
    await sim.run(200, sample);
    ann.onServer.setSourceEnabled('left', false);
    await sim.run(900, sample);
    expect(object('brick').heldBy).toBe(ann.id);
    expectNear(object('brick').position, before, 0.002);
    for (const { metres } of steps) expect(metres).toBeLessThan(0.002);
  });
});
