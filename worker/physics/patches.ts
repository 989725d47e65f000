import type { ColliderDesc } from '@dimforge/rapier3d-simd-compat';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type Pose, pointToRoom } from '../../shared/math/pose.ts';
import { AXES } from '../../shared/math/primitives.ts';
import type { Branch, Triangles } from '../../shared/math/triangles.ts';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';
import { type Rapier, toRotation } from './rapier.ts';
import { Smoothed } from './smoothing.ts';
import { SKIN } from './tolerances.ts';

/** A mesh, where it lies in its body. */
export interface Part extends Pose {
  readonly triangles: Triangles;
  readonly scale: number;
  readonly ignores: readonly string[];
  /** In the mesh's own space. */
  readonly up: ReadonlyVec3;
}

/** A branch of a mesh as a collider. One that is not smooth is far cheaper, but bodies catch on its inner edges. */
export function describePatch(rapier: Rapier, part: Part, branch: Branch, smooth: boolean): ColliderDesc | null {
  const { triangles, scale, up } = part;
  const points = smooth ? new Smoothed(triangles, branch, scale, up).points : cornersIn(triangles, branch);
  if (points.length === 0) return null;
  // Measured from its own centre, a patch is as exact far from the origin as near it.
  const centre = vec3.lerp(newVec3(), branch.min, branch.max, 0.5) as Vec3;
  const vertices = new Float32Array(3 * points.length);
  const indices = new Uint32Array(points.length);
  for (const [i, point] of points.entries()) {
    for (const axis of AXES) vertices[3 * i + axis] = (point[axis] - centre[axis]) * scale;
    indices[i] = i;
  }
  // ORIENTED keeps a sweep from stopping at each triangle that a body rolls onto.
  const { FIX_INTERNAL_EDGES, ORIENTED, MERGE_DUPLICATE_VERTICES } = rapier.TriMeshFlags;
  return rapier.ColliderDesc.trimesh(
    vertices,
    indices,
    smooth ? FIX_INTERNAL_EDGES | ORIENTED : MERGE_DUPLICATE_VERTICES,
  )
    .setTranslation(...pointToRoom(newVec3(), part, vec3.scaleAndAdd(centre, centre, up, -SKIN / scale) as Vec3, scale))
    .setContactSkin(SKIN)
    .setRotation(toRotation(part.rotation))
    .setDensity(0);
}

function cornersIn(triangles: Triangles, { start, end }: Branch): Vec3[] {
  const points: Vec3[] = [];
  for (let slot = start; slot < end; slot++) {
    const corners = [newVec3(), newVec3(), newVec3()] as const;
    triangles.read(slot, ...corners);
    points.push(...corners);
  }
  return points;
}
