import * as rapier from '@dimforge/rapier3d-simd-compat';
import { beforeAll, describe, expect, it, vi } from 'vitest';

// Each test shows a fault of the bare engine. When one fails after an upgrade, remove the workaround that it names.

const { ColliderDesc, RigidBodyDesc } = rapier;
const vector = (x: number, y: number, z: number) => ({ x, y, z });

beforeAll(() => rapier.init());

function bare(gravity = -9.81) {
  const world = new rapier.World(vector(0, gravity, 0));
  world.lengthUnit = 0.25;
  const events = new rapier.EventQueue(true);
  const hooks = { filterContactPair: () => 1, filterIntersectionPair: () => true };
  return {
    world,
    add(description: rapier.RigidBodyDesc, shape: rapier.ColliderDesc): rapier.RigidBody {
      const body = world.createRigidBody(description);
      world.createCollider(shape, body);
      return body;
    },
    run(steps: number, before?: (seconds: number) => void): void {
      for (let step = 1; step <= steps; step++) {
        before?.(step / 60);
        world.step(events, hooks);
      }
    },
  };
}

describe('a crate on a turntable', () => {
  function creep(radiansPerSecond: number, filtered: boolean): number {
    const { add, run } = bare();
    const deck = add(RigidBodyDesc.kinematicPositionBased(), ColliderDesc.cuboid(5, 0.1, 5));
    const shape = ColliderDesc.cuboid(0.1, 0.1, 0.1).setActiveHooks(filtered ? 1 : 0);
    const crate = add(RigidBodyDesc.dynamic().setTranslation(2, 0.2, 0), shape);
    run(1200, (seconds) => {
      const half = (radiansPerSecond * seconds) / 2;
      deck.setNextKinematicRotation({ x: 0, y: Math.sin(half), z: 0, w: Math.cos(half) });
    });
    return Math.hypot(crate.translation().x, crate.translation().z) - 2;
  }

  it('creeps unless its contacts are filtered, which `Riders.keepUp` does', () => {
    expect(creep(0.1, false)).toBeGreaterThan(0.1);
    expect(creep(0.1, true)).toBeLessThan(0.01);
  });

  it('still drifts by the error of a straight step, which `Riders.bend` takes back', () => {
    const expected = (0.5 ** 2 * 2 * 20) / 60 / 2;
    expect(creep(0.5, true) / expected).toBeCloseTo(1, 1);
  });
});

it.each([
  ['is fixed', rapier.RigidBodyType.Fixed],
  ['has been fixed', rapier.RigidBodyType.KinematicPositionBased],
])('panics after a body that %s is removed, so `Engine` buries it and `detach` keeps colliders', (_name, type) => {
  const { world, add, run } = bare(-10);
  const shelf = add(RigidBodyDesc.fixed().setTranslation(0, -1, 0), ColliderDesc.cuboid(1, 0.005, 1));
  add(RigidBodyDesc.dynamic(), ColliderDesc.ball(0.02));
  run(40);
  shelf.setBodyType(type, true);
  world.removeRigidBody(shelf);
  const quiet = vi.spyOn(console, 'error').mockImplementation(() => {});
  expect(() => run(40)).toThrow();
  quiet.mockRestore();
});

it('lets two bullets pass through each other, so `slicesNeeded` cuts the step', () => {
  const { add, run } = bare(0);
  const [left, right] = [-1, 1].map((side) => {
    const description = RigidBodyDesc.dynamic().setTranslation(side, 0, 0).setCcdEnabled(true);
    return add(description.setLinvel(-25 * side, 0, 0), ColliderDesc.ball(0.02));
  });
  run(10);
  expect(left?.translation().x).toBeGreaterThan(right?.translation().x as number);
});

it('lets a kinematic body sink into a stack or burst it, so `Bearings` keeps a held one on top', () => {
  const { add, run } = bare();
  add(RigidBodyDesc.fixed().setTranslation(0, -0.5, 0), ColliderDesc.cuboid(1, 0.5, 1));
  const slab = () => ColliderDesc.cuboid(0.1, 0.005, 0.1);
  const stack = [0.005, 0.015, 0.025].map((y) => add(RigidBodyDesc.dynamic().setTranslation(0, y, 0), slab()));
  const held = add(RigidBodyDesc.kinematicPositionBased().setTranslation(0, 0.04, 0), slab());
  run(60, (seconds) => held.setNextKinematicTranslation(vector(0, 0.04 - 0.025 * seconds, 0)));
  expect(held.translation().y).toBeCloseTo(0.015);
  const top = stack[2]?.translation() as rapier.Vector;
  expect(Math.hypot(top.x, top.y - 0.025, top.z)).toBeGreaterThan(0.003);
});

describe('jointed bodies', () => {
  /** The widest gap in a chain of twenty 50 g links that holds 5 kg, with more iterations than usual. */
  function stretch(tethered: boolean): number {
    const { world, add, run } = bare();
    const [top, bottom] = [vector(0, 0.025, 0), vector(0, -0.025, 0)];
    const bodies = [add(RigidBodyDesc.fixed(), ColliderDesc.ball(0.01))];
    for (let i = 1; i <= 21; i++) {
      const link = RigidBodyDesc.dynamic()
        .setTranslation(0, -0.05 * i, 0)
        .setAdditionalSolverIterations(12);
      bodies.push(add(link, ColliderDesc.ball(0.01).setMass(i === 21 ? 5 : 0.05)));
      world.createImpulseJoint(rapier.JointData.spherical(bottom, top), bodies[i - 1], bodies[i], true);
    }
    if (tethered) world.createImpulseJoint(rapier.JointData.rope(1, bottom, top), bodies[0], bodies[21], true);
    run(120);
    return -1.05 - bodies[21].translation().y;
  }

  it('stretch under a heavy load, unless a rope skips the links, as the tethers of `Assemblies` do', () => {
    expect(stretch(false)).toBeGreaterThan(0.005);
    expect(stretch(true)).toBeLessThan(0.002);
  });

  function gapOnLanding(soft: boolean): number {
    const { world, add, run } = bare();
    add(RigidBodyDesc.fixed(), ColliderDesc.cuboid(5, 0.1, 5));
    const [low, high] = [0.5, 0.8].map((y) => {
      const body = RigidBodyDesc.dynamic().setTranslation(y, y, 0).setLinvel(0, -10, 0);
      return add(soft ? body.setSoftCcdPrediction(0.25) : body.setCcdEnabled(true), ColliderDesc.ball(0.03).setMass(1));
    });
    world.createImpulseJoint(rapier.JointData.spherical(vector(0.3, 0.3, 0), vector(0, 0, 0)), low, high, true);
    let widest = 0;
    run(20, () => {
      const [a, b] = [low.translation(), high.translation()];
      widest = Math.max(widest, Math.abs(Math.hypot(a.x - b.x, a.y - b.y) - 0.3 * Math.SQRT2));
    });
    return widest;
  }

  it('are parted by its sweep, so `sweepIfFast` has them look ahead instead', () => {
    expect(gapOnLanding(false)).toBeGreaterThan(0.03);
    expect(gapOnLanding(true)).toBeLessThan(0.01);
  });
});

it('gives faces that are exactly flush a sideways normal, so `supportOf` lifts the upper one first', () => {
  function leastUpward(gap: number): number {
    const { add } = bare();
    const deck = add(RigidBodyDesc.fixed().setTranslation(-4, 0.05, -13), ColliderDesc.cuboid(1.2, 0.05, 1.2));
    const upward = Array.from({ length: 81 }, (_, place) => {
      const at = [-4.8 + (place % 9) * 0.2, 0.2 + gap, -13.8 + Math.floor(place / 9) * 0.2] as const;
      const crate = add(RigidBodyDesc.dynamic().setTranslation(...at), ColliderDesc.cuboid(0.15, 0.1, 0.15));
      return deck.collider(0).contactCollider(crate.collider(0), 0.01).normal1.y;
    });
    return Math.min(...upward);
  }
  expect(leastUpward(0)).toBeLessThan(0.3);
  expect(leastUpward(1e-4)).toBeGreaterThan(0.99);
});
