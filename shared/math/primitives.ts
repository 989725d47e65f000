import * as vec3 from 'gl-matrix/esm/vec3.js';
import { clamp, newVec3, type ReadonlyVec3, type Vec3 } from './vectors.ts';

/** Ray and touch queries on one shape, in that shape's own frame. */
export interface Geometry {
  /** The distance to the first hit, whose normal goes to `normal`. 0 from inside, and over `max` for a miss. */
  ray(origin: ReadonlyVec3, direction: ReadonlyVec3, max: number, normal: Vec3): number;
  /** The distance to the surface, whose nearest point goes to `out`. Negative inside. May give up past `max`. */
  nearest(point: ReadonlyVec3, max: number, out: Vec3): number;
}

export const AXES = [0, 1, 2] as const;

export function startsInside(direction: ReadonlyVec3, normal: Vec3): number {
  vec3.negate(normal, direction);
  return 0;
}

export function boxGeometry(half: ReadonlyVec3): Geometry {
  return {
    ray(origin, direction, max, normal): number {
      let enter = 0;
      let exit = max;
      let face: 0 | 1 | 2 | null = null;
      for (let axis = 0 as 0 | 1 | 2; axis < 3; axis++) {
        const speed = direction[axis];
        if (speed === 0) {
          if (Math.abs(origin[axis]) > half[axis]) return Infinity;
          continue;
        }
        const side = speed > 0 ? half[axis] : -half[axis];
        const near = (-side - origin[axis]) / speed;
        if (near > enter) {
          enter = near;
          face = axis;
        }
        exit = Math.min(exit, (side - origin[axis]) / speed);
      }
      if (enter >= exit) return Infinity;
      if (face === null) return startsInside(direction, normal);
      vec3.zero(normal);
      normal[face] = direction[face] > 0 ? -1 : 1;
      return enter;
    },
    nearest(point, _max, out): number {
      let face: 0 | 1 | 2 = 0;
      for (const axis of AXES) {
        out[axis] = clamp(point[axis], -half[axis], half[axis]);
        if (Math.abs(point[axis]) - half[axis] > Math.abs(point[face]) - half[face]) face = axis;
      }
      const gap = Math.abs(point[face]) - half[face];
      if (gap > 0) return vec3.distance(out, point);
      out[face] = point[face] < 0 ? -half[face] : half[face];
      return gap;
    },
  };
}

const scratch = newVec3();

/** A sphere is a capsule whose `halfLength` is 0. */
export function capsuleGeometry(radius: number, halfLength: number): Geometry {
  function nearest(point: ReadonlyVec3, _max: number, out: Vec3): number {
    const y = clamp(point[1], -halfLength, halfLength);
    const length = vec3.length(vec3.set(out, point[0], point[1] - y, point[2]));
    if (length < 1e-9) vec3.set(out, radius, 0, 0);
    else vec3.scale(out, out, radius / length);
    out[1] += y;
    return length - radius;
  }
  return {
    nearest,
    ray(origin, direction, _max, normal): number {
      if (nearest(origin, 0, scratch) < 0) return startsInside(direction, normal);
      const distance = Math.min(
        rayToTube(origin, direction, radius, halfLength),
        rayToBall(origin, direction, radius, halfLength),
        rayToBall(origin, direction, radius, -halfLength),
      );
      if (distance === Infinity) return distance;
      vec3.scaleAndAdd(normal, origin, direction, distance);
      normal[1] -= clamp(normal[1], -halfLength, halfLength);
      vec3.normalize(normal, normal);
      return distance;
    },
  };
}

function firstRoot(a: number, halfB: number, c: number): number {
  const root = (-halfB - Math.sqrt(halfB * halfB - a * c)) / a;
  return root >= 0 ? root : Infinity;
}

function rayToBall(origin: ReadonlyVec3, direction: ReadonlyVec3, radius: number, centreY: number): number {
  vec3.set(scratch, origin[0], origin[1] - centreY, origin[2]);
  return firstRoot(1, vec3.dot(scratch, direction), vec3.squaredLength(scratch) - radius * radius);
}

export function rayToTube(origin: ReadonlyVec3, direction: ReadonlyVec3, radius: number, halfLength: number): number {
  const distance = firstRoot(
    direction[0] * direction[0] + direction[2] * direction[2],
    origin[0] * direction[0] + origin[2] * direction[2],
    origin[0] * origin[0] + origin[2] * origin[2] - radius * radius,
  );
  return Math.abs(origin[1] + direction[1] * distance) <= halfLength ? distance : Infinity;
}
