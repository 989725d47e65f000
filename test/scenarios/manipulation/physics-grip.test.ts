import { box, sphere } from 'handhold';
import { describe, expect, it } from 'vitest';
import { at, distance, expectNear, plus, yaw } from '../support.ts';
import { degreesBetween, onFloor, stage, stepsOf } from './stage.ts';

const START = [0, 1.2, -0.3];
const crateWith = (grab = {}, mass = 4) =>
  onFloor({
    kinds: {
      crate: { shape: box(0.4, 0.4, 0.4), body: { mass }, grab: { mode: 'physics', ...grab } },
      stand: { shape: box(0.2, 1, 0.2) },
      wall: { shape: box(4, 4, 0.02) },
      ball: { shape: sphere(0.05), body: { mass: 0.2 }, grab: {} },
    },
    objects: {
      stand: { kind: 'stand', position: [0, 0.5, -0.3] },
      wall: { kind: 'wall', position: [0, 2, -0.81] },
      crate: { kind: 'crate', position: START },
    },
  });
const UP = plus(START, [0, 0.2, 0]);

async function lifted(world, options) {
  const scene = await stage(world, options);
  await scene.takeAt(scene.ann, 'right', 'crate', plus(START, [0, 0, 0.2]));
  await scene.ann.move('right', plus(UP, [0, 0, 0.2]), 300);
  await scene.sim.run(700);
  return scene;
}

describe.each([0, 100])('a physics grip at %i ms each way', (latencyMs) => {
  it.each([0.5, 1.5, 3])('follows its holder with no delay in open air, at %f m/s', async (speed) => {
    const { ann } = await lifted(crateWith(), { latencyMs });
    let worst = 0;
    const from = ann.where('right');
    await ann.during(2000, (share) => {
      worst = Math.max(worst, distance(ann.room.objects.get('crate').position, plus(ann.where('right'), [0, 0, -0.2])));
      ann.pose({ right: at(plus(from, [0.4 * (1 - Math.cos(share * 5 * speed)), 0, 0])) });
    });
    expect(worst).toBeLessThan(0.001);
  });

  it('visibly stops at a wall, and breaks when pulled on past its break distance', async () => {
    const { sim, ann, bob, object, expectEverywhere, rest, agree } = await lifted(crateWith(), { latencyMs });
    const [released, impacts, steps] = [bob.log('released'), bob.log('impact'), stepsOf(ann.room, 'crate')];
    await ann.move('right', [0, 1.4, -0.7], 1000, steps.sample);
    await sim.run(800, steps.sample);
    expectEverywhere('crate', [0, 1.4, -0.6], 0.03);
    expect(ann.room.objects.get('crate').position[2]).toBeCloseTo(-0.6, 2);
    expect(steps.metres).toBeLessThan(0.04);
    expect(impacts.length).toBeLessThanOrEqual(1);
    expect(object('crate').heldBy).toBe(ann.id);
    await ann.move('right', [0, 1.4, -1.1], 400);
    await rest();
    expect(released).toMatchObject([{ reason: 'Cancelled' }]);
    expect(object('crate').position[2]).toBeGreaterThan(-0.62);
    await agree();
  });

  it('is let go where the wall stopped it, without the picture going back into the wall', async () => {
    const { sim, ann } = await lifted(crateWith(), { latencyMs });
    await ann.move('right', [0, 1.4, -0.7], 500);
    await sim.run(800);
    let furthest = 0;
    void ann.right.release({});
    await sim.run(600, () => {
      furthest = Math.min(furthest, ann.room.objects.get('crate').position[2]);
    });
    expect(furthest).toBeGreaterThan(-0.62);
  });
});

describe('a physics grip', () => {
  it("breaks at its kind's own distance", async () => {
    const { sim, ann, object } = await lifted(crateWith({ breakDistance: 0.15 }));
    await ann.move('right', [0, 1.4, -0.52], 500);
    await sim.run(300);
    expect(object('crate').heldBy).toBe(ann.id);
    await ann.move('right', [0, 1.4, -0.6], 200);
    await sim.run(300);
    expect([object('crate').heldBy, ann.right.held]).toEqual([null, null]);
  });

  it('outlasts a network stall during a walk, and a tracking snap', async () => {
    const { sim, ann, object } = await lifted(crateWith());
    ann.link.stall(600);
    await ann.walk([0, 0, 2], 1000);
    ann.pose({ right: at(plus(ann.where('right'), [0.9, 0, 0])) });
    await sim.run(600);
    expect(object('crate').heldBy).toBe(ann.id);
    expectNear(object('crate').position, plus(UP, [0.9, 0, 2]), 0.01);
  });

  it.each([10, 30])('stays in the hand of its holder on a network with %i ms of jitter', async (jitterMs) => {
    const { ann } = await lifted(crateWith());
    ann.link.jitterMs = jitterMs;
    let worst = 0;
    const from = ann.where('right');
    await ann.during(3000, (t) => {
      worst = Math.max(worst, distance(ann.room.objects.get('crate').position, plus(ann.where('right'), [0, 0, -0.2])));
      ann.pose({ right: at(plus(from, [0.4 * (1 - Math.cos(t * 15)), 0, 0])) });
    });
    expect(worst).toBeLessThan(0.01);
  });

  it('turns with the hand, even about a far end', async () => {
    const { sim, ann, object, expectEverywhere } = await lifted(crateWith());
    await ann.during(400, (t) => ann.pose({ right: at([0, 1.4, -0.1], yaw(3 * t)) }));
    await sim.run(700);
    expect(degreesBetween(object('crate').rotation, yaw(3))).toBeLessThan(1);
    expectEverywhere('crate', [-0.2 * Math.sin(3), 1.4, -0.1 - 0.2 * Math.cos(3)]);
  });

  it('pulls an object in from far along the ray without breaking', async () => {
    const { sim, ann, object, agree } = await stage(crateWith());
    await ann.walk([0, 0, 2.5], 400);
    const steps = stepsOf(ann.room, 'crate');
    ann.pose({ right: at([0, 1.3, 2.3]) });
    expect(await sim.settle(ann.right.grab('crate'), steps.sample)).toMatchObject({ ok: true });
    await sim.run(1000, steps.sample);
    expect(object('crate').heldBy).toBe(ann.id);
    expect(distance(object('crate').position, ann.where('right'))).toBeLessThan(0.3);
    expect(steps.metres).toBeLessThan(0.4);
    await agree();
  });

  it('makes mass felt: a heavy crate trails, and one too heavy stays down', async () => {
    const trails = [];
    for (const mass of [2, 60]) {
      const { sim, ann, object } = await lifted(crateWith({}, mass), { latencyMs: 0 });
      await ann.move('right', plus(ann.where('right'), [0.3, 0, 0]), 60);
      await sim.run(70);
      trails.push(0.3 - object('crate').position[0]);
      await sim.run(1500);
      expectNear(object('crate').position, plus(UP, [0.3, 0, 0]), 0.02);
    }
    expect(trails[1]).toBeGreaterThan(trails[0] + 0.1);
    const { expectEverywhere } = await lifted(crateWith({}, 300));
    expectEverywhere('crate', START, 0.02);
  });

  it('pushes loose things aside', async () => {
    const { sim, ann, rest } = await lifted(crateWith());
    await ann.move('right', [0.6, 1.4, -0.1], 300);
    const ball = sim.server.spawn('ball', { position: [0, 1.05, -0.3] });
    await ann.move('right', [0.6, 1.1, -0.1], 500);
    await ann.move('right', [0.3, 1.1, -0.1], 200);
    await ann.move('right', [0.3, 1.22, -0.1], 200);
    await ann.move('right', [0, 1.22, -0.1], 300);
    await sim.settle(ann.right.release({}));
    await rest();
    expect(ball.position[1]).toBeCloseTo(0.05, 2);
  });
});

it.each([
  [0.04, 0.04, 0],
  [0.1, 0.04, 0.04],
  [0.1, 0.1, 0],
  [0.4, 0.18, 0.18],
])(
  'with an ownerPredictionTolerance of %f, a crate that is pushed %f m into a wall is shown %f m into it',
  async (ownerPredictionTolerance, pushed, shown) => {
    const { sim, ann } = await lifted(crateWith({ ownerPredictionTolerance }), {});
    await ann.move('right', [0, 1.4, -0.4 - pushed], 400);
    await sim.run(600);
    expect(ann.room.objects.get('crate').position[2]).toBeCloseTo(-0.6 - shown, 2);
  },
);
