import type { Pose } from './pose.ts';
import type { Quat, ReadonlyQuat } from './vectors.ts';

// A heading is a turn about +Y, to the left from -Z, in radians from -π to π.

const TURN = 2 * Math.PI;
export const HEADING_BITS = 10;
const STEPS = 1 << HEADING_BITS;

export function wrapAngle(angle: number): number {
  return angle - TURN * Math.round(angle / TURN);
}

export function headingOf(rotation: ReadonlyQuat): number {
  return wrapAngle(2 * Math.atan2(rotation[1], rotation[3]));
}

export function headingToRotation(out: Quat, heading: number): Quat {
  out[0] = out[2] = 0;
  out[1] = Math.sin(heading / 2);
  out[3] = Math.cos(heading / 2);
  return out;
}

export function packHeading(heading: number, frame: Pose | null = null): number {
  return Math.round(((heading - headingOfFrame(frame)) / TURN) * STEPS) & (STEPS - 1);
}

export function unpackHeading(packed: number, frame: Pose | null = null): number {
  return wrapAngle((packed / STEPS) * TURN + headingOfFrame(frame));
}

/** Null is the room's own frame. */
export function headingOfFrame(frame: Pose | null): number {
  return frame ? headingOf(frame.rotation) : 0;
}
