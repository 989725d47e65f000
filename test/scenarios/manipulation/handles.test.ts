import { box, cylinder, sphere } from 'handhold';
import { describe, expect, it } from 'vitest';
import { at, expectNear, plus, refused } from '../support.ts';
import { onFloor, stage, turn } from './stage.ts';

const HUB = [0, 1.2, -0.6];
const worldWith = (kind, kinds = {}, objects = {}, more = {}) =>
  onFloor({
    kinds: { part: kind, ...kinds },
    objects: { part: { kind: 'part', position: HUB, ...more }, ...objects },
  });
const slider = (handle = {}, grab = {}) => ({
  shape: box(0.3, 0.1, 0.1),
  grab,
  handle: { type: 'slider', axis: [0, 0, 1], range: [0, 0.4], ...handle },
});
const wheel = (handle = {}, grab = {}) => ({
  shape: box(0.4, 0.4, 0.02),
  grab,
  handle: { type: 'wheel', axis: [0, 0, 1], ...handle },
});
const door = {
  shape: box(0.8, 2, 0.04),
  grab: {},
  handle: { type: 'hinge', axis: [0, 1, 0], pivot: [-0.4, 0, 0], range: [-1.5, 0] },
};
const rim = (angle) => plus(HUB, [0.18 * Math.cos(angle), 0.18 * Math.sin(angle), 0.03]);
/** A point just in front of the door's free edge. */
const edge = (angle) =>
  plus(HUB, [
    -0.4 + 0.7 * Math.cos(angle) + 0.04 * Math.sin(angle),
    0,
    -0.7 * Math.sin(angle) + 0.04 * Math.cos(angle),
  ]);
const FRONT = plus(HUB, [0, 0, 0.07]);

const sweep = (actor, path, from, to, durationMs, hand = 'right') =>
  actor.during(durationMs, (share) => actor.pose({ [hand]: at(path(from + (to - from) * share)) }));

describe.each([0, 100])('at %i ms each way', (latencyMs) => {
  it('each client in turn works the same door, and a late joiner sees its angle', async () => {
    const { sim, ann, bob, object, takeAt, letGo, survive } = await stage(worldWith(door), { latencyMs });
    for (const actor of [ann, bob]) await actor.walk([0.5, 0, 0.4], 200);
    let angle = 0;
    for (const [actor, to] of [
      [ann, -0.6],
      [bob, -1.1],
      [ann, -0.3],
    ]) {
      await takeAt(actor, 'right', 'part', edge(angle));
      await sweep(actor, edge, angle, to, 500);
      expect(actor.room.objects.get('part').travel).toBeCloseTo(to, 2);
      await letGo(actor);
      await sim.run(600);
      expect(object('part').travel).toBeCloseTo(to, 2);
      angle = to;
    }
    await survive();
    expectNear(object('part').position, plus(HUB, [0.4 * Math.cos(0.3) - 0.4, 0, 0.4 * Math.sin(0.3)]));
  });

  it('a wheel turns through half a turn, several turns, and back', async () => {
    const { sim, ann, object, takeAt, letGo, agree, survive } = await stage(worldWith(wheel()), { latencyMs });
    await takeAt(ann, 'right', 'part', rim(0));
    let angle = 0;
    for (const to of [Math.PI, 7 * Math.PI, -2.5 * Math.PI]) {
      await sweep(ann, rim, angle, to, 120 * Math.abs(to - angle));
      await agree();
      expect(object('part').travel).toBeCloseTo(to, 1);
      angle = to;
    }
    await letGo();
    await survive();
    await takeAt(ann, 'left', 'part', rim(2));
    await sweep(ann, rim, 2, 3, 200, 'left');
    await sim.run(300);
    expect(object('part').travel).toBeCloseTo(angle + 1, 1);
  });

  it('a drawer stops at its limits, ignores sideways pull, and takes up the hand again', async () => {
    const { sim, ann, object, takeAt, agree, expectEverywhere } = await stage(worldWith(slider()), { latencyMs });
    await takeAt(ann, 'right', 'part', FRONT);
    for (const [pull, travel] of [
      [0.6, 0.4],
      [-0.2, 0],
      [0.25, 0.25],
    ]) {
      await ann.move('right', plus(FRONT, [0.2, 0.1, pull]), 200);
      await sim.run(600);
      expect(object('part').travel).toBeCloseTo(travel, 2);
      expectEverywhere('part', plus(HUB, [0, 0, travel]));
    }
    await agree();
  });

  it.each([
    ['the nearest detent', { detents: [0, 0.2, 0.4] }, 0.2],
    ['0 on a spring', { spring: true }, 0],
  ])('a handle that is let go settles on %s, without a step back', async (_, handle, resting) => {
    const { sim, ann, object, takeAt, survive } = await stage(worldWith(slider(handle)), { latencyMs });
    await takeAt(ann, 'right', 'part', FRONT);
    await ann.move('right', plus(FRONT, [0, 0, 0.28]), 200);
    await sim.run(12);
    void ann.right.release();
    let last = 0.28;
    await sim.run(900, () => {
      expect(ann.room.objects.get('part').travel).toBeLessThan(last + 0.002);
      last = ann.room.objects.get('part').travel;
    });
    await survive();
    expect(object('part').travel).toBe(resting);
  });
});

describe('a handle', () => {
  it('turns with two hands, and does not jump when one leaves', async () => {
    const { sim, ann, object, takeAt, letGo, agree } = await stage(worldWith(wheel({}, { hands: 2 })));
    await takeAt(ann, 'right', 'part', rim(0));
    await takeAt(ann, 'left', 'part', rim(3));
    await ann.during(800, (t) => ann.pose({ right: at(rim(4 * t)), left: at(rim(3 + 4 * t)) }));
    await letGo();
    await agree();
    expect(object('part').travel).toBeCloseTo(4, 1);
    await sweep(ann, rim, 7, 8, 200, 'left');
    await sim.run(200);
    expect(object('part').travel).toBeCloseTo(5, 1);
  });

  it('with bothHands stands still under one hand, before and after two have turned it', async () => {
    const world = worldWith(wheel({ bothHands: true }, { hands: 2 }));
    const { sim, ann, object, takeAt, letGo } = await stage(world, { latencyMs: 60 });
    const expectTravel = async (travel) => {
      await sim.run(400);
      for (const part of [object('part'), ann.room.objects.get('part')]) expect(part.travel).toBeCloseTo(travel, 1);
    };
    await takeAt(ann, 'right', 'part', rim(0));
    await sweep(ann, rim, 0, 1, 300);
    await expectTravel(0);
    await takeAt(ann, 'left', 'part', rim(4));
    await ann.during(600, (t) => ann.pose({ right: at(rim(1 + 2 * t)), left: at(rim(4 + 2 * t)) }));
    await letGo();
    await expectTravel(2);
    await sweep(ann, rim, 6, 7, 300, 'left');
    await expectTravel(2);
  });

  it('with bothHands must allow two hands', () => {
    expect(() => worldWith(wheel({ bothHands: true }))).toThrow('kinds.part.grab.hands: expected 2, for bothHands');
  });

  it('that is taken at its axis is turned by the wrist, like a knob', async () => {
    const { sim, ann, object, takeAt, agree } = await stage(worldWith(wheel()));
    await takeAt(ann, 'right', 'part', plus(HUB, [0, 0, 0.03]));
    await ann.move('right', plus(HUB, [0.02, -0.02, 0.03]), 300);
    await sim.run(200);
    expect(Math.abs(object('part').travel)).toBeLessThan(0.2);
    await ann.during(500, (t) => ann.pose({ right: at(plus(HUB, [0, 0, 0.03]), turn([0, 0, 1], 2 * t)) }));
    await agree();
    expect(object('part').travel).toBeCloseTo(2, 1);
  });

  it('that is wound far past its stop comes back within one turn', async () => {
    const { sim, ann, object, takeAt, agree } = await stage(worldWith(wheel({ range: [0, 7] })));
    await takeAt(ann, 'right', 'part', rim(0));
    await sweep(ann, rim, 0, 22, 2000);
    await sim.run(200);
    expect(object('part').travel).toBe(7);
    await sweep(ann, rim, 22, 15, 800);
    await agree();
    expect(object('part').travel).toBeLessThan(6.5);
  });

  it('that is a door shoves loose things, and shuts off what is behind it', async () => {
    const objects = {
      ball: { kind: 'ball', position: [0.2, 0.3, -0.2] },
      prize: { kind: 'ball', position: [0, 0.3, -1.2] },
    };
    const world = worldWith(door, { ball: { shape: sphere(0.3), body: { mass: 1 }, grab: {} } }, objects);
    const { sim, ann, object, survive } = await stage(world, { clientChecks: false });
    expect(await sim.settle(ann.left.grab('prize'))).toEqual(refused('NotReachable'));
    await sim.evict();
    object('part').setTravel(-1.5, 1000);
    await survive();
    expect(object('ball').position[2]).toBeGreaterThan(0);
    await ann.walk([0.3, 0, 0], 200);
    expect(await sim.settle(ann.right.grab('prize'))).toMatchObject({ ok: true });
  });

  it('is passed from hand to hand where it stands, even on a spring', async () => {
    const { sim, ann, bob, object, takeAt, agree } = await stage(worldWith(slider({ spring: true })));
    await takeAt(ann, 'right', 'part', FRONT);
    await ann.move('right', plus(FRONT, [0, 0, 0.3]), 200);
    await sim.settle(ann.right.offer());
    await sim.run(400);
    await takeAt(bob, 'right', 'part', plus(FRONT, [0, 0, 0.3]));
    await agree();
    expect([object('part').heldBy, object('part').travel]).toEqual([bob.id, expect.closeTo(0.3, 2)]);
  });

  it.each([0, 100])('that is caught as it turns shows its holder what the room has, at %i ms', async (latencyMs) => {
    const { sim, ann, object, agree } = await stage(worldWith(wheel()), { latencyMs });
    ann.pose({ right: at(rim(0)) });
    object('part').setTravel(20, 4000);
    await sim.run(1000);
    expect(await sim.settle(ann.right.grab('part'))).toMatchObject({ ok: true });
    await sweep(ann, rim, 0, 1, 300);
    await agree();
  });

  it('is dragged from afar by the spot that was pointed at', async () => {
    const { sim, ann, object, takeAt } = await stage(worldWith(slider()));
    await takeAt(ann, 'right', 'part', [0, 1.2, 0]);
    await ann.move('right', [0, 1.2, 0.3], 200);
    await sim.run(200);
    expect(object('part').travel).toBeCloseTo(0.3, 2);
  });

  it('goes to one of two players, springs back when its holder vanishes, and stays behind in a teleport', async () => {
    const { sim, ann, bob, object, agree } = await stage(worldWith(slider({ spring: true })));
    for (const actor of [ann, bob]) actor.pose({ right: at(FRONT) });
    const answers = Promise.all([ann.right.grab('part'), bob.right.grab('part')]);
    await bob.move('right', plus(FRONT, [0, 0, 0.3]), 80);
    expect((await sim.settle(answers))[1]).toEqual(refused('Claimed'));
    await ann.move('right', plus(FRONT, [0, 0, 0.1]), 80);
    await agree();
    ann.link.cut(1500);
    await sim.run(4000);
    expect(object('part')).toMatchObject({ travel: 0, heldBy: null });
    await bob.take('part');
    await sim.settle(bob.room.teleport([0, 0, 3]));
    await agree();
    expect(object('part')).toMatchObject({ travel: 0, heldBy: null });
  });

  it('drives another through its range, which carries what is attached', async () => {
    const world = worldWith(
      wheel({ range: [0, 4] }),
      {
        gate: { shape: box(1, 0.1, 1), handle: { type: 'slider', axis: [0, 1, 0], range: [0, 1] } },
        ball: { shape: sphere(0.05), body: { mass: 0.2 } },
        crate: { shape: box(0.2, 0.2, 0.2), body: { mass: 1 } },
      },
      {
        gate: { kind: 'gate', position: [3, 0.05, 0] },
        lamp: { kind: 'ball', parent: 'gate', position: [0.4, 0.5, 0] },
        crate: { kind: 'crate', position: [3, 0.2, 0] },
      },
      { drives: 'gate' },
    );
    const { sim, ann, object, takeAt, letGo, rest, survive } = await stage(world);
    await rest();
    await takeAt(ann, 'right', 'part', rim(0));
    await sweep(ann, rim, 0, 3, 1500);
    await letGo();
    await survive();
    expect(object('gate').travel).toBeCloseTo(0.75, 2);
    expectNear(object('lamp').position, [3.4, 1.3, 0], 0.01);
    expectNear(object('crate').position, [3, 0.95, 0], 0.02);
    object('part').setTravel(1, 1000);
    await sim.run(100);
    await sim.crash();
    await sim.run(2000);
    await survive();
    expect([object('part').travel, object('gate').travel]).toEqual([1, 0.25]);
    expectNear(object('crate').position, [3, 0.45, 0], 0.02);
  });

  it("on a held object is that holder's alone, and slides in that object's frame", async () => {
    const world = worldWith(
      { ...slider({ spring: true }), shape: box(0.04, 0.04, 0.04) },
      { gun: { shape: box(0.05, 0.05, 0.4), grab: {} } },
      { gun: { kind: 'gun', position: HUB } },
      { parent: 'gun', position: [0, 0.2, 0] },
    );
    const { sim, ann, bob, object, letGo, agree, survive } = await stage(world, { clientChecks: false });
    await ann.take('gun', 'left');
    expect(await bob.take('part')).toEqual(refused('Claimed'));
    await ann.take('part');
    await ann.move('right', plus(ann.where('right'), [0, 0, 0.1]), 200);
    await ann.walk([1, 0, 1], 500);
    await sim.settle(ann.room.teleport([4, 0, 4]));
    await agree();
    expect(object('part')).toMatchObject({ heldBy: ann.id, travel: expect.closeTo(0.1, 2) });
    await letGo();
    await letGo(ann, 'left');
    await survive();
    expectNear(object('part').position, plus(HUB, [4, 0.2, 4]));
  });
});

describe('a push button', () => {
  const world = worldWith({
    shape: cylinder(0.04, 0.04),
    handle: { type: 'button', axis: [0, -1, 0], range: [0, 0.02] },
  });
  const above = (height) => plus(HUB, [0, 0.02 + height, 0]);

  it('goes down under a finger, once, and comes back', async () => {
    const { sim, ann, bob, object, survive } = await stage(world);
    const pressed = bob.log('pressed');
    ann.pose({ right: at(above(0.1)) });
    await ann.move('right', above(-0.03), 300);
    await ann.during(500, (t) => ann.pose({ right: at(above(-0.01 + 0.015 * Math.sin(40 * t))) }));
    await ann.move('right', above(-0.03), 100);
    await sim.run(500);
    for (const room of [sim.server, ann.room, bob.room]) expect(room.objects.get('part').travel).toBeCloseTo(0.02, 3);
    await sim.evict();
    await ann.move('right', above(0.1), 300);
    await survive();
    expect(pressed).toEqual([{ object: 'part', player: ann.id }]);
    expect(object('part').travel).toBe(0);
  });

  it('is pressed by a player who is alone, and by a quick jab', async () => {
    const { sim, ann, bob, rest } = await stage(world);
    bob.room.leave();
    ann.pose({ right: at(above(0.1)) });
    await rest();
    const pressed = ann.log('pressed');
    await ann.move('right', above(-0.04), 90);
    await ann.move('right', above(0.1), 90);
    await sim.run(400);
    expect(pressed).toHaveLength(1);
  });

  it('is pressed from afar with interact, and cannot be grabbed', async () => {
    const { sim, ann, bob, object, survive } = await stage(world, { clientChecks: false });
    const pressed = bob.log('pressed');
    expect(await sim.settle(ann.right.grab('part'))).toEqual(refused('Unavailable'));
    let deepest = 0;
    void ann.right.interact('part');
    await sim.run(600, () => {
      deepest = Math.max(deepest, bob.room.objects.get('part').travel);
    });
    expect([pressed.length, deepest > 0.015]).toEqual([1, true]);
    await survive();
    expect(object('part').travel).toBe(0);
  });
});

it('a spring that is a number is told how to give a duration', () => {
  const door = {
    shape: box(1, 1, 1),
    grab: {},
    handle: { type: 'slider', axis: [0, 1, 0], range: [0, 1], spring: 900 },
  };
  expect(() => onFloor({ kinds: { door }, objects: {} })).toThrow('true, false or { durationMs }');
});
