import * as vec3 from 'gl-matrix/esm/vec3.js';
import { AXES } from '../../shared/math/primitives.ts';
import type { Branch, Triangles } from '../../shared/math/triangles.ts';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';

/** As a sine. Normals that differ by less are the same. */
const FLAT = 0.001;

const corners: [Vec3, Vec3, Vec3] = [newVec3(), newVec3(), newVec3()];

/** The outward normals of the faces that meet in a point and have the rest behind them. A peak has three or more. */
export function facesOfPeak(triangles: Triangles, point: ReadonlyVec3, tolerance: number): Vec3[] {
  const spokes: Vec3[] = [];
  const normals: Vec3[] = [];
  const visit = ({ min, max, low, high, start, end }: Branch): void => {
    if (AXES.some((axis) => point[axis] < min[axis] - tolerance || point[axis] > max[axis] + tolerance)) return;
    if (low && high) {
      visit(low);
      visit(high);
      return;
    }
    for (let slot = start; slot < end; slot++) {
      triangles.read(slot, corners[0], corners[1], corners[2]);
      const [a, b, third] = corners.filter((corner) => vec3.distance(corner, point) > tolerance);
      if (!a || !b || third) continue;
      for (const corner of [a, b]) vec3.normalize(corner, vec3.subtract(corner, corner, point));
      spokes.push(newVec3(a), newVec3(b));
      const normal = vec3.cross(newVec3(), a, b) as Vec3;
      if (vec3.length(vec3.normalize(normal, normal)) > 0) normals.push(normal, vec3.negate(newVec3(), normal) as Vec3);
    }
  };
  visit(triangles.root());
  const faces: Vec3[] = [];
  for (const normal of normals) {
    if (spokes.some((spoke) => vec3.dot(spoke, normal) > FLAT)) continue;
    if (faces.every((other) => vec3.distance(other, normal) > FLAT)) faces.push(normal);
  }
  return faces;
}
