import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type MutablePose, turnToFace } from '../../shared/math/pose.ts';
import * as quat from '../../shared/math/quat.ts';
import { newQuat, newVec3, type ReadonlyQuat, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';

/** From the reference space to the room: 16 numbers in column-major order, with no scale. */
export type RigMatrix = number[] | Float32Array | Float64Array;

const turn = newQuat();
const column = newVec3();

/** Moves the rig, and with it `head`, which is in room space. */
export function shiftRig(rig: RigMatrix, head: Vec3, by: ReadonlyVec3): void {
  for (let i = 0; i < 3; i++) rig[12 + i] = (rig[12 + i] as number) + (by[i] as number);
  vec3.add(head, head, by);
}

/** Turns the rig about the vertical through `head`, so that the player does not swing sideways. */
export function turnRig(rig: RigMatrix, head: ReadonlyVec3, angle: number): void {
  const sine = Math.sin(angle);
  const cosine = Math.cos(angle);
  for (let i = 0; i < 16; i += 4) {
    vec3.scale(column, head, i === 12 ? 1 : 0);
    const x = (rig[i] as number) - column[0];
    const z = (rig[i + 2] as number) - column[2];
    rig[i] = column[0] + x * cosine + z * sine;
    rig[i + 2] = column[2] - x * sine + z * cosine;
  }
}

/** Turns the rig about the head, so that the head faces the way of a level rotation. */
export function faceRig(rig: RigMatrix, head: MutablePose, facing: ReadonlyQuat): void {
  const [, y, , w] = turnToFace(head.rotation, facing);
  turnRig(rig, head.position, 2 * Math.atan2(y, w));
}

export function readTransform(out: MutablePose, transform: XRRigidTransform, rig: RigMatrix): void {
  const { position, orientation } = transform;
  quat.fromMatrix(turn, rig, 4);
  quat.multiply(out.rotation, turn, quat.set(out.rotation, orientation.x, orientation.y, orientation.z, orientation.w));
  vec3.transformMat4(out.position, vec3.set(out.position, position.x, position.y, position.z), rig as Float32Array);
}
