import { quat, vec3 } from 'gl-matrix';
import type { Pose, Quat, ReadonlyVec3, Shape, Vec3 } from '../../../../shared/index.ts';
import { blendPoses, newPose, pointToLocal, pointToRoom } from '../../../../shared/math/pose.ts';
import { newQuat, newVec3, ORIGIN } from '../../../../shared/math/vectors.ts';
import type { Dice } from '../dice.ts';

// The checkers measure with these and not with the room's colliders, so that a fault there cannot hide itself.

export const AXES = [0, 1, 2] as const;
export const LEVEL: Quat = [0, 0, 0, 1];

/** A box in an object's own frame, wholly within its material. A sheet of triangles is one with no thickness. */
export interface Block {
  readonly centre: ReadonlyVec3;
  readonly half: ReadonlyVec3;
}

/** A shape, with what the checkers need to know of it. */
export interface Form {
  readonly shape: Shape;
  /** One for each part. */
  readonly blocks: readonly Block[];
  /** All of it is this near to its origin. */
  readonly radius: number;
  readonly text: string;
}

export const plus = (a: ReadonlyVec3, b: ReadonlyVec3, times = 1): Vec3 =>
  vec3.scaleAndAdd(newVec3(), a, b, times) as Vec3;
export const scaled = (a: ReadonlyVec3, times: number): Vec3 => plus(ORIGIN, a, times);
export const towards = (from: ReadonlyVec3, to: ReadonlyVec3): Vec3 =>
  vec3.normalize(newVec3(), plus(to, from, -1)) as Vec3;
export const toRoom = (frame: Pose, point: ReadonlyVec3): Vec3 => pointToRoom(newVec3(), frame, point);
export const toLocal = (frame: Pose, point: ReadonlyVec3): Vec3 => pointToLocal(newVec3(), frame, point);
export const turn = (axis: ReadonlyVec3, radians: number): Quat => quat.setAxisAngle(newQuat(), axis, radians) as Quat;
export const show = (values: readonly number[]): string => `[${values.map((value) => +value.toFixed(4)).join(', ')}]`;

export function between(from: Pose, to: Pose, share: number): Pose {
  const pose = newPose();
  blendPoses(pose, from, to, share);
  return pose;
}

export function anyDirection(dice: Dice, steepest = 1): Vec3 {
  const [y, angle] = [dice.between(-steepest, steepest), dice.between(0, 2 * Math.PI)];
  const level = Math.sqrt(1 - y * y);
  return [level * Math.cos(angle), y, level * Math.sin(angle)];
}

/** From a point in the block's frame to its surface. Negative inside. */
export function gapTo({ centre, half }: Block, point: ReadonlyVec3): number {
  const x = Math.abs(point[0] - centre[0]) - half[0];
  const y = Math.abs(point[1] - centre[1]) - half[1];
  const z = Math.abs(point[2] - centre[2]) - half[2];
  return Math.sqrt(Math.max(x, 0) ** 2 + Math.max(y, 0) ** 2 + Math.max(z, 0) ** 2) + Math.min(0, Math.max(x, y, z));
}
