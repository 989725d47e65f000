import type { Numbers } from '../math/vectors.ts';

/** The form of an object, round its own origin. Capsules and cylinders stand along Y. */
export type Shape =
  | { readonly type: 'box'; readonly width: number; readonly height: number; readonly depth: number }
  | { readonly type: 'sphere'; readonly radius: number }
  | { readonly type: 'capsule' | 'cylinder'; readonly radius: number; readonly height: number }
  | { readonly type: 'hull' | 'mesh'; readonly vertices: Numbers; readonly indices: Numbers }
  | { readonly type: 'compound'; readonly parts: readonly ShapePart[] };

/** One piece of a compound. */
export interface ShapePart {
  readonly shape: Shape;
  readonly position?: Numbers;
  readonly rotation?: Numbers;
  /** The tags or kind names of what this part does not collide with, besides those that its kind `ignores`. */
  readonly ignores?: readonly string[];
}

/** A box, by its full sizes along X, Y and Z. */
export function box(width: number, height: number, depth: number): Shape {
  return { type: 'box', width, height, depth };
}

/** A sphere. */
export function sphere(radius: number): Shape {
  return { type: 'sphere', radius };
}

/** A capsule along Y. `height` is from tip to tip. */
export function capsule(radius: number, height: number): Shape {
  return { type: 'capsule', radius, height };
}

/** A cylinder along Y, by its full height. */
export function cylinder(radius: number, height: number): Shape {
  return { type: 'cylinder', radius, height };
}

/** Several shapes that move as one. */
export function compound(parts: readonly ShapePart[]): Shape {
  return { type: 'compound', parts };
}

/** Triangles, for scenery: three numbers a vertex and three indices a triangle. Both faces are solid. */
export function mesh(vertices: Numbers, indices: Numbers): Shape {
  return { type: 'mesh', vertices, indices };
}
