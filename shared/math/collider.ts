import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Shape } from '../world/shapes.ts';
import type { Tagged } from '../world/tags.ts';
import { directionToLocal, type Pose, pointToLocal, pointToRoom } from './pose.ts';
import { boxGeometry, capsuleGeometry, type Geometry } from './primitives.ts';
import { newVec3, ORIGIN, type ReadonlyVec3, type Vec3 } from './vectors.ts';

/** A shape made ready for queries. */
export interface Collider {
  readonly shape: Shape;
  readonly geometry: Geometry;
  /** Of a sphere round the origin that holds all of it. */
  readonly radius: number;
  /** The centre of a sphere that lies inside it. A ring's origin does not. */
  readonly core: ReadonlyVec3;
  readonly coreRadius: number;
  readonly triangles: number;
  /** Of a compound. */
  readonly parts?: readonly (Pose & { readonly collider: Collider })[];
  /** A compound without the parts that ignore a kind. */
  against?(kind: Tagged): Collider;
}

/** For a box or a sphere, which every page can do. `createCollider` takes any shape. */
export function colliderOf(shape: Shape): Collider {
  const plain = { shape, core: ORIGIN, triangles: 0 };
  if (shape.type === 'box') {
    const half: Vec3 = [shape.width / 2, shape.height / 2, shape.depth / 2];
    return { ...plain, geometry: boxGeometry(half), radius: vec3.length(half), coreRadius: Math.min(...half) };
  }
  const { radius } = shape as Shape & { type: 'sphere' };
  return { ...plain, geometry: capsuleGeometry(radius, 0), radius, coreRadius: radius };
}

type Placed = Pose & { readonly scale: number };
const localPoint = newVec3();
const localDirection = newVec3();
const localResult = newVec3();

/** `Geometry.ray` in room space. A miss is Infinity and leaves `normal` alone. */
export function rayToCollider(
  collider: Collider,
  at: Placed,
  origin: ReadonlyVec3,
  direction: ReadonlyVec3,
  max: number,
  normal: Vec3,
): number {
  const x = at.position[0] - origin[0];
  const y = at.position[1] - origin[1];
  const z = at.position[2] - origin[2];
  const along = Math.min(max, Math.max(0, x * direction[0] + y * direction[1] + z * direction[2]));
  const gap = (x - direction[0] * along) ** 2 + (y - direction[1] * along) ** 2 + (z - direction[2] * along) ** 2;
  if (gap > (collider.radius * at.scale) ** 2) return Infinity;
  pointToLocal(localPoint, at, origin, at.scale);
  directionToLocal(localDirection, at, direction);
  const distance = collider.geometry.ray(localPoint, localDirection, max / at.scale, localResult) * at.scale;
  if (!(distance < max)) return Infinity;
  vec3.transformQuat(normal, localResult, at.rotation);
  return distance;
}

/** `Geometry.nearest` in room space. From `max` on it is Infinity and leaves `out` alone. */
export function nearestOnCollider(collider: Collider, at: Placed, point: ReadonlyVec3, max: number, out: Vec3): number {
  if (vec3.squaredDistance(point, at.position) > (collider.radius * at.scale + Math.max(max, 0)) ** 2) return Infinity;
  pointToLocal(localPoint, at, point, at.scale);
  const distance = collider.geometry.nearest(localPoint, max / at.scale, localResult) * at.scale;
  if (!(distance < max)) return Infinity;
  pointToRoom(out, at, localResult, at.scale);
  return distance;
}

/** Nothing meets it. */
export const NO_SHAPE: Collider = {
  shape: { type: 'compound', parts: [] },
  geometry: { ray: () => Infinity, nearest: () => Infinity },
  radius: 0,
  core: ORIGIN,
  coreRadius: 0,
  triangles: 0,
  parts: [],
};
