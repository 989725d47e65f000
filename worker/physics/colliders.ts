import type { ColliderDesc } from '@dimforge/rapier3d-simd-compat';
import type { Collider } from '../../shared/math/collider.ts';
import { newPose, type Pose, poseToRoom } from '../../shared/math/pose.ts';
import { newQuat, newVec3 } from '../../shared/math/vectors.ts';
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

/** A shape as Rapier colliders, one for each piece. Meshes are left out, since they are given in patches. */
export function describeColliders(rapier: Rapier, shape: Shape, scale: number, at: Pose = newPose()): ColliderDesc[] {
  if (shape.type === 'mesh') return [];
  if (shape.type === 'compound') {
    return shape.parts.flatMap((part) => {
      const pose = newPose();
      poseToRoom(pose, at, { position: newVec3(part.position), rotation: newQuat(part.rotation) }, scale);
      return describeColliders(rapier, part.shape, scale, pose);
    });
  }
  return [
    describePiece(rapier, shape, scale)
      .setTranslation(...at.position)
      .setRotation(toRotation(at.rotation)),
  ];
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
