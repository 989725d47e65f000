import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type Collider, nearestOnCollider, rayToCollider } from '../../shared/math/collider.ts';
import { type Placement, pointToRoom } from '../../shared/math/pose.ts';
import { newVec3, type ReadonlyVec3, UP, type Vec3 } from '../../shared/math/vectors.ts';

/** No way out is longer. */
export const MAX_ESCAPE = 4;

const DIRECTIONS = 12;
const MIN_STEP = 0.01;
/** A way that rises more steeply than this sine would let the body fall back in. */
const MAX_RISE = 0.6;

export type Placed = Placement & { collider: Collider };

const probe = newVec3();
const unused = newVec3();

/**
 * The shortest move that takes a body clear of what is pressing it against a surface with this `normal`.
 * Null if `obstacles` block every way.
 */
export function findEscape(
  body: Placed,
  presser: Placed,
  normal: ReadonlyVec3,
  obstacles: readonly Placed[],
): Vec3 | null {
  const { collider, scale } = body;
  const core = pointToRoom(newVec3(), body, collider.core, scale);
  const radius = (collider.radius + vec3.length(collider.core)) * scale;
  const first = vec3.cross(newVec3(), normal, Math.abs(normal[1]) < 0.9 ? UP : [1, 0, 0]);
  vec3.normalize(first, first);
  const second = vec3.cross(newVec3(), normal, first);

  let best: Vec3 | null = null;
  let shortest = MAX_ESCAPE;
  for (let i = 0; i < DIRECTIONS; i++) {
    const angle = (2 * Math.PI * i) / DIRECTIONS;
    const way = vec3.scaleAndAdd(newVec3(), vec3.scale(probe, first, Math.cos(angle)), second, Math.sin(angle)) as Vec3;
    if (way[1] > MAX_RISE) continue;
    let distance = 0;
    for (let gap = 0; gap < radius && distance < shortest; ) {
      distance += Math.max(MIN_STEP, Math.min(radius, radius - gap) / 2, distance / 8);
      vec3.scaleAndAdd(probe, core, way, distance);
      gap = nearestOnCollider(presser.collider, presser, probe, radius, unused);
    }
    const length = distance + collider.coreRadius * scale;
    const blocks = (other: Placed): boolean =>
      rayToCollider(other.collider, other, core, way, length, unused) < Infinity;
    if (distance >= shortest || obstacles.some(blocks)) continue;
    best = vec3.scale(way, way, distance) as Vec3;
    shortest = distance;
  }
  return best;
}
