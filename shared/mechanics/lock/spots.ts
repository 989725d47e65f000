import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type Collider, nearestOnCollider, rayToCollider } from '../../math/collider.ts';
import type { Placement, Pose } from '../../math/pose.ts';
import { FORWARD, newVec3, type Vec3 } from '../../math/vectors.ts';

/** Enough to come within a degree or so of a convex shape's outline. */
const STEPS = 4;
/** Keeps the search near the shape when that lies far to the side. */
const MIN_COSINE = 0.2;

/**
 * The points of a shape that a player might be said to look at: the one nearest the middle of the view, and the one
 * nearest the eyes. There are none for eyes that are inside it.
 */
export function spotsOn(collider: Collider, at: Placement, { position: eyes, rotation }: Pose): Vec3[] {
  const nearest = newVec3();
  const distance = nearestOnCollider(collider, at, eyes, Infinity, nearest);
  if (distance <= 0 || distance === Infinity) return [];
  const gaze = vec3.transformQuat(newVec3(), FORWARD, rotation) as Vec3;
  const probe = newVec3();
  const hit = rayToCollider(collider, at, eyes, gaze, distance + 2 * collider.radius * at.scale, probe);
  if (hit < Infinity) return [vec3.scaleAndAdd(probe, eyes, gaze, hit) as Vec3, nearest];

  // At the point with the least angle, the surface's normal meets the gaze at a right angle to the line of sight.
  const central = newVec3(nearest);
  for (let step = 0; step < STEPS; step++) {
    const length = vec3.length(vec3.subtract(probe, central, eyes));
    const cosine = vec3.dot(probe, gaze) / length;
    if (!(cosine > 0)) break;
    vec3.scaleAndAdd(probe, eyes, gaze, length / Math.max(cosine, MIN_COSINE));
    nearestOnCollider(collider, at, probe, Infinity, central);
  }
  return [central, nearest];
}
