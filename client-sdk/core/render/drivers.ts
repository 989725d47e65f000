import { newSample } from '../../../shared/math/history.ts';
import { copyPlacement, poseToRoom } from '../../../shared/math/pose.ts';
import { hasParent, mountPose } from '../../../shared/scene/mounts.ts';
import type { Mount } from '../../../shared/scene/state.ts';
import { isHeld } from '../../../shared/scene/state.ts';
import type { PoseDriver } from '../mechanic.ts';
import type { ClientState, Forecast, Ride } from '../state.ts';
import { findPlayer } from '../state.ts';

/** The mount's place among `coreDrivers`. */
export const MOUNT_DRIVER = 2;

const sample = newSample();

export function coreDrivers(client: ClientState): PoseDriver[] {
  const { scene, playout } = client;

  const ride: PoseDriver<Ride> = {
    causeOf: (object) => object.riding,
    place(out, _object, { carrier, history }): void {
      const under = scene.get(carrier);
      if (under) poseToRoom(out, under, history.read(sample, playout));
    },
  };

  const forecast: PoseDriver<Forecast> = {
    causeOf(object, attachment): Forecast | null {
      object.forecast?.advance(scene, client.nowMs);
      const attached = isHeld(attachment) || (attachment.mount && !object.kind.guide);
      if (attached || object.forecast?.isCaughtUpBy(playout.timeMs)) object.forecast = null;
      return object.forecast;
    },
    place(out, _object, { pose, travel }): void {
      copyPlacement(out, pose);
      out.travel = travel;
    },
  };

  const mounted: PoseDriver<Mount> = {
    causeOf: (_object, { mount }) => (hasParent(mount) ? mount : null),
    place(out, object, mount): void {
      // A guide is applied to its mount last of all, once its travel is known.
      if (object.kind.guide) return;
      const wearer = findPlayer(client, mount.player)?.view;
      if (wearer || scene.get(mount.object)) mountPose(out, scene, mount, wearer);
      // Its parent has gone, and news of where it went is still being held back.
      else copyPlacement(out, object);
    },
  };

  return [ride, forecast, mounted];
}
