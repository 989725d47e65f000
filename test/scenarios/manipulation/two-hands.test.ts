import { box } from 'handhold';
import { describe, expect, it } from 'vitest';
import { at, copy, distance, expectNear, plus, refused, yaw } from '../support.ts';
import { degreesBetween, onFloor, stage, stepsOf, turn } from './stage.ts';

const MIDDLE = [0, 1.2, -0.5];
const HANDS = { left: [-0.2, 1.2, -0.5], right: [0.2, 1.2, -0.5] };
const barWith = (grab, body = { mass: 1, gravityScale: 0 }) =>
  onFloor({
    kinds: { bar: { shape: box(0.5, 0.05, 0.05), body, grab: { hands: 2, ...grab } } },
    objects: { bar: { kind: 'bar', position: MIDDLE } },
  });

async function holding(world, options) {
  const scene = await stage(world, options);
  await scene.takeAt(scene.ann, 'right', 'bar', HANDS.right);
  await scene.takeAt(scene.ann, 'left', 'bar', HANDS.left);
  return scene;
}

describe('two hands', () => {
  it('steer an object along the line between them', async () => {
    const { sim, ann, object, agree, expectEverywhere } = await holding(barWith({}));
    await ann.during(400, (share) => {
      const arm = [0.2 * Math.cos(share), 0.2 * Math.sin(share), 0];
      ann.pose({ right: at(plus(MIDDLE, arm)), left: at(plus(MIDDLE, arm, -1)) });
    });
    await sim.run(500);
    expect(object('bar').heldWith).toEqual(['right', 'left']);
    expect(degreesBetween(object('bar').rotation, turn([0, 0, 1], 1))).toBeLessThan(0.5);
    expectEverywhere('bar', MIDDLE);
    await agree();
  });

  it('give the same pose at 90 Hz and at 30 Hz', async () => {
    const poses = [];
    for (const frameHz of [90, 30]) {
      const { ann } = await holding(barWith({ scale: [0.5, 3] }), { frameHz });
      await ann.during(3000, (t) => {
        const [a, b] = [7 * t, 11 * t];
        ann.pose({
          right: at(plus(HANDS.right, [Math.sin(a), Math.sin(b), 1 - Math.cos(a)], 0.15), turn([1, 0, 0], 2 * t)),
          left: at(plus(HANDS.left, [1 - Math.cos(b), -Math.sin(a), Math.sin(b)], 0.15), yaw(t)),
        });
      });
      const { position, rotation, scale } = ann.room.objects.get('bar');
      poses.push({ position: copy(position), rotation: [...rotation], scale });
    }
    const [fast, slow] = poses;
    expect(degreesBetween(fast.rotation, [0, 0, 0, 1])).toBeGreaterThan(30);
    expectNear(fast.position, slow.position, 0.001);
    expect(degreesBetween(fast.rotation, slow.rotation)).toBeLessThan(0.25);
    expect(fast.scale).toBeCloseTo(slow.scale, 3);
  });

  it.each(['direct', 'physics'])('scale a %s grip within its bounds, and the scale lasts', async (mode) => {
    const { sim, ann, object, letGo, agree, survive } = await holding(barWith({ mode, scale: [0.5, 2] }, { mass: 1 }));
    for (const [x, scale] of [
      [0.4, 1.5],
      [0.9, 2],
      [-0.1, 0.5],
      [0.5, 1.75],
    ]) {
      await ann.move('right', [x, 1.2, -0.5], 300);
      await sim.run(200);
      expect(object('bar').scale).toBeCloseTo(scale, 2);
    }
    await agree();
    await letGo(ann, 'left');
    await agree();
    await letGo();
    await survive();
    expect(object('bar').scale).toBeCloseTo(1.75, 2);
    expect(object('bar').position[1]).toBeCloseTo(0.025 * 1.75, 2);
  });

  it('leave the scale of other kinds alone', async () => {
    const { ann, object, agree } = await holding(barWith({}));
    await ann.move('right', [0.7, 1.2, -0.5], 200);
    await agree();
    expect(object('bar').scale).toBe(1);
  });

  it.each([0, 0.005, 0.05])('move it without a jump as they cross %f m apart', async (miss) => {
    const { ann } = await holding(barWith({ scale: [0.5, 2] }));
    const steps = stepsOf(ann.room, 'bar');
    await ann.move('right', [-0.5, 1.2 + miss, -0.5], 3000, steps.sample);
    expect(steps.metres).toBeLessThan(0.01);
    expect(steps.degrees).toBeLessThan(10);
    expect(steps.scale).toBeLessThan(0.02);
  });

  it('can take it at one point and part without a jump', async () => {
    const { ann, takeAt } = await stage(barWith({ scale: [0.5, 2] }));
    for (const hand of ['left', 'right']) await takeAt(ann, hand, 'bar', MIDDLE);
    const steps = stepsOf(ann.room, 'bar');
    await ann.move('right', [0.1, 1.4, -0.5], 1000, steps.sample);
    expect(steps.metres).toBeLessThan(0.01);
    expect(steps.degrees).toBeLessThan(2);
  });

  it('throw nothing until the last one lets go', async () => {
    const { sim, ann, object, letGo, expectEverywhere } = await holding(barWith({}));
    await letGo(ann, 'right', { linear: [0, 0, -5] });
    await sim.run(400);
    expect(object('bar').heldWith).toEqual(['left']);
    expectEverywhere('bar', MIDDLE);
    await letGo(ann, 'left', { linear: [0, 0, -5] });
    expectNear(object('bar').velocity.linear, [0, 0, -5], 0.05);
  });

  it('are refused by a one-hand kind, and another player cannot be the second', async () => {
    const one = await stage(barWith({ hands: 1 }), { clientChecks: false });
    await one.ann.take('bar');
    expect(await one.ann.take('bar', 'left')).toEqual(refused('Unavailable'));
    const two = await stage(barWith({}), { clientChecks: false });
    await two.ann.take('bar');
    expect(await two.bob.take('bar', 'left')).toEqual(refused('Claimed'));
  });
});

describe.each([
  ['direct', {}],
  ['physics', { mode: 'physics' }],
  ['scaling', { scale: [0.5, 2] }],
  ['snapped', { points: { stock: { position: [0.2, 0, 0] }, barrel: { position: [-0.2, 0, 0] } } }],
])('a %s two-hand grip', (_, grab) => {
  it('never jumps or sticks as hands come and go in every order, 0 to 100 ms apart', async () => {
    const { sim, ann, bob, object, agree, expectEverywhere } = await stage(barWith(grab));
    ann.pose({ left: at(HANDS.left), right: at(HANDS.right) });
    await sim.run(300);
    const steps = [stepsOf(ann.room, 'bar'), stepsOf(bob.room, 'bar')];
    const sample = () => steps.forEach((step) => void step.sample());
    const orders = ['+l +r -l -r', '+l +r -r -l', '+r +l -l -r', '+r +l -r -l', '+l -l +r -r', '+r -r +l -l'];
    for (const gapMs of [0, 12, 45, 100]) {
      for (const order of orders) {
        const answers = [];
        for (const [action, side] of order.split(' ')) {
          const hand = side === 'l' ? ann.left : ann.right;
          answers.push(action === '+' ? hand.grab('bar') : hand.release({}));
          await sim.run(gapMs, sample);
        }
        await sim.run(200, sample);
        expect(await Promise.all(answers), `${order}, ${gapMs} ms`).toMatchObject(Array(4).fill({ ok: true }));
        expect(object('bar').claimedBy).toBeNull();
      }
    }
    for (const { metres, degrees } of steps)
      expect([metres < 0.003, degrees < 0.5], `${metres} m`).toEqual([true, true]);
    expectEverywhere('bar', MIDDLE, 0.01);
    await agree();
  });

  it.each(['left', 'right'])('stays where it was steered when the %s hand leaves and returns', async (hand) => {
    const { sim, ann, bob, object } = await holding(barWith(grab));
    await ann.move('left', [-0.25, 1.4, -0.6], 300);
    await sim.run(800);
    const before = copy(object('bar').position);
    const steps = [stepsOf(ann.room, 'bar'), stepsOf(bob.room, 'bar')];
    const sample = () => steps.forEach((step) => void step.sample());
    await sim.settle(ann[hand].release({}), sample);
    await sim.run(300, sample);
    expect(await sim.settle(ann[hand].grab('bar'), sample)).toMatchObject({ ok: true });
    await sim.run(300, sample);
    for (const { metres, degrees } of steps)
      expect([metres < 0.003, degrees < 0.5], `${metres} m`).toEqual([true, true]);
    expect(distance(object('bar').position, before)).toBeLessThan(0.005);
  });
});
