import type { ColliderDesc } from '@dimforge/rapier3d-simd-compat';
import { newPose, type Pose, poseToRoom } from '../../shared/math/pose.ts';
import { newQuat, newVec3 } from '../../shared/math/vectors.ts';
import type { Shape } from '../../shared/world/shapes.ts';
import { type Rapier, toRotation } from './rapier.ts';

/** A shape as Rapier colliders, one for each piece. */
export function describeColliders(rapier: Rapier, shape: Shape, scale: number, at: Pose = newPose()): ColliderDesc[] {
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
  const { ColliderDesc: Desc, TriMeshFlags } = rapier;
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
    case 'hull':
      return Desc.convexHull(Float32Array.from(shape.vertices, (value) => value * scale)) as ColliderDesc;
    case 'mesh':
      // Not FIX_INTERNAL_EDGES: it makes triangles one-sided, and levels are wound every which way.
      return Desc.trimesh(
        Float32Array.from(shape.vertices, (value) => value * scale),
        Uint32Array.from(shape.indices),
        TriMeshFlags.MERGE_DUPLICATE_VERTICES,
      );
  }
}
