import type { MutablePose } from '../../../shared/math/pose.ts';
import { newPose, poseToLocal } from '../../../shared/math/pose.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { RoomState } from '../state/room-state.ts';

/** Call after a tick, with each rider's carrier before and after it. Clients draw a rider from where they draw its carrier. */
export function updateRides(
  { changes }: RoomState,
  before: ReadonlyMap<LiveObject, LiveObject>,
  now: ReadonlyMap<LiveObject, LiveObject>,
): void {
  for (const rider of before.keys()) {
    if (now.has(rider)) continue;
    rider.ride = null;
    if (!rider.destroyed) changes.object(rider, 'ride');
  }
  for (const [rider, carrier] of now) {
    if (rider.ride?.carrier !== carrier.index) {
      rider.ride = { carrier: carrier.index, offset: newPose() };
      changes.object(rider, 'ride');
    }
    poseToLocal(rider.ride.offset as MutablePose, carrier, rider);
  }
}
