import { box } from 'handhold';
import { describe, expect, it } from 'vitest';
import { at, distance, expectNear, plus, refused, yaw } from '../support.ts';
import { degreesBetween, onFloor, stage, turn } from './stage.ts';

const START = [0, 1.2, -0.5];
const POINTS = { hilt: { position: [0, 0, 0.3] }, blade: { position: [0, 0, -0.3], rotation: yaw(Math.PI) } };
const swordWith = (grab, body = { mass: 1, gravityScale: 0 }) =>
  onFloor({
    kinds: { sword: { shape: box(0.04, 0.04, 0.8), body, grab }, wall: { shape: box(4, 4, 0.02) } },
    objects: { sword: { kind: 'sword', position: START }, wall: { kind: 'wall', position: [0, 2, -1] } },
  });

describe('a direct grip', () => {
  it('never separates from the hand that an observer draws, and costs no bytes of its own', async () => {
    const { sim, ann, bob, takeAt } = await stage(swordWith({}));
    let gap = 0;
    async function wave() {
      await sim.run(1500);
      const before = bob.link.bytesDown;
      await ann.during(3000, (t) => {
        ann.pose({ right: at(plus(START, [Math.sin(t * 6 * Math.PI), 1 - Math.cos(t * 4 * Math.PI), 0], 0.2)) });
        const hand = bob.room.players.get(ann.id).right;
        if (ann.right.held) gap = Math.max(gap, distance(bob.room.objects.get('sword').position, hand.position));
      });
      return bob.link.bytesDown - before;
    }
    ann.pose({ right: at(START) });
    const empty = await wave();
    await takeAt(ann, 'right', 'sword', START);
    expect(await wave()).toBeLessThanOrEqual(empty * 1.03);
    expect(gap).toBeLessThan(0.001);
  });

  it('holds where it touched, turning about the hand', async () => {
    const { sim, ann, takeAt, expectEverywhere } = await stage(swordWith({}));
    await takeAt(ann, 'right', 'sword', [0, 1.2, -0.2]);
    await sim.run(300);
    expectEverywhere('sword', START);
    ann.pose({ right: at([0, 1.2, -0.2], yaw(Math.PI / 2)) });
    await sim.run(500);
    expectEverywhere('sword', [-0.3, 1.2, -0.2]);
  });

  it('cannot poke an object through a wall and leave it there', async () => {
    const { ann, object, takeAt, letGo, rest } = await stage(swordWith({}, { mass: 1 }));
    await rest();
    await ann.move('head', [0, 1, 0], 200);
    await takeAt(ann, 'right', 'sword', plus(object('sword').position, [0, 0.02, 0.38]));
    await ann.move('right', [0, 1, -0.95], 400);
    await letGo();
    await rest();
    expect(object('sword').position[2]).toBeGreaterThan(-1);
  });

  it.each([
    ['drop', 0.02],
    ['stay', 1.2],
  ])("is not thrown if its kind's release is %s", async (release, height) => {
    const world = swordWith({ release }, { mass: 1 });
    const { ann, object, takeAt, letGo, rest, survive } = await stage(world);
    await rest();
    await ann.move('head', [0, 1, 0], 200);
    await takeAt(ann, 'right', 'sword', object('sword').position);
    await ann.move('right', [0.5, 1.2, -0.5], 200);
    await letGo(ann, 'right', { linear: [5, 0, 0], angular: [0, 9, 0] });
    await survive();
    expectNear(object('sword').position, [0.5, height, -0.5], 0.03);
  });
});

describe('grip points', () => {
  it.each([
    ['hilt', -0.25, 0],
    ['blade', -0.75, Math.PI],
  ])('snap the nearest one, the %s, into the hand', async (_, z, angle) => {
    const { sim, ann, object, takeAt, agree, expectEverywhere } = await stage(swordWith({ points: POINTS }));
    await takeAt(ann, 'right', 'sword', [0.05, 1.22, z], turn([1, 0, 0], 0.3));
    ann.pose({ right: at([0.2, 1.3, -0.3]) });
    await sim.run(600);
    expectEverywhere('sword', [0.2, 1.3, -0.6]);
    expect(degreesBetween(object('sword').rotation, yaw(angle))).toBeLessThan(0.25);
    await agree();
  });

  it('end only the grip on the one that is turned off', async () => {
    const { sim, ann, object, takeAt, agree } = await stage(swordWith({ hands: 2, points: POINTS }));
    await takeAt(ann, 'right', 'sword', [0, 1.2, -0.2]);
    await takeAt(ann, 'left', 'sword', [0, 1.2, -0.8]);
    const released = ann.log('released');
    object('sword').setGripPointEnabled('hilt', false);
    await agree();
    expect(released).toMatchObject([{ source: 'right', reason: 'Cancelled' }]);
    expectNear(object('sword').position, START);
    expect(await sim.settle(ann.left.release({}))).toMatchObject({ ok: true });
  });

  it('that are off are skipped, even after a restart, and with none left it cannot be taken', async () => {
    const { sim, ann, object, takeAt, survive } = await stage(swordWith({ points: POINTS }), { clientChecks: false });
    object('sword').setGripPointEnabled('hilt', false);
    await survive();
    await takeAt(ann, 'right', 'sword', [0, 1.2, -0.2]);
    expect(degreesBetween(object('sword').rotation, yaw(Math.PI))).toBeLessThan(0.25);
    object('sword').setGripPointEnabled('blade', false);
    await sim.run(300);
    expect(await ann.take('sword')).toEqual(refused('Unavailable'));
    expect(ann.right.focus).toBeNull();
  });
});
