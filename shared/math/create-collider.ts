import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Shape } from '../world/shapes.ts';
import { matchesTags, type Tagged } from '../world/tags.ts';
import { type Collider, colliderOf, NO_SHAPE } from './collider.ts';
import { cylinderGeometry } from './cylinder.ts';
import { directionToLocal, type Pose, pointToLocal, pointToRoom } from './pose.ts';
import { capsuleGeometry } from './primitives.ts';
import { hullGeometry, Triangles } from './triangles.ts';
import { type Numbers, newQuat, newVec3, ORIGIN, type Vec3 } from './vectors.ts';

export function createCollider(shape: Shape): Collider {
  const plain = { shape, core: ORIGIN, triangles: 0 };
  switch (shape.type) {
    case 'box':
    case 'sphere':
      return colliderOf(shape);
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

type Compound = Shape & { type: 'compound' };

function withoutIgnoring(shape: Compound, parts: NonNullable<Collider['parts']>, kind: Tagged): Collider {
  const stays = (_: unknown, index: number): boolean => !matchesTags(kind, shape.parts[index]?.ignores ?? []);
  const left = parts
    .filter(stays)
    .map((part) => ({ ...part, collider: part.collider.against?.(kind) ?? part.collider }));
  return left.length > 0 ? compoundCollider({ ...shape, parts: shape.parts.filter(stays) }, left) : NO_SHAPE;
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

function compoundCollider(shape: Compound, parts: readonly (Pose & { collider: Collider })[]): Collider {
  // Each compound has its own, because compounds nest.
  const local = newVec3();
  const along = newVec3();
  const found = newVec3();
  const thickest = parts.reduce((best, part) => (part.collider.coreRadius > best.collider.coreRadius ? part : best));
  const filtered = new WeakMap<Tagged, Collider>();
  return {
    shape,
    parts,
    against(kind): Collider {
      if (!filtered.has(kind)) filtered.set(kind, withoutIgnoring(shape, parts, kind));
      return filtered.get(kind) as Collider;
    },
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
