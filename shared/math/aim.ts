import * as vec3 from 'gl-matrix/esm/vec3.js';
import { directionToLocal, type MutablePose, type Pose, pointToLocal, pointToRoom, type Ray } from './pose.ts';
import * as quat from './quat.ts';
import { FORWARD, newQuat, newVec3 } from './vectors.ts';

// An aim is kept and sent as its offset: a pose in its hand's frame, which points along its own -Z. A controller's
// never changes, and whatever carries or turns a hand takes the aim along.

/** How far from the source or the eyes an aim ray may start. */
export const MAX_AIM_OFFSET = 0.3;

const local = newVec3();

export function aimToOffset(out: MutablePose, hand: Pose, { origin, direction }: Ray): MutablePose {
  pointToLocal(out.position, hand, origin);
  directionToLocal(local, hand, direction);
  // The shortest turn from -Z. Straight backwards has none, so the sliver picks one.
  quat.normalize(out.rotation, [local[1] + 1e-9, -local[0], 0, 1 - local[2]]);
  return out;
}

export function offsetToAim(hand: Pose, { position, rotation }: Pose): Ray {
  const turn = quat.multiply(newQuat(), hand.rotation, rotation);
  const direction = newVec3();
  vec3.transformQuat(direction, FORWARD, quat.normalize(turn, turn));
  return { origin: pointToRoom(newVec3(), hand, position), direction };
}

/** A view of a pose. Its `aim` is not enumerable, so that it can still be spread into a place or kept in data. */
export function withAim({ position, rotation }: Pose, get: () => Ray): Pose & { readonly aim: Ray } {
  return Object.defineProperty({ position, rotation }, 'aim', { get }) as never;
}
