import { Quaternion, Vector3 } from 'three';
import { applyAir } from '../../../shared/math/air.ts';
import type { Collider } from '../../../shared/math/collider.ts';
import { newVec3, type ReadonlyVec3 } from '../../../shared/math/vectors.ts';
import { LINEAR_DAMPING, ROLLING_RESISTANCE } from '../../../shared/math/velocity.ts';
import { type BallState, INERTIA, isPuck, radiusOf, restitutionOn } from '../../../shared/mechanics/strikes/contact.ts';
import type { SceneObject } from '../../../shared/scene/state.ts';
import type { Kind } from '../../../shared/world/compiled.ts';

/** A return is an easy arc: it takes this long, and longer by the distance over this speed. */
const FLIGHT = { seconds: 0.3, speed: 8 };
const STEPS = 20;
const ROUNDS = 5;
const ROLL_STEP_S = 0.01;

/** The way that a bat's face must point and move. */
export interface Stroke {
  readonly normal: Vector3;
  readonly velocity: Vector3;
}

/** Across the broad side. A shaft is longer than a club's head, but never wider. */
function widthOf({ shape, coreRadius }: Collider): number {
  if (shape.type === 'box') return [shape.width, shape.height, shape.depth].sort((a, b) => a - b)[1] as number;
  return 2 * (shape.type === 'cylinder' ? shape.radius : coreRadius);
}

/** The broad side of a bat's widest part, in the bat's own frame. `depth` is from its middle to its surface. */
export function faceOf({ shape, parts, core, coreRadius }: Collider): {
  middle: Vector3;
  normal: Vector3;
  depth: number;
} {
  if (parts) {
    const part = parts.reduce((best, next) => (widthOf(next.collider) > widthOf(best.collider) ? next : best));
    const { middle, normal, depth } = faceOf(part.collider);
    const turn = new Quaternion().fromArray(part.rotation);
    middle.applyQuaternion(turn).add(new Vector3().fromArray(part.position));
    return { middle, normal: normal.applyQuaternion(turn), depth };
  }
  const sizes = shape.type === 'box' ? [shape.width, shape.height, shape.depth] : [];
  const isDisc = shape.type === 'cylinder' && shape.height < shape.radius;
  const axis = isDisc ? 1 : Math.max(0, sizes.indexOf(Math.min(...sizes)));
  const depth = shape.type === 'cylinder' && !isDisc ? shape.radius : coreRadius;
  return { middle: new Vector3().fromArray(core), normal: new Vector3().setComponent(axis, 1), depth };
}

/**
 * Sends a ball that lies on the ground along it, as hard as would roll it to the target if the way were level and had
 * this `rolling`. Slopes and sand are left to the player.
 */
export function planPutt(
  gravity: ReadonlyVec3,
  bat: Kind,
  ball: SceneObject,
  ground: { readonly normal: ReadonlyVec3; readonly rolling: number | undefined },
  target: Vector3,
): Stroke {
  const way = target.clone().sub(new Vector3().fromArray(ball.position)).setY(0);
  const { damping = 1, gravityScale = 1 } = ball.kind.body ?? {};
  const weight = Math.hypot(...gravity) * gravityScale;
  const braking = ground.rolling ? (ground.rolling * weight) / (1 + INERTIA) : ROLLING_RESISTANCE;
  let speed = 0;
  // Backwards in time, from where it stops.
  for (let left = way.length(); left > 0 && braking > 0; left -= speed * ROLL_STEP_S)
    speed += (braking + damping * LINEAR_DAMPING * speed) * ROLL_STEP_S;
  const normal = way.projectOnPlane(new Vector3().fromArray(ground.normal)).normalize();
  // It skids at first, and pays for its spin with speed.
  const push = (speed * (1 + INERTIA)) / (1 + restitutionOn(ball.kind, bat));
  return { normal, velocity: normal.clone().multiplyScalar(push) };
}

/** Sends a ball in this state through the air to the target. */
export function planStroke(
  gravity: ReadonlyVec3,
  bat: Kind,
  ball: SceneObject,
  state: BallState,
  target: Vector3,
): Stroke {
  const coming = new Vector3().fromArray(state.linear);
  const leaving = aim(gravity, ball, state, target);
  const normal = leaving.clone().sub(coming).normalize();
  const restitution = restitutionOn(ball.kind, bat);
  const push = (leaving.dot(normal) + restitution * coming.dot(normal)) / (1 + restitution);
  // A face that slides along with the ball's skin rubs nothing, so friction cannot spoil the aim.
  const skin = new Vector3()
    .fromArray(state.angular)
    .cross(normal)
    .multiplyScalar(isPuck(ball) ? 0 : -radiusOf(ball));
  return { normal, velocity: skin.add(coming).projectOnPlane(normal).addScaledVector(normal, push) };
}

/** The velocity that takes the ball to the target through the air, found by trying and correcting. */
function aim(gravity: ReadonlyVec3, ball: SceneObject, state: BallState, target: Vector3): Vector3 {
  const { body } = ball.kind;
  const way = target.clone().sub(new Vector3().fromArray(state.position));
  const seconds = FLIGHT.seconds + way.length() / FLIGHT.speed;
  const leaving = way.clone().divideScalar(seconds);
  if (!body || isPuck(ball)) return leaving.setY(0);
  const fall = new Vector3().fromArray(gravity).multiplyScalar((body.gravityScale * seconds) / STEPS / 2);
  const velocity = new Vector3();
  for (let round = 0; round < ROUNDS; round++) {
    const miss = way.clone();
    const flying = { linear: newVec3(), angular: state.angular };
    velocity.copy(leaving);
    for (let step = 0; step < STEPS; step++) {
      velocity.add(fall).toArray(flying.linear);
      applyAir(flying, body, seconds / STEPS);
      miss.addScaledVector(velocity.fromArray(flying.linear), -seconds / STEPS);
      velocity.add(fall);
    }
    leaving.addScaledVector(miss, 1 / seconds);
  }
  return leaving;
}
