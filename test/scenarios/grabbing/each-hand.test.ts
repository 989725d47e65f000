import { box, defineWorld, sphere } from 'handhold';
import { describe, expect, test } from 'vitest';
import { expectErrors } from '../../support/room-errors.ts';
import { degreesBetween, onFloor, stage } from '../manipulation/stage.ts';
import { at, enter, expectNear, refused, start, yaw } from '../support.ts';

const STILL = [0, 0, 0];
const world = onFloor({
  kinds: {
    gem: { shape: sphere(0.05), grab: {}, interact: true },
    hammer: { shape: sphere(0.05), tags: ['tool'], grab: {}, interact: true },
    bar: { shape: box(0.6, 0.05, 0.05), body: { mass: 1, gravityScale: 0 }, grab: { hands: 2 } },
    button: { shape: box(0.1, 0.1, 0.04), handle: { type: 'button', axis: [0, 0, -1], range: [0, 0.02] } },
  },
  objects: {
    gem: { kind: 'gem', position: [0.3, 1.2, -0.5] },
    hammer: { kind: 'hammer', position: [-0.3, 1.2, -0.5] },
    bar: { kind: 'bar', position: [0, 0.8, -0.5] },
    button: { kind: 'button', position: [0.6, 1.6, -0.5] },
  },
});

describe("a hand's tags", () => {
  test('from the client only narrow its focus', async () => {
    const { sim, ann } = await stage(world);
    ann.right.tags = ['tool'];
    ann.pose({ right: at([0.3, 1.2, -0.5]) });
    await sim.run(100);
    expect(ann.right.focus).toBeNull();
    expect(await ann.take('gem')).toMatchObject({ ok: true });
  });

  test.each([true, false])('from the rules limit that hand alone, with client checks %s', async (clientChecks) => {
    const { sim, ann } = await stage(world, { clientChecks });
    ann.onServer.setTags('right', ['tool']);
    ann.pose({ right: at([0.3, 1.2, -0.5]), left: at([0.3, 1.2, -0.5]) });
    await sim.run(200);
    expect([ann.left.focus, ann.right.focus]).toEqual(['gem', null]);
    expect(await ann.take('gem')).toEqual(refused('Unavailable'));
    expect(await sim.settle(ann.right.interact('gem'))).toEqual(refused('Unavailable'));
    expect(sim.logs.some(({ event }) => event === 'refused')).toBe(!clientChecks);
    expect(await ann.take('hammer')).toMatchObject({ ok: true });
    expect(await ann.take('gem', 'left')).toMatchObject({ ok: true });
  });

  test('from the rules decide which buttons it can push', async () => {
    const { ann } = await stage(world);
    const presses = ann.log('pressed');
    for (const [tags, count] of [
      [['tool'], 0],
      [['button'], 1],
    ]) {
      await ann.move('right', [0.6, 1.6, -0.3], 300);
      ann.onServer.setTags('right', tags);
      await ann.move('right', [0.6, 1.6, -0.51], 300);
      await ann.sim.run(300);
      expect(presses).toHaveLength(count);
    }
  });

  test('end a grip that they do not allow, and no other', async () => {
    const { sim, ann } = await stage(world);
    const released = ann.log('released');
    await ann.take('gem');
    await ann.take('hammer', 'left');
    for (const source of ['left', 'right']) ann.onServer.setTags(source, ['tool']);
    await sim.run(200);
    expect([ann.left.held, ann.right.held]).toEqual(['hammer', null]);
    expect(released).toMatchObject([{ object: 'gem', reason: 'Cancelled' }]);
  });

  test('last through a sleep and a restart until null lifts them', async () => {
    const { sim, ann } = await stage(world, { clientChecks: false });
    ann.onServer.setTags('right', []);
    for (const fault of ['evict', 'crash']) {
      await sim[fault]();
      await sim.run(2000);
      expect(await ann.take('gem'), fault).toEqual(refused('Unavailable'));
      expect(ann.right.focus).toBeNull();
    }
    ann.onServer.setTags('right', null);
    await sim.crash();
    await sim.run(2000);
    expect(await ann.take('gem')).toMatchObject({ ok: true });
  });

  test('limit an NPC too', async () => {
    const npc = (await start(world)).server.addNpc('smith');
    npc.setPose({ right: at([0.3, 1.2, -0.5]) });
    npc.setTags('right', ['tool']);
    expect([npc.hands.right.focus, npc.hands.right.grab('gem')]).toEqual([null, refused('Unavailable')]);
  });

  test('are checked', async () => {
    const { onServer } = await enter(await start(world));
    expect(() => onServer.setTags('foot', [])).toThrow(/source: expected one of/);
    expect(() => onServer.setTags('left', 'tool')).toThrow(/tags: expected a list/);
    expect(() => onServer.setTags('left', Array(65).fill('tool'))).toThrow(/0 to 64/);
    expect(() => onServer.cancelGrip('foot')).toThrow(/source: expected one of/);
  });
});

describe('the rules', () => {
  async function listen(more = {}) {
    const heard = [];
    const names = ['onGrab', 'onGripStart', 'onGripEnd', 'onRelease', 'onInteract'];
    const note =
      (name) =>
      (_room, { object, player, ...rest }) =>
        void heard.push({ name, object: object.id, player: player.id, ...rest });
    const rules = { ...Object.fromEntries(names.map((name) => [name, note(name)])), ...more };
    return { heard, ...(await stage(world, { rules })) };
  }

  test('hear of each hand, between the first grab and the last release', async () => {
    const { ann, heard, letGo } = await listen();
    await ann.take('bar');
    await ann.take('bar', 'left');
    await letGo(ann, 'right', { linear: [3, 0, 0] });
    await letGo(ann, 'left', { linear: [0, 1, 0] });
    const bar = { object: 'bar', player: ann.id };
    expect(heard).toMatchObject([
      { name: 'onGrab', ...bar, source: 'right' },
      { name: 'onGripStart', ...bar, source: 'right' },
      { name: 'onGripStart', ...bar, source: 'left' },
      { name: 'onGripEnd', ...bar, source: 'right', reason: 'Released', linear: [3, 0, 0] },
      { name: 'onGripEnd', ...bar, source: 'left', reason: 'Released', linear: [0, 1, 0] },
      { name: 'onRelease', ...bar, source: 'left', linear: [0, 1, 0] },
    ]);
  });

  test("get the hand's clamped velocities for a kind that does not throw", async () => {
    const { ann, heard, letGo } = await listen();
    await ann.take('gem');
    await letGo(ann, 'right', { linear: [0, 0, -100], angular: [500, 0, 0] });
    expectNear(heard[2].linear, [0, 0, -25]);
    expectNear(heard[2].angular, [20 * Math.PI, 0, 0]);
    expect(heard[3]).toMatchObject({ name: 'onRelease', linear: STILL, angular: STILL });

    await ann.take('gem');
    await ann.move('right', [0.3, 1.6, -0.5], 200);
    await ann.sim.settle(ann.right.release());
    expectNear(heard.at(-2).linear, [0, 2, 0], 0.2);
  });

  test('can cancel one hand and leave the other', async () => {
    const { sim, ann, bob, heard } = await listen();
    await ann.take('bar');
    await ann.take('bar', 'left');
    ann.onServer.cancelGrip('right', 'TargetInvalid');
    ann.onServer.cancelGrip('right');
    await sim.run(300);
    expect(heard.slice(3)).toMatchObject([
      { name: 'onGripEnd', source: 'right', reason: 'TargetInvalid', linear: STILL },
    ]);
    for (const { room } of [ann, bob]) expect(room.objects.get('bar').heldWith).toEqual(['left']);
  });

  test('hear both grips end when the object is passed', async () => {
    const { sim, ann, bob, heard } = await listen();
    await ann.take('bar');
    await ann.take('bar', 'left');
    await sim.settle(ann.right.offer());
    await sim.run(100);
    await bob.take('bar');
    expect(heard.slice(3).map(({ name, player, reason }) => [name, player, reason])).toEqual([
      ['onGripEnd', ann.id, 'Passed'],
      ['onGripEnd', ann.id, 'Passed'],
      ['onRelease', ann.id, 'Passed'],
      ['onGrab', bob.id, undefined],
      ['onGripStart', bob.id, undefined],
    ]);
  });

  test('refuse a second hand by throwing, and the first keeps its grip', async () => {
    expectErrors('ruleFailed');
    const { ann } = await listen({
      onGripStart(_room, { source }) {
        if (source === 'left') throw new Error('not that hand');
      },
    });
    await ann.take('bar');
    expect(await ann.take('bar', 'left')).toEqual(refused('Unavailable'));
    expect(ann.room.objects.get('bar').heldWith).toEqual(['right']);
  });

  test('are told whether the hand that interacts holds the object', async () => {
    const { sim, ann, heard } = await listen();
    await ann.take('gem');
    ann.pose({ left: at([0.3, 1.2, -0.5]) });
    for (const hand of [ann.right, ann.left]) await sim.settle(hand.interact('gem'));
    expect(heard.slice(2)).toMatchObject([
      { source: 'right', held: true },
      { source: 'left', held: false },
    ]);
  });
});

describe('a grip point', () => {
  const HAND = [0, 1.2, -0.5];
  const withPoints = (points) =>
    defineWorld({
      kinds: { mug: { shape: sphere(0.1), grab: { hands: 2, points } } },
      objects: { mug: { kind: 'mug', position: HAND } },
    });

  test('for one hand is passed over by the other, however near', async () => {
    const points = { near: { position: [0.01, 0, 0], hand: 'right' }, far: { position: [0, 0.08, 0], hand: 'left' } };
    const { ann, agree, expectEverywhere } = await stage(withPoints(points));
    await ann.take('mug', 'left');
    await agree();
    expectEverywhere('mug', [0, 1.12, -0.5]);
  });

  test.each([true, false])('for one hand lets the other only join, with client checks %s', async (clientChecks) => {
    const { ann } = await stage(withPoints({ only: { hand: 'right' } }), { clientChecks });
    expect(await ann.take('mug', 'left')).toEqual(refused('Unavailable'));
    expect(ann.left.focus).toBeNull();
    expect(await ann.take('mug')).toMatchObject({ ok: true });
    expect(await ann.take('mug', 'left')).toMatchObject({ ok: true });
  });

  test.each([
    ['right', 1],
    ['left', -1],
  ])('that is mirrored puts the object on the inside of the %s hand', async (hand, sign) => {
    const side = { position: [0.1, 0, 0], rotation: yaw(0.5), mirror: true };
    const { ann, object, agree, expectEverywhere } = await stage(withPoints({ side }));
    await ann.take('mug', hand);
    await agree();
    expectEverywhere('mug', [-sign * 0.1 * Math.cos(0.5), 1.2, -0.5 - 0.1 * Math.sin(0.5)]);
    expect(degreesBetween(object('mug').rotation, yaw(-sign * 0.5))).toBeLessThan(1);
  });

  test('cannot be both mirrored and for one hand', () => {
    expect(() => withPoints({ side: { hand: 'left', mirror: true } })).toThrow(/points\.side\.hand: expected no hand/);
  });
});
