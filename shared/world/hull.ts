// @ts-expect-error The package's root does not load in Node, and its one build that does has no types.
import quickhull from 'quickhull3d/dist/quickhull3d.js';
import { isFiniteVector, type Numbers, newVec3 } from '../math/vectors.ts';
import type { Shape } from './shapes.ts';

/** The convex hull of four or more points that do not lie in one plane. */
export function hull(points: readonly Numbers[]): Shape {
  // Bad points give a hull with no faces, which `defineWorld` reports with its path.
  if (!Array.isArray(points) || points.length < 4 || !points.every((point) => isFiniteVector(point, 3))) {
    return { type: 'hull', vertices: [], indices: [] };
  }
  const corners = points.map((point) => newVec3(point));
  let faces: number[][] = [];
  try {
    faces = quickhull(corners);
  } catch {
    // Points on one line.
  }
  return { type: 'hull', vertices: corners.flat(), indices: faces.flat() };
}
