import type * as Module from '@dimforge/rapier3d-simd-compat';
import type { Quat, ReadonlyQuat, ReadonlyVec3, Vec3 } from '../../shared/math/vectors.ts';

/** The loaded engine. Each host loads it in the way that its runtime allows. */
export type Rapier = Pick<
  typeof Module,
  | 'World'
  | 'RigidBodyType'
  | 'RigidBodyDesc'
  | 'ColliderDesc'
  | 'JointData'
  | 'EventQueue'
  | 'ActiveEvents'
  | 'TriMeshFlags'
>;

export function toVector(from: ReadonlyVec3): Module.Vector {
  return { x: from[0], y: from[1], z: from[2] };
}

export function toRotation(from: ReadonlyQuat): Module.Rotation {
  return { x: from[0], y: from[1], z: from[2], w: from[3] };
}

export function readVector(out: Vec3, from: Module.Vector): Vec3 {
  out[0] = from.x;
  out[1] = from.y;
  out[2] = from.z;
  return out;
}

export function readRotation(out: Quat, from: Module.Rotation): Quat {
  out[0] = from.x;
  out[1] = from.y;
  out[2] = from.z;
  out[3] = from.w;
  return out;
}
