import * as vec3 from 'gl-matrix/esm/vec3.js';
import { clamp, newVec3, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';

/** -1 for the left and 1 for the right. */
export type Side = -1 | 1;

/** The lengths of a limb's two bones. */
export interface LimbBuild {
  readonly upper: number;
  readonly lower: number;
}

const along = newVec3();

/** The share of the way that something which closes in with this time constant covers. */
export function ease(seconds: number, constant: number): number {
  return 1 - Math.exp(-seconds / constant);
}

/** Takes out of a vector its part along a direction of length 1. */
export function flatten(vector: Vec3, direction: ReadonlyVec3): Vec3 {
  return vec3.scaleAndAdd(vector, vector, direction, -vec3.dot(vector, direction)) as Vec3;
}

/** Two bones and a hinge. */
export class Limb {
  /** The shoulder or the hip. */
  readonly root = newVec3();
  readonly middle = newVec3();
  readonly end = newVec3();
  /** The way that the elbow or the knee points. */
  readonly bend = newVec3();

  /** Puts the end as near to a target as bones of this scale get. `root` and `bend` must be set. */
  protected reach(target: ReadonlyVec3, build: LimbBuild, scale: number): void {
    const { root, middle, end, bend } = this;
    const upper = build.upper * scale;
    const lower = build.lower * scale;
    const wanted = vec3.length(vec3.subtract(along, target, root));
    if (wanted < 1e-6) vec3.set(along, 0, -1, 0);
    vec3.normalize(along, along);
    if (vec3.squaredLength(flatten(bend, along)) < 1e-9)
      flatten(vec3.set(bend, along[1], -along[2], along[0] + 0.5) as Vec3, along);
    vec3.normalize(bend, bend);
    // No hinge folds flat.
    const distance = clamp(wanted, Math.abs(upper - lower) + 0.1 * Math.min(upper, lower), upper + lower);
    const toMiddle = (distance * distance + upper * upper - lower * lower) / (2 * distance);
    vec3.scaleAndAdd(middle, root, along, toMiddle);
    vec3.scaleAndAdd(middle, middle, bend, Math.sqrt(Math.max(0, upper * upper - toMiddle * toMiddle)));
    vec3.scaleAndAdd(end, root, along, distance);
  }
}
