import type { ColliderDesc } from '@dimforge/rapier3d-simd-compat';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Collider } from '../../shared/math/collider.ts';
import { directionToLocal, newPose, type Pose, poseToRoom } from '../../shared/math/pose.ts';
import { newVec3, type ReadonlyVec3 } from '../../shared/math/vectors.ts';
import type { Shape } from '../../shared/world/shapes.ts';
import { type Rapier, toRotation } from './rapier.ts';

/** The pieces that are not compounds, each with its pose in the whole. */
export function piecesOf(collider: Collider, scale: number, at: Pose = newPose()): (Pose & { collider: Collider })[] {
  if (!collider.parts) return [{ ...at, collider }];
  return collider.parts.flatMap((part) => {
    const pose = newPose();
    poseToRoom(pose, at, part, scale);
    return piecesOf(part.collider, scale, pose);
  });
}

/** The pieces that have a Rapier collider each, in the order of those. Meshes are given in patches instead. */
export function convexPiecesOf(collider: Collider, scale: number, at?: Pose): ReturnType<typeof piecesOf> {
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

export function describeColliders(rapier: Rapier, whole: Collider, scale: number): ColliderDesc[] {
  return convexPiecesOf(whole, scale).map(({ collider, position, rotation }) =>
    describePiece(rapier, collider.shape as Exclude<Shape, { type: 'compound' }>, scale)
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
