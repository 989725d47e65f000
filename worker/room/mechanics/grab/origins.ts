import { newPose, type Pose } from '../../../../shared/math/pose.ts';
import { hasParent } from '../../../../shared/scene/mounts.ts';
import type { Mount } from '../../../../shared/scene/state.ts';
import type { Room } from '../../core.ts';
import { announcePose, moveObject } from '../../motion/move.ts';
import { attach, canMount } from '../../objects/mounting.ts';
import type { LiveObject } from '../../state/live-object.ts';

/** Where an object was when a hand took it. */
export interface Origin {
  readonly pose: Pose;
  readonly mount: Mount | null;
}

export function originOf(object: LiveObject): Origin {
  return { pose: newPose(object), mount: object.mount };
}

/** False if the object came from a socket that is now full, or from a parent that is gone. */
export function isVacant(room: Room, object: LiveObject, { mount }: Origin): boolean {
  return !hasParent(mount) || canMount(room, object, mount);
}

/** The caller has ended any grip. */
export function putBack(room: Room, object: LiveObject, { pose, mount }: Origin): void {
  moveObject(room, object, pose, true);
  announcePose(room, object, true);
  if (canMount(room, object, mount)) attach(room, object, mount);
}
