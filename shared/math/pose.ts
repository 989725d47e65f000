import * as vec3 from 'gl-matrix/esm/vec3.js';
import * as quat from './quat.ts';
import { newQuat, newVec3, type Quat, type ReadonlyQuat, type ReadonlyVec3, type Vec3, yawOf } from './vectors.ts';

/** Where something is and how it is turned. */
export interface Pose {
  readonly position: ReadonlyVec3;
  readonly rotation: ReadonlyQuat;
}

export interface MutablePose {
  readonly position: Vec3;
  readonly rotation: Quat;
}

/** A pose with a uniform scale. */
export interface Placement extends MutablePose {
  scale: number;
}

export interface Ray {
  readonly origin: ReadonlyVec3;
  /** Of length 1. */
  readonly direction: ReadonlyVec3;
}

/** The room's own frame. */
export const ROOM_FRAME: Pose = { position: [0, 0, 0], rotation: [0, 0, 0, 1] };

export function newPose(from?: Pose): MutablePose {
  return { position: newVec3(from?.position), rotation: newQuat(from?.rotation) };
}

export function newPlacement(from?: Readonly<Pose & { scale: number }>): Placement {
  return { position: newVec3(from?.position), rotation: newQuat(from?.rotation), scale: from?.scale ?? 1 };
}

export function copyPose(out: MutablePose, from: Pose): void {
  vec3.copy(out.position, from.position);
  quat.copy(out.rotation, from.rotation);
}

export function copyPlacement(out: Placement, from: Readonly<Placement>): void {
  copyPose(out, from);
  out.scale = from.scale;
}

export function blendPoses(out: MutablePose, from: Pose, to: Pose, t: number): void {
  vec3.lerp(out.position, from.position, to.position, t);
  quat.slerp(out.rotation, from.rotation, to.rotation, t);
  quat.normalize(out.rotation, out.rotation);
}

const inverse = newQuat();
const offset = newVec3();

export function pointToRoom(out: Vec3, frame: Pose, local: ReadonlyVec3, scale = 1): Vec3 {
  vec3.transformQuat(offset, local, frame.rotation);
  vec3.scaleAndAdd(out, frame.position, offset, scale);
  return out;
}

export function directionToLocal(out: Vec3, frame: Pose, direction: ReadonlyVec3): Vec3 {
  vec3.transformQuat(out, direction, quat.conjugate(inverse, frame.rotation));
  return out;
}

export function pointToLocal(out: Vec3, frame: Pose, point: ReadonlyVec3, scale = 1): Vec3 {
  vec3.subtract(out, point, frame.position);
  vec3.scale(out, directionToLocal(out, frame, out), 1 / scale);
  return out;
}

/** `out` may be either argument. */
export function poseToRoom(out: MutablePose, frame: Pose, local: Pose, scale = 1): void {
  pointToRoom(out.position, frame, local.position, scale);
  quat.multiply(out.rotation, frame.rotation, local.rotation);
}

/** `out` may be `pose`, but not `frame`. */
export function poseToLocal(out: MutablePose, frame: Pose, pose: Pose, scale = 1): void {
  pointToLocal(out.position, frame, pose.position, scale);
  quat.multiply(out.rotation, quat.conjugate(inverse, frame.rotation), pose.rotation);
}

export function rayToLocal(frame: Pose, { origin, direction }: Ray): Ray {
  return { origin: pointToLocal(newVec3(), frame, origin), direction: directionToLocal(newVec3(), frame, direction) };
}

/** A pose as it is measured from a frame, or with none from the room. */
export function inFrame(out: MutablePose, frame: Pose | null, pose: Pose): MutablePose {
  if (frame) poseToLocal(out, frame, pose);
  else copyPose(out, pose);
  return out;
}

/** Carries a pose along as its frame goes from one pose to another. */
export function carryPose(pose: MutablePose, from: Pose, to: Pose): void {
  poseToLocal(pose, from, pose);
  poseToRoom(pose, to, pose);
  quat.normalize(pose.rotation, pose.rotation);
}

/** The turn about +Y that makes a rotation face the way of a level one. */
export function turnToFace(rotation: ReadonlyQuat, level: ReadonlyQuat): Quat {
  const turn = yawOf(newQuat(), rotation);
  return quat.multiply(turn, level, quat.conjugate(turn, turn)) as Quat;
}

/** Carries a point along as its frame jumps from one place to another and turns. */
export function carryPoint(point: Vec3, from: ReadonlyVec3, to: ReadonlyVec3, turn: ReadonlyQuat): void {
  vec3.add(point, to, vec3.transformQuat(point, vec3.subtract(point, point, from), turn));
}
