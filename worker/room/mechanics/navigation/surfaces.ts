import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Collider } from '../../../../shared/math/collider.ts';
import { newPlacement, type Pose, pointToLocal, pointToRoom, poseToRoom } from '../../../../shared/math/pose.ts';
import { AXES } from '../../../../shared/math/primitives.ts';
import type { Branch, Triangles } from '../../../../shared/math/triangles.ts';
import { clamp, newVec3, type ReadonlyVec3, type Vec3 } from '../../../../shared/math/vectors.ts';

/** A shape in its place. */
export interface Placed extends Pose {
  readonly scale: number;
  readonly collider: Collider;
}

export interface Bounds {
  readonly min: Vec3;
  readonly max: Vec3;
}

/** A shape with no hollows, as triangles. */
interface Convex {
  readonly corners: readonly ReadonlyVec3[];
  readonly indices: ArrayLike<number>;
}

/** How far the flat faces that stand for a round shape may be from it. */
const ROUNDNESS = 0.02;
const BOX_FACES = [0, 1, 3, 2, 4, 5, 7, 6, 0, 1, 5, 4, 2, 3, 7, 6, 0, 2, 6, 4, 1, 3, 7, 5];

const convexes = new WeakMap<Collider, Convex>();
const ownBounds = new WeakMap<Collider, Bounds>();

/** The shapes that a compound is made of, or else the shape itself. */
export function leavesOf(whole: Placed): Placed[] {
  return (
    whole.collider.parts?.flatMap((part) => {
      const placed = { ...newPlacement(whole), collider: part.collider };
      poseToRoom(placed, whole, part, whole.scale);
      return leavesOf(placed);
    }) ?? [whole]
  );
}

export function boundsOf(placed: Placed): Bounds {
  const { collider } = placed;
  let own = ownBounds.get(collider);
  if (!own) {
    if (collider.parts)
      own = around(collider.parts.flatMap((part) => cornersOf(boundsOf({ ...part, scale: 1 }))).concat([newVec3()]));
    else
      own =
        collider.shape.type === 'mesh' ? (collider.geometry as Triangles).root() : around(convexOf(collider).corners);
    ownBounds.set(collider, own);
  }
  return around(cornersOf(own).map((corner) => pointToRoom(corner, placed, corner, placed.scale)));
}

export function overlap(a: Bounds, b: Bounds): boolean {
  return AXES.every((axis) => a.min[axis] <= b.max[axis] && b.min[axis] <= a.max[axis]);
}

/** The leaves of a mesh's tree that may reach into a box. */
export function branchesIn(mesh: Placed, box: Bounds): Branch[] {
  const local = around(cornersOf(box).map((corner) => pointToLocal(corner, mesh, corner, mesh.scale)));
  const found: Branch[] = [];
  function visit(branch: Branch): void {
    if (!overlap(branch, local)) return;
    if (!branch.low || !branch.high) return void found.push(branch);
    visit(branch.low);
    visit(branch.high);
  }
  visit((mesh.collider.geometry as Triangles).root());
  return found;
}

/** For any shape but a mesh or a compound. */
export function convexOf(collider: Collider): Convex {
  if (!convexes.has(collider)) convexes.set(collider, triangulate(collider));
  return convexes.get(collider) as Convex;
}

function triangulate({ shape }: Collider): Convex {
  if (shape.type === 'box') {
    const max: Vec3 = [shape.width / 2, shape.height / 2, shape.depth / 2];
    return { corners: cornersOf({ min: vec3.negate(newVec3(), max) as Vec3, max }), indices: split(BOX_FACES) };
  }
  if ('vertices' in shape) {
    const { vertices, indices } = shape;
    const corner = (_: unknown, i: number): Vec3 => [vertices[3 * i]!, vertices[3 * i + 1]!, vertices[3 * i + 2]!];
    return { corners: Array.from({ length: vertices.length / 3 }, corner), indices };
  }
  const { radius, height = 2 * radius } = shape as { radius: number; height?: number };
  const quarter = clamp(Math.ceil(Math.PI / 4 / Math.sqrt((2 * ROUNDNESS) / radius)), 2, 16);
  // The outline of the upper half, from its rim to its top, as distances from the axis and heights.
  const upper: [number, number][] = Array.from({ length: shape.type === 'cylinder' ? 2 : quarter + 1 }, (_, i) => {
    if (shape.type === 'cylinder') return [radius * (1 - i), height / 2];
    const angle = (Math.PI * i) / (2 * quarter);
    return [radius * Math.cos(angle), height / 2 - radius + radius * Math.sin(angle)];
  });
  return lathe([...upper.map(([out, y]): [number, number] => [out, -y]).reverse(), ...upper], 4 * quarter);
}

function lathe(outline: readonly [number, number][], sides: number): Convex {
  const corners: Vec3[] = [];
  const faces: number[] = [];
  for (const [ring, [out, y]] of outline.entries()) {
    for (let side = 0; side < sides; side++) {
      const angle = (2 * Math.PI * side) / sides;
      corners.push([out * Math.cos(angle), y, out * Math.sin(angle)]);
      const [here, next] = [ring * sides + side, ring * sides + ((side + 1) % sides)];
      if (ring > 0) faces.push(here, next, next - sides, here - sides);
    }
  }
  return { corners, indices: split(faces) };
}

/** Makes two triangles of every four corners. */
function split(faces: readonly number[]): number[] {
  return faces.flatMap((first, i) =>
    i % 4 ? [] : [first, faces[i + 1]!, faces[i + 2]!, first, faces[i + 2]!, faces[i + 3]!],
  );
}

function cornersOf({ min, max }: Bounds): Vec3[] {
  return [0, 1, 2, 3, 4, 5, 6, 7].map((i) => [(i & 1 ? max : min)[0], (i & 2 ? max : min)[1], (i & 4 ? max : min)[2]]);
}

function around(points: readonly ReadonlyVec3[]): Bounds {
  const bounds: Bounds = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
  for (const point of points) {
    vec3.min(bounds.min, bounds.min, point);
    vec3.max(bounds.max, bounds.max, point);
  }
  return bounds;
}
