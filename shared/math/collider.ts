import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Shape } from '../world/shapes.ts';
import { directionToLocal, type Pose, pointToLocal, pointToRoom } from './pose.ts';
import { boxGeometry, capsuleGeometry, cylinderGeometry, type Geometry } from './primitives.ts';
import { hullGeometry, Triangles } from './triangles.ts';
import { type Numbers, newQuat, newVec3, ORIGIN, type ReadonlyVec3, type Vec3 } from './vectors.ts';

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
}

export function createCollider(shape: Shape): Collider {
  const plain = { shape, core: ORIGIN, triangles: 0 };
  switch (shape.type) {
    case 'box': {
      const half: Vec3 = [shape.width / 2, shape.height / 2, shape.depth / 2];
      return { ...plain, geometry: boxGeometry(half), radius: vec3.length(half), coreRadius: Math.min(...half) };
    }
    case 'sphere':
      return { ...plain, geometry: capsuleGeometry(shape.radius, 0), radius: shape.radius, coreRadius: shape.radius };
    case 'capsule': {
      const geometry = capsuleGeometry(shape.radius, shape.height / 2 - shape.radius);
      return { ...plain, geometry, radius: shape.height / 2, coreRadius: shape.radius };
    }
    case 'cylinder': {
      const { radius, height } = shape;
      const geometry = cylinderGeometry(radius, height / 2);
      return { ...plain, geometry, radius: Math.hypot(radius, height / 2), coreRadius: Math.min(radius, height / 2) };
    }
    case 'hull':
    case 'mesh': {
      const triangles = new Triangles(shape.vertices, shape.indices);
      const { radius, centre: core } = measure(shape.vertices);
      return shape.type === 'hull'
        ? { ...plain, geometry: hullGeometry(triangles), radius, core, coreRadius: -triangles.outside(core) }
        : { shape, geometry: triangles, radius, core, coreRadius: 0, triangles: shape.indices.length / 3 };
    }
    case 'compound':
      return compoundCollider(
        shape,
        shape.parts.map((part) => ({
          collider: createCollider(part.shape),
          position: newVec3(part.position),
          rotation: newQuat(part.rotation),
        })),
      );
  }
}

function measure(vertices: Numbers): { radius: number; centre: Vec3 } {
  const centre = newVec3();
  const vertex = newVec3();
  let radius = 0;
  for (let i = 0; i < vertices.length; i += 3) {
    vec3.set(vertex, vertices[i] as number, vertices[i + 1] as number, vertices[i + 2] as number);
    vec3.scaleAndAdd(centre, centre, vertex, 3 / vertices.length);
    radius = Math.max(radius, vec3.length(vertex));
  }
  return { radius, centre };
}

function compoundCollider(shape: Shape, parts: readonly (Pose & { collider: Collider })[]): Collider {
  // Each compound has its own, because compounds nest.
  const local = newVec3();
  const along = newVec3();
  const found = newVec3();
  const thickest = parts.reduce((best, part) => (part.collider.coreRadius > best.collider.coreRadius ? part : best));
  return {
    shape,
    parts,
    radius: parts.reduce((most, part) => Math.max(most, vec3.length(part.position) + part.collider.radius), 0),
    core: pointToRoom(newVec3(), thickest, thickest.collider.core),
    coreRadius: thickest.collider.coreRadius,
    triangles: parts.reduce((sum, part) => sum + part.collider.triangles, 0),
    geometry: {
      ray(origin, direction, max, normal): number {
        let best = Infinity;
        for (const part of parts) {
          pointToLocal(local, part, origin);
          const distance = part.collider.geometry.ray(local, directionToLocal(along, part, direction), max, found);
          if (distance >= best) continue;
          best = distance;
          vec3.transformQuat(normal, found, part.rotation);
        }
        return best;
      },
      nearest(point, max, out): number {
        let best = Infinity;
        for (const part of parts) {
          const distance = part.collider.geometry.nearest(pointToLocal(local, part, point), max, found);
          if (distance >= best) continue;
          best = distance;
          pointToRoom(out, part, found);
        }
        return best;
      },
    },
  };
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
