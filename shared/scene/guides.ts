import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type MutablePose, newPose, pointToRoom, poseToRoom } from '../math/pose.ts';
import * as quat from '../math/quat.ts';
import { clamp, rotationFromTurn } from '../math/vectors.ts';
import type { Guide } from '../world/compiled.ts';

const shift = newPose();

/** Moves a resting pose along its guide. */
export function applyTravel(pose: MutablePose, guide: Guide, travel: number, scale: number): void {
  if (guide.turns) {
    rotationFromTurn(shift.rotation, guide.axis, travel);
    vec3.subtract(shift.position, guide.pivot, vec3.transformQuat(shift.position, guide.pivot, shift.rotation));
    poseToRoom(pose, pose, shift, scale);
    quat.normalize(pose.rotation, pose.rotation);
  } else {
    pointToRoom(pose.position, pose, guide.axis, travel);
  }
}

/** A guide with no range stops here, where its travel still fits the wire. */
const MAX_TRAVEL = 100_000;

export function limitTravel({ range }: Pick<Guide, 'range'>, travel: number): number {
  return clamp(travel, range?.[0] ?? -MAX_TRAVEL, range?.[1] ?? MAX_TRAVEL);
}
