import * as vec3 from 'gl-matrix/esm/vec3.js';
import { AXES, type Geometry, startsInside } from './primitives.ts';
import { clamp, type Numbers, newVec3, type ReadonlyVec3, type Vec3 } from './vectors.ts';

export interface Branch {
  readonly min: Vec3;
  readonly max: Vec3;
  /** A range of slots, which are places in `order`. */
  readonly start: number;
  readonly end: number;
  low: Branch | null;
  high: Branch | null;
}

const LEAF_SIZE = 8;
// A ray along a shared edge must hit one of its two triangles.
const SEAM = 1e-7;

const a = newVec3();
const b = newVec3();
const c = newVec3();
const ab = newVec3();
const ac = newVec3();
const fromA = newVec3();
const face = newVec3();
const work = newVec3();
const candidate = newVec3();

/** Two-sided triangles in a bounding-box tree, which is built on first use. */
export class Triangles implements Geometry {
  readonly #vertices: Numbers;
  readonly #indices: Numbers;
  readonly #order: Uint32Array;
  #tree: Branch | null = null;

  constructor(vertices: Numbers, indices: Numbers) {
    this.#vertices = vertices;
    this.#indices = indices;
    this.#order = Uint32Array.from({ length: indices.length / 3 }, (_, i) => i);
  }

  ray(origin: ReadonlyVec3, direction: ReadonlyVec3, max: number, normal: Vec3): number {
    const distance = this.#ray(this.root(), origin, direction, max, normal);
    return distance < max ? distance : Infinity;
  }

  nearest(point: ReadonlyVec3, max: number, out: Vec3): number {
    const distance = this.#nearest(this.root(), point, max, out);
    return distance < max ? distance : Infinity;
  }

  /** For a convex hull: how far the point lies outside the farthest face. Negative inside. */
  outside(point: ReadonlyVec3): number {
    let farthest = -Infinity;
    for (let i = 0; i < this.#order.length; i++) {
      this.#load(i);
      vec3.normalize(face, vec3.cross(face, ab, ac));
      if (vec3.squaredLength(face) > 0) farthest = Math.max(farthest, vec3.dot(face, vec3.subtract(work, point, a)));
    }
    return farthest;
  }

  root(): Branch {
    this.#tree ??= this.#build(0, this.#order.length, 0);
    return this.#tree;
  }

  /** Reads the corners of the triangle in a slot. */
  read(slot: number, first: Vec3, second: Vec3, third: Vec3): void {
    const index = (this.#order[slot] as number) * 3;
    this.#corner(first, index);
    this.#corner(second, index + 1);
    this.#corner(third, index + 2);
  }

  #load(slot: number): void {
    this.read(slot, a, b, c);
    vec3.subtract(ab, b, a);
    vec3.subtract(ac, c, a);
  }

  #corner(out: Vec3, index: number): void {
    const at = (this.#indices[index] as number) * 3;
    vec3.set(out, this.#vertices[at] as number, this.#vertices[at + 1] as number, this.#vertices[at + 2] as number);
  }

  #build(start: number, end: number, depth: number): Branch {
    const min: Vec3 = [Infinity, Infinity, Infinity];
    const max: Vec3 = [-Infinity, -Infinity, -Infinity];
    const sum = newVec3();
    const squares = newVec3();
    for (let i = start; i < end; i++) {
      this.#load(i);
      for (const axis of AXES) {
        min[axis] = Math.min(min[axis], a[axis], b[axis], c[axis]);
        max[axis] = Math.max(max[axis], a[axis], b[axis], c[axis]);
        const centre = a[axis] + b[axis] + c[axis];
        sum[axis] += centre;
        squares[axis] += centre * centre;
      }
    }
    const branch: Branch = { min, max, start, end, low: null, high: null };
    const count = end - start;
    if (count <= LEAF_SIZE || depth > 40) return branch;
    const spread = (axis: 0 | 1 | 2): number => squares[axis] - sum[axis] ** 2 / count;
    const axis = AXES.reduce((best, next) => (spread(next) > spread(best) ? next : best));
    let split = start;
    for (let i = start; i < end; i++) {
      this.#load(i);
      if (a[axis] + b[axis] + c[axis] >= sum[axis] / count) continue;
      const triangle = this.#order[i] as number;
      this.#order[i] = this.#order[split] as number;
      this.#order[split++] = triangle;
    }
    if (split === start || split === end) return branch;
    branch.low = this.#build(start, split, depth + 1);
    branch.high = this.#build(split, end, depth + 1);
    return branch;
  }

  #ray(branch: Branch, origin: ReadonlyVec3, direction: ReadonlyVec3, max: number, normal: Vec3): number {
    if (!rayMeetsBranch(branch, origin, direction, max, SEAM)) return max;
    if (branch.low && branch.high) {
      return this.#ray(branch.high, origin, direction, this.#ray(branch.low, origin, direction, max, normal), normal);
    }
    let best = max;
    for (let i = branch.start; i < branch.end; i++) {
      this.#load(i);
      const facing = vec3.dot(vec3.cross(face, ab, ac), direction);
      const distance = -vec3.dot(face, vec3.subtract(fromA, origin, a)) / facing;
      if (!(distance >= 0 && distance < best)) continue;
      if (!withinTriangle(vec3.scaleAndAdd(fromA, fromA, direction, distance) as Vec3)) continue;
      best = distance;
      vec3.normalize(normal, vec3.scale(face, face, -facing));
    }
    return best;
  }

  #nearest(branch: Branch, point: ReadonlyVec3, max: number, out: Vec3): number {
    for (const axis of AXES) work[axis] = clamp(point[axis], branch.min[axis], branch.max[axis]);
    if (vec3.distance(work, point) >= max) return max;
    if (branch.low && branch.high) {
      return this.#nearest(branch.high, point, this.#nearest(branch.low, point, max, out), out);
    }
    let best = max;
    for (let i = branch.start; i < branch.end; i++) {
      this.#load(i);
      vec3.cross(face, ab, ac);
      vec3.subtract(fromA, point, a);
      if (withinTriangle(fromA)) {
        vec3.scaleAndAdd(candidate, point, face, -vec3.dot(fromA, face) / vec3.squaredLength(face));
        best = keepNearer(point, best, out);
      } else {
        best = nearestOnEdge(a, b, point, nearestOnEdge(b, c, point, nearestOnEdge(c, a, point, best, out), out), out);
      }
    }
    return best;
  }
}

/** A closed convex shape, which unlike loose triangles has an inside. */
export function hullGeometry(triangles: Triangles): Geometry {
  return {
    ray: (origin, direction, max, normal) =>
      triangles.outside(origin) < 0 ? startsInside(direction, normal) : triangles.ray(origin, direction, max, normal),
    nearest: (point, max, out) =>
      triangles.outside(point) < 0 ? -triangles.nearest(point, Infinity, out) : triangles.nearest(point, max, out),
  };
}

export function rayMeetsBranch(
  branch: Branch,
  origin: ReadonlyVec3,
  direction: ReadonlyVec3,
  max: number,
  margin: number,
): boolean {
  let enter = 0;
  let exit = max;
  for (const axis of AXES) {
    const low = (branch.min[axis] - margin - origin[axis]) / direction[axis];
    const high = (branch.max[axis] + margin - origin[axis]) / direction[axis];
    enter = Math.max(enter, Math.min(low, high));
    exit = Math.min(exit, Math.max(low, high));
  }
  return !(enter > exit);
}

/** Whether an offset from the loaded triangle's first corner projects into it. Needs `face`. */
function withinTriangle(offset: ReadonlyVec3): boolean {
  const area = vec3.squaredLength(face);
  const u = vec3.dot(vec3.cross(work, offset, ac), face) / area;
  const v = vec3.dot(vec3.cross(work, ab, offset), face) / area;
  return u >= -SEAM && v >= -SEAM && u + v <= 1 + SEAM;
}

function nearestOnEdge(from: ReadonlyVec3, to: ReadonlyVec3, point: ReadonlyVec3, best: number, out: Vec3): number {
  vec3.subtract(work, to, from);
  const along = vec3.dot(vec3.subtract(candidate, point, from), work) / (vec3.squaredLength(work) || 1);
  vec3.scaleAndAdd(candidate, from, work, clamp(along, 0, 1));
  return keepNearer(point, best, out);
}

function keepNearer(point: ReadonlyVec3, best: number, out: Vec3): number {
  const distance = vec3.distance(candidate, point);
  if (distance >= best) return best;
  vec3.copy(out, candidate);
  return distance;
}
