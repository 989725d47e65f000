import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type Collider, nearestOnCollider } from '../../math/collider.ts';
import { newPlacement, type Placement, poseToRoom } from '../../math/pose.ts';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../math/vectors.ts';
import type { Velocity } from '../../math/velocity.ts';
import { isJointed, type SceneObject } from '../../scene/state.ts';
import { BitReader, BitWriter } from '../../wire/bits.ts';
import type { Codec } from '../../wire/codecs.ts';
import type { Kind } from '../../world/compiled.ts';
import { combined, frictionOf, restitutionOf } from '../../world/materials.ts';

export interface BallState extends Velocity {
  readonly position: Vec3;
}

type ReadonlyState = { readonly [Part in keyof BallState]: ReadonlyVec3 };

/** Nearer than this is touching. */
export const SKIN = 1e-4;
/** A solid sphere's moment of inertia, over its mass times its radius squared. */
export const INERTIA = 0.4;
/** A slower approach does not bounce, so that a ball comes to roll. */
const MIN_BOUNCE_SPEED = 0.2;

const nearest = newVec3();
const found = newVec3();
const arm = newVec3();
const slip = newVec3();
const writer = new BitWriter();

export function newState(): BallState {
  return { position: newVec3(), linear: newVec3(), angular: newVec3() };
}

export function copyState({ position, linear, angular }: ReadonlyState): BallState {
  return { position: newVec3(position), linear: newVec3(linear), angular: newVec3(angular) };
}

/** A value as the other side will read it. Both sides work from that, and so get the same result. */
export function asSent<T>(codec: Codec<T>, value: T): T {
  codec.write(writer.clear(), value);
  return codec.read(new BitReader(writer.toBytes()));
}

export function isPuck({ collider }: SceneObject): boolean {
  return collider.shape.type === 'cylinder';
}

/** A puck that is not lying flat is left to the physics engine. */
export function canFly(ball: SceneObject): boolean {
  const [x, , z] = ball.rotation;
  return !!ball.kind.isBall && !isJointed(ball) && (!isPuck(ball) || Math.abs(1 - 2 * (x * x + z * z)) > 0.999);
}

export function radiusOf({ collider: { shape, radius }, scale }: SceneObject): number {
  return (shape.type === 'cylinder' ? shape.radius : radius) * scale;
}

/**
 * The gap between a ball at `centre` and a shape, or Infinity if that is well over `within`.
 * `normal` gets the direction from the shape to the ball.
 */
export function gapTo(
  ball: SceneObject,
  centre: ReadonlyVec3,
  collider: Collider,
  at: Readonly<Placement>,
  within: number,
  normal: Vec3,
): number {
  const { shape, radius } = ball.collider;
  if (shape.type === 'cylinder' && collider.parts) return gapToParts(ball, centre, collider, at, within, normal);
  const distance = nearestOnCollider(collider, at, centre, radius * ball.scale + within, nearest);
  if (distance === Infinity) return distance;
  vec3.scale(normal, vec3.normalize(normal, vec3.subtract(normal, centre, nearest)), distance < 0 ? -1 : 1);
  if (shape.type !== 'cylinder') return distance - radius * ball.scale;

  const above = distance * Math.abs(normal[1]) - (shape.height / 2) * ball.scale;
  const beside = distance * Math.hypot(normal[0], normal[2]) - shape.radius * ball.scale;
  const isFace = distance < 0 ? Math.abs(normal[1]) > Math.SQRT1_2 : above > beside;
  if (isFace) vec3.set(normal, 0, Math.sign(normal[1]), 0);
  else vec3.normalize(normal, vec3.set(normal, normal[0], 0, normal[2]));
  return isFace ? above : beside;
}

/** The point nearest to a puck's middle is always under it, so a table's rails have to be asked one by one. */
function gapToParts(
  ball: SceneObject,
  centre: ReadonlyVec3,
  { parts = [] }: Collider,
  at: Readonly<Placement>,
  within: number,
  normal: Vec3,
): number {
  let least = Infinity;
  for (const part of parts) {
    const gap = gapTo(ball, centre, part.collider, placeOf(part, at), within, found);
    if (gap >= least) continue;
    least = gap;
    vec3.copy(normal, found);
  }
  return least;
}

export function placeOf(part: NonNullable<Collider['parts']>[number], whole: Readonly<Placement>): Placement {
  const place = newPlacement(whole);
  poseToRoom(place, whole, part, whole.scale);
  return place;
}

export function restitutionOn(ball: Kind, other: Kind): number {
  const own = other.surface?.restitutionCombine ? null : other.surface?.restitution;
  return own ?? combined(restitutionOf({ body: ball.body, surface: null }), restitutionOf(other));
}

/** A surface's own value replaces the ball's, unless it says how the two combine. */
function frictionOn(ball: Kind, other: Kind): number {
  const own = other.surface?.frictionCombine ? null : other.surface?.friction;
  return own ?? combined(frictionOf({ body: ball.body, surface: null }), frictionOf(other));
}

/**
 * Bounces a ball off a surface that nothing can slow, in place: scenery, or a bat whose touching point moves at
 * `carried`. Returns how fast they closed, which is not above 0 if they did not.
 */
export function bounce(
  ball: SceneObject,
  { linear, angular }: Velocity,
  normal: ReadonlyVec3,
  other: Kind,
  carried: ReadonlyVec3,
): number {
  const closing = vec3.dot(carried, normal) - vec3.dot(linear, normal);
  if (closing <= 0) return closing;
  const friction = frictionOn(ball.kind, other);
  const push = closing * (1 + (closing < MIN_BOUNCE_SPEED ? 0 : restitutionOn(ball.kind, other)));

  const rolls = !isPuck(ball);
  vec3.scale(arm, normal, rolls ? -radiusOf(ball) : 0);
  vec3.add(slip, vec3.cross(slip, angular, arm), linear);
  vec3.scaleAndAdd(slip, vec3.subtract(slip, slip, carried), normal, closing);
  const slipping = vec3.length(slip);
  // Friction can do no more than stop the slip.
  const grip = Math.min(friction * push, rolls ? slipping / (1 + 1 / INERTIA) : slipping);
  vec3.scale(slip, slip, slipping > 0 ? -grip / slipping : 0);
  vec3.add(linear, vec3.scaleAndAdd(linear, linear, normal, push), slip);
  if (rolls) vec3.scaleAndAdd(angular, angular, vec3.cross(slip, arm, slip), 1 / (INERTIA * radiusOf(ball) ** 2));
  return closing;
}
