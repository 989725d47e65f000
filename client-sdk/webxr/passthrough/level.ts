import { headingOf, headingToRotation } from '../../../shared/math/heading.ts';
import { newPose, type Pose, poseToLocal, poseToRoom, ROOM_FRAME } from '../../../shared/math/pose.ts';
import { type Numbers, newQuat, newVec3 } from '../../../shared/math/vectors.ts';
import type { RigMatrix } from '../rig.ts';

// Every pose here is level. A headset knows which way is down far better than an anchor or a hand does.

export function levelPose(position: Numbers, heading: number): Pose {
  return { position: newVec3(position), rotation: headingToRotation(newQuat(), heading) };
}

export function fromTransform({ position, orientation }: XRRigidTransform): Pose {
  return levelPose([position.x, position.y, position.z], headingOf([0, orientation.y, 0, orientation.w]));
}

/** `local`, which is measured from `frame`, as it is measured from outside. */
export function compose(frame: Pose, local: Pose): Pose {
  const pose = newPose();
  poseToRoom(pose, frame, local);
  return levelPose(pose.position, headingOf(pose.rotation));
}

export function invert(frame: Pose): Pose {
  const pose = newPose();
  poseToLocal(pose, frame, ROOM_FRAME);
  return pose;
}

/** The frame that puts `local` at `outside`. */
export function frameFor(local: Pose, outside: Pose): Pose {
  return compose(outside, invert(local));
}

export function isNear(a: Pose, b: Pose, tolerance: number): boolean {
  const isClose = (one: readonly number[], other: readonly number[]): boolean =>
    one.every((value, i) => Math.abs(value - (other[i] as number)) <= tolerance);
  return isClose(a.position, b.position) && isClose(a.rotation, b.rotation);
}

export function readRig(rig: RigMatrix): Pose {
  return levelPose(Array.from(rig).slice(12), Math.atan2(rig[8] as number, rig[10] as number));
}

export function writeRig(rig: RigMatrix, { position, rotation }: Pose): void {
  const heading = headingOf(rotation);
  const [sine, cosine] = [Math.sin(heading), Math.cos(heading)];
  Object.assign(rig, [cosine, 0, -sine, 0, 0, 1, 0, 0, sine, 0, cosine, 0, ...position, 1]);
}
