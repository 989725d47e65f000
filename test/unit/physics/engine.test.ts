import * as rapier from '@dimforge/rapier3d-simd-compat';
import { box, cylinder, type Shape } from 'handhold';
import { afterEach, beforeAll, expect, it, vi } from 'vitest';
import { createCollider } from '../../../shared/math/create-collider.ts';
import { copyPose, newPlacement } from '../../../shared/math/pose.ts';
import { noVelocity } from '../../../shared/math/velocity.ts';
import type { Kind } from '../../../shared/world/compiled.ts';
import type { BodyOptions, Subject } from '../../../worker/physics/bodies.ts';
import { Engine } from '../../../worker/physics/engine.ts';
import { grid, soup } from '../../scenarios/physics/floors.ts';

beforeAll(() => rapier.init());
afterEach(() => vi.restoreAllMocks());

const options = (mode: BodyOptions['mode']): BodyOptions => ({ mode, awake: mode === 'free', flying: false });

function itemOf(shape: Shape, y: number, body: object | null) {
  const item = { ...newPlacement(), ...noVelocity(), kind: { body } as Kind, collider: createCollider(shape) };
  item.position[1] = y;
  return item;
}

/** A bouncy drum over a mesh floor. */
function scene() {
  const made = vi.spyOn(rapier.World.prototype, 'createRigidBody');
  const floor = itemOf(soup(grid([-2, -2, 2, 2], 2)), 0, null);
  const drum = itemOf(cylinder(0.1, 0.2), 0.6, { mass: 2, restitution: 0.9, drag: 0, magnus: 0 });
  const engine = new Engine<Subject>(rapier, {
    gravity: [0, -9.81, 0],
    kinds: [],
    near: () => [floor, drum],
    reachesThroughWall: () => false,
  });
  engine.put(floor, options('fixed'));
  engine.put(drum, options('free'));
  function run(ticks: number): void {
    for (let tick = 0; tick < ticks; tick++)
      engine.tick({ moved: [], held: [], targets: new Map(), travel: new Map() }, (_, pose) => copyPose(drum, pose));
  }
  return { engine, drum, run, made, rigid: made.mock.results[1]?.value as rapier.RigidBody };
}

it('keeps one rigid body through every mode, a jump, and changes of scale and shape', () => {
  const { engine, drum, run, made, rigid } = scene();
  Object.assign(drum.kind.body as object, { restitution: 0 });
  for (const mode of ['held', 'driven', 'moved', 'fixed', 'free', 'fixed', 'held', 'free'] as const) {
    drum.position[0] += 0.2;
    engine.put(drum, options(mode));
    expect(rigid.translation().x).toBeCloseTo(drum.position[0]);
    run(1);
  }
  for (const [change, height] of [
    [{}, 0.1],
    [{ scale: 2 }, 0.2],
    [{ collider: createCollider(box(0.3, 0.05, 0.3)) }, 0.05],
  ] as const) {
    Object.assign(drum, change).position[1] = 0.3;
    engine.put(drum, options('free'));
    run(60);
    expect(drum.position[1]).toBeCloseTo(height);
    expect(rigid.mass()).toBeCloseTo(2);
  }
  expect(made).toHaveBeenCalledTimes(2);
  expect(rigid.numColliders()).toBe(2);
});

it.each([false, true])('takes the bounce out of a cylinder on a mesh only if it is braked: %s', (braked) => {
  const { engine, drum, run } = scene();
  run(1);
  engine.brake(drum, braked);
  let rising = 0;
  for (let tick = 0; tick < 30; tick++) {
    run(1);
    rising = Math.max(rising, drum.linear[1]);
  }
  expect(rising > 0.5).toBe(!braked);
});
