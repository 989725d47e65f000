import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { BodyPart } from '../../../../shared/api/shots.ts';
import { nearestOnCollider } from '../../../../shared/math/collider.ts';
import { blendPoses, newPlacement, type Placement } from '../../../../shared/math/pose.ts';
import { SLOP, type Sweep, timeOfImpact, travelAt, travelOf } from '../../../../shared/math/time-of-impact.ts';
import { newVec3, type ReadonlyVec3, UP, type Vec3 } from '../../../../shared/math/vectors.ts';
import { onAxis, type Part } from '../../../../shared/mechanics/hitboxes/parts.ts';

/** The spheres that stand for a capsule: how many at most, and their spacing as a share of its radius. */
const MAX_SPHERES = 16;
const SPACING = 0.5;

export interface Contact {
  readonly part: BodyPart;
  /** How far along the sweep. */
  readonly share: number;
  /** They were in each other before it began. */
  readonly isOld: boolean;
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
  const way = travelOf(sweep) + vec3.distance(before, after);
  if (vec3.distance(to.position, after) > collider.radius * to.scale + way + reachOf(parts)) return null;
  at.scale = to.scale;
  let [gap, nearest] = [Infinity, parts[0] as Part];
  const share = timeOfImpact((along) => {
    blendPoses(at, from, to, along);
    vec3.lerp(eyes, before, after, along);
    gap = way + 2 * SLOP;
    for (const part of parts) {
      const { radius, drop, halfLength } = part;
      const gaps = Math.min(MAX_SPHERES, Math.ceil((2 * halfLength) / (SPACING * radius)));
      for (let i = 0; i <= gaps; i++) {
        vec3.scaleAndAdd(centre, eyes, UP, -drop - halfLength * ((2 * i) / gaps - 1 || 0));
        const distance = nearestOnCollider(collider, at, centre, gap + radius, surface);
        if (distance < Infinity) [gap, nearest] = [distance - radius, part];
      }
    }
    return gap;
  }, way);
  if (share === null) return null;
  const axis = onAxis(newVec3(), nearest, eyes, surface);
  const normal = vec3.normalize(newVec3(), vec3.subtract(newVec3(), surface, axis)) as Vec3;
  const [isOld, travel] = [share === 0 && gap < -SLOP, travelAt(sweep, at, surface)];
  return { part: nearest.name, share, isOld, at: newPlacement(at), position: newVec3(surface), axis, normal, travel };
}

/** How far from the eyes a body goes. */
export function reachOf(parts: readonly Part[]): number {
  return Math.max(...parts.map(({ drop, halfLength, radius }) => drop + halfLength + radius));
}
