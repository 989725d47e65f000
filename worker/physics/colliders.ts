import type { ColliderDesc } from '@dimforge/rapier3d-simd-compat';
import type { Collider } from '../../shared/math/collider.ts';
import { newPose, type Pose, poseToRoom } from '../../shared/math/pose.ts';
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
export function convexPiecesOf(collider: Collider, scale: number): ReturnType<typeof piecesOf> {
  return piecesOf(collider, scale).filter((piece) => piece.collider.triangles === 0);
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
