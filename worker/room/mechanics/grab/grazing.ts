import * as vec3 from 'gl-matrix/esm/vec3.js';
import { nearestOnCollider } from '../../../../shared/math/collider.ts';
import type { Placement, Ray } from '../../../../shared/math/pose.ts';
import { newVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import type { Contact } from '../../../../shared/mechanics/grab/reach.ts';
import type { SceneObject } from '../../../../shared/scene/state.ts';

const probe = newVec3();

/** Walks the ray in steps that cannot pass the surface, looking for a point within `tolerance` of it. */
export function grazes(
  aim: Ray,
  object: SceneObject,
  at: Placement,
  reach: number,
  tolerance: number,
  out: Contact,
  inward: Vec3,
): boolean {
  const radius = object.collider.radius * at.scale + tolerance;
  const middle = vec3.dot(vec3.subtract(probe, at.position, aim.origin), aim.direction);
  for (let along = Math.max(0, middle - radius); along <= Math.min(reach, middle + radius); ) {
    vec3.scaleAndAdd(probe, aim.origin, aim.direction, along);
    const gap = nearestOnCollider(object.collider, at, probe, 1, out.point);
    if (gap <= tolerance) {
      out.distance = along;
      vec3.normalize(inward, vec3.subtract(inward, out.point, probe));
      return true;
    }
    along += Math.max(Math.min(gap, 1) - tolerance, tolerance / 8);
  }
  return false;
}
