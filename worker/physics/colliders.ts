import type { ColliderDesc } from '@dimforge/rapier3d-simd-compat';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Collider } from '../../shared/math/collider.ts';
import { directionToLocal, newPose, type Pose, poseToRoom } from '../../shared/math/pose.ts';
import { newVec3, type ReadonlyVec3 } from '../../shared/math/vectors.ts';
import type { Kind } from '../../shared/world/compiled.ts';
import type { Shape } from '../../shared/world/shapes.ts';
import type { Groups } from './groups.ts';
import { type Rapier, toRotation } from './rapier.ts';

/** A piece that is not a compound, with its pose in the whole and what the parts that it is in ignore. */
export interface PlacedPiece extends Pose {
  readonly collider: Collider;
  readonly ignores: readonly string[];
}

export function piecesOf(
  collider: Collider,
  scale: number,
  at: Pose = newPose(),
  ignores: readonly string[] = [],
): PlacedPiece[] {
  const { shape, parts } = collider;
  if (!parts) return [{ ...at, collider, ignores }];
  return parts.flatMap((part, index) => {
    const own = shape.type === 'compound' && shape.parts[index]?.ignores;
    const pose = newPose();
    poseToRoom(pose, at, part, scale);
    return piecesOf(part.collider, scale, pose, own ? [...ignores, ...own] : ignores);
  });
}

/** The pieces that have a Rapier collider each, in the order of those. Meshes are given in patches instead. */
export function convexPiecesOf(collider: Collider, scale: number, at?: Pose): PlacedPiece[] {
  return piecesOf(collider, scale, at).filter((piece) => piece.collider.triangles === 0);
}

/** How far a convex piece reaches along a direction, from the origin. */
export function extentOf(piece: Pose & { collider: Collider }, scale: number, direction: ReadonlyVec3): number {
  const shape = piece.collider.shape as Exclude<Shape, { type: 'compound' }>;
  return vec3.dot(piece.position, direction) + scale * reachOf(shape, directionToLocal(newVec3(), piece, direction));
}

function reachOf(shape: Exclude<Shape, { type: 'compound' }>, [x, y, z]: ReadonlyVec3): number {
  switch (shape.type) {
    case 'box':
      return (Math.abs(x) * shape.width + Math.abs(y) * shape.height + Math.abs(z) * shape.depth) / 2;
    case 'sphere':
      return shape.radius;
    case 'capsule':
      return Math.abs(y) * (shape.height / 2 - shape.radius) + shape.radius;
    case 'cylinder':
      return (Math.abs(y) * shape.height) / 2 + Math.hypot(x, z) * shape.radius;
    default: {
      const part = (at: number): number => shape.vertices[at] as number;
      let reach = -Infinity;
      for (let at = 0; at < shape.vertices.length; at += 3)
        reach = Math.max(reach, x * part(at) + y * part(at + 1) + z * part(at + 2));
      return reach;
    }
  }
}

interface Describable {
  readonly rapier: Rapier;
  readonly groups: Groups;
  readonly item: { readonly kind: Kind; readonly collider: Collider; readonly scale: number };
}

export function describeColliders({
  rapier,
  groups,
  item: { kind, collider: whole, scale },
}: Describable): ColliderDesc[] {
  return convexPiecesOf(whole, scale).map(({ collider, position, rotation, ignores }) =>
    describePiece(rapier, collider.shape as Exclude<Shape, { type: 'compound' }>, scale)
      .setCollisionGroups(groups.of(kind, ignores, 'convex'))
      .setTranslation(...position)
      .setRotation(toRotation(rotation)),
  );
}

function describePiece(rapier: Rapier, shape: Exclude<Shape, { type: 'compound' }>, scale: number): ColliderDesc {
  const { ColliderDesc: Desc } = rapier;
  const half = scale / 2;
  switch (shape.type) {
    case 'box':
      return Desc.cuboid(shape.width * half, shape.height * half, shape.depth * half);
    case 'sphere':
      return Desc.ball(shape.radius * scale);
    case 'capsule':
      return Desc.capsule(shape.height * half - shape.radius * scale, shape.radius * scale);
    case 'cylinder':
      return Desc.cylinder(shape.height * half, shape.radius * scale);
    default:
      return Desc.convexHull(Float32Array.from(shape.vertices, (value) => value * scale)) as ColliderDesc;
  }
}
