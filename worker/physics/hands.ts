import * as vec3 from 'gl-matrix/esm/vec3.js';
import { nearestOnCollider } from '../../shared/math/collider.ts';
import { newPlacement } from '../../shared/math/pose.ts';
import { timeOfImpact } from '../../shared/math/time-of-impact.ts';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';
import { type Subject, TICK_S } from './bodies.ts';

// A bare hand is no body in the engine, where nothing could stop it from crushing things through a table. It gives what
// it meets an impulse of limited size instead.

/** A body's inertia, as a share of its mass times the square of its radius. A cube has 0.22 and a ball 0.4. */
const INERTIA = 0.3;
/** A hand is soft, so it keeps this share of a body's own bounce, and none below this speed. */
const SOFTNESS = 0.5;
const MIN_BOUNCE_SPEED = 1;
/** A hand that has sunk in pushes the body off at up to this speed, by this share of the depth in a tick. */
const MAX_RECOVERY_SPEED = 0.5;
const RECOVERY = 0.5;
/** In m/s. A hand or an approach that is slower than this is at rest. */
const STILL = 0.02;

/** A hand's way in the coming tick. */
export interface HandSweep {
  readonly from: ReadonlyVec3;
  readonly to: ReadonlyVec3;
  readonly radius: number;
  readonly velocity: ReadonlyVec3;
}

export interface HandContact {
  /** How far through the tick. */
  readonly share: number;
  /** How far in the hand was when that began. */
  readonly depth: number;
  /** From the body's origin. */
  readonly arm: Vec3;
  /** Into the body. */
  readonly normal: Vec3;
}

/** Where a hand first meets a body that goes straight on. */
export function meetHand({ from, to, radius }: HandSweep, body: Subject): HandContact | null {
  const [at, centre, surface] = [newPlacement(body), newVec3(), newVec3()];
  let distance = Infinity;
  const gapAt = (along: number): number => {
    vec3.scaleAndAdd(at.position, body.position, body.linear, along * TICK_S);
    distance = nearestOnCollider(body.collider, at, vec3.lerp(centre, from, to, along) as Vec3, Infinity, surface);
    return distance - radius;
  };
  const share = timeOfImpact(gapAt, vec3.distance(from, to) + vec3.length(body.linear) * TICK_S);
  if (share === null || distance === 0) return null;
  const normal = vec3.scale(centre, vec3.subtract(centre, surface, centre), 1 / distance) as Vec3;
  return {
    share,
    depth: Math.max(0, radius - distance),
    arm: vec3.subtract(surface, surface, at.position) as Vec3,
    normal,
  };
}

/** Changes a body's velocities so that it gives way to a hand. False if it need not. */
export function giveWay(body: Subject, { velocity }: HandSweep, contact: HandContact, maxForce: number): boolean {
  const { arm, normal, depth } = contact;
  const { mass = 1, restitution = 0 } = body.kind.body ?? {};
  const lever = vec3.cross(newVec3(), arm, normal);
  const closing = vec3.dot(velocity, normal) - vec3.dot(body.linear, normal) - vec3.dot(body.angular, lever);
  // A hand at rest must not keep a body that is wedged under it awake.
  const recovery = vec3.length(velocity) > STILL ? Math.min(MAX_RECOVERY_SPEED, (RECOVERY * depth) / TICK_S) : 0;
  const change = closing * (closing > MIN_BOUNCE_SPEED ? 1 + SOFTNESS * restitution : 1) + recovery;
  if (change < STILL) return false;
  const inertia = INERTIA * mass * (body.collider.radius * body.scale) ** 2;
  const impulse = Math.min(maxForce * TICK_S, change / (1 / mass + vec3.squaredLength(lever) / inertia));
  vec3.scaleAndAdd(body.linear, body.linear, normal, impulse / mass);
  vec3.scaleAndAdd(body.angular, body.angular, lever, impulse / inertia);
  return true;
}
