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
