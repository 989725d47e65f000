import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type Geometry, rayToTube, startsInside } from './primitives.ts';
import { newVec3, type ReadonlyVec3, type Vec3 } from './vectors.ts';

const scratch = newVec3();

export function cylinderGeometry(radius: number, halfHeight: number): Geometry {
  function nearest(point: ReadonlyVec3, _max: number, out: Vec3): number {
    const radial = Math.sqrt(point[0] * point[0] + point[2] * point[2]);
    const sideGap = radial - radius;
    const capGap = Math.abs(point[1]) - halfHeight;
    vec3.copy(out, point);
    if (sideGap > 0 || sideGap > capGap) {
      out[0] = radial < 1e-9 ? radius : (point[0] * radius) / radial;
      out[2] = radial < 1e-9 ? 0 : (point[2] * radius) / radial;
    }
    if (capGap > 0 || capGap >= sideGap) out[1] = point[1] < 0 ? -halfHeight : halfHeight;
    return sideGap > 0 || capGap > 0 ? vec3.distance(out, point) : Math.max(sideGap, capGap);
  }
  return {
    nearest,
    ray(origin, direction, _max, normal): number {
      if (nearest(origin, 0, scratch) < 0) return startsInside(direction, normal);
      const facing = direction[1] > 0 ? -1 : 1;
      const toCap = (facing * halfHeight - origin[1]) / direction[1];
      vec3.scaleAndAdd(scratch, origin, direction, toCap);
      if (toCap >= 0 && scratch[0] * scratch[0] + scratch[2] * scratch[2] <= radius * radius) {
        vec3.set(normal, 0, facing, 0);
        return toCap;
      }
      const toSide = rayToTube(origin, direction, radius, halfHeight);
      if (toSide === Infinity) return toSide;
      vec3.scaleAndAdd(normal, origin, direction, toSide);
      normal[1] = 0;
      vec3.normalize(normal, normal);
      return toSide;
    },
  };
}
