import { vec3 } from 'gl-matrix';
import type { BodyPart } from '../../../../shared/api/shots.ts';
import { type Collider, nearestOnCollider } from '../../../../shared/math/collider.ts';
import { blendPoses, newPlacement, type Placement, pointToLocal, pointToRoom } from '../../../../shared/math/pose.ts';
import { angleBetween, newVec3, type ReadonlyVec3, UP, type Vec3 } from '../../../../shared/math/vectors.ts';
import { onAxis, type Part } from '../../../../shared/mechanics/hitboxes/parts.ts';

/** These bound the work for one object and one player in one tick. At 25 m/s a ball needs 30 steps. */
const MAX_STEPS = 128;
const MAX_SPHERES = 16;
/** As shares of a part's radius: one step, and the spacing of the spheres that stand for a capsule. */
const STEP = 0.25;
const SPACING = 0.5;

/** One object's way during one tick. */
export interface Sweep {
  readonly collider: Collider;
  readonly from: Placement;
  readonly to: Placement;
}

export interface Contact {
  readonly part: BodyPart;
  /** How far along the sweep. */
  readonly share: number;
  /** The object, at that moment. */
  readonly at: Placement;
  readonly position: Vec3;
  /** The point of the part's axis that is under `position`. */
  readonly axis: Vec3;
  /** Out of the body. */
  readonly normal: Vec3;
  /** How far the touching point of the object goes in the whole sweep. */
  readonly travel: Vec3;
}

const at = newPlacement();
const eyes = newVec3();
const centre = newVec3();
const surface = newVec3();

/** Where a moving object first touches a body whose eyes go from `before` to `after` meanwhile. */
export function firstContact(
  sweep: Sweep,
  parts: readonly Part[],
  before: ReadonlyVec3,
  after: ReadonlyVec3,
): Contact | null {
  const { collider, from, to } = sweep;
  const radius = collider.radius * to.scale;
  const length = vec3.distance(from.position, to.position) + vec3.distance(before, after);
  const gap = vec3.distance(to.position, after) - radius - length;
  if (parts.every((part) => gap > part.drop + part.halfLength + part.radius)) return null;

  const way = length + radius * angleBetween(from.rotation, to.rotation);
  const steps = Math.min(MAX_STEPS, Math.ceil(way / (STEP * Math.min(...parts.map((part) => part.radius)))) || 1);
  at.scale = to.scale;
  for (let step = 0; step <= steps; step++) {
    blendPoses(at, from, to, step / steps);
    vec3.lerp(eyes, before, after, step / steps);
    for (const part of parts) if (touches(collider, part)) return contactOf(sweep, part, step / steps);
  }
  return null;
}

/** If so, leaves the deepest point in `surface`. */
function touches(collider: Collider, { radius, drop, halfLength }: Part): boolean {
  const gaps = Math.min(MAX_SPHERES, Math.ceil((2 * halfLength) / (SPACING * radius)));
  let least = radius;
  for (let i = 0; i <= gaps; i++) {
    const down = drop + halfLength * ((2 * i) / gaps - 1 || 0);
    vec3.scaleAndAdd(centre, eyes, UP, -down);
    least = Math.min(least, nearestOnCollider(collider, at, centre, least, surface));
  }
  return least < radius;
}

function contactOf({ from, to }: Sweep, part: Part, share: number): Contact {
  const local = pointToLocal(newVec3(), at, surface, at.scale);
  const travel = pointToRoom(newVec3(), to, local, to.scale);
  vec3.subtract(travel, travel, pointToRoom(local, from, local, from.scale));
  const axis = onAxis(newVec3(), part, eyes, surface);
  const normal = vec3.normalize(newVec3(), vec3.subtract(newVec3(), surface, axis)) as Vec3;
  return { part: part.name, share, at: newPlacement(at), position: newVec3(surface), axis, normal, travel };
}
