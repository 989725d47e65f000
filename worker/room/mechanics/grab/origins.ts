import { newPose, type Pose } from '../../../../shared/math/pose.ts';
import { hasParent } from '../../../../shared/scene/mounts.ts';
import type { Mount } from '../../../../shared/scene/state.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { GrabParts } from './parts.ts';

/** Where an object was when a hand took it. */
export interface Origin {
  readonly pose: Pose;
  readonly mount: Mount | null;
}

export function originOf(object: LiveObject): Origin {
  return { pose: newPose(object), mount: object.mount };
}

/** False if the object came from a socket that is now full, or from a parent that is gone. */
export function isVacant(room: GrabParts, object: LiveObject, { mount }: Origin): boolean {
  return !hasParent(mount) || room.mounts.isOpen(object, mount);
}

/** The caller has ended any grip. */
export function putBack(room: GrabParts, object: LiveObject, { pose, mount }: Origin): void {
  room.motion.put(object, pose);
  if (room.mounts.isOpen(object, mount)) room.mounts.attach(object, mount);
}
