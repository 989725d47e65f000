import { inFrame, newPose, type Pose, poseToRoom, ROOM_FRAME } from '../../../../shared/math/pose.ts';
import { hasParent } from '../../../../shared/scene/mounts.ts';
import type { Mount } from '../../../../shared/scene/state.ts';
import { deckOf } from '../../motion/carriers.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { GrabParts } from './parts.ts';

/** Where an object was when a hand took it. */
export interface Origin {
  /** In the deck's frame, if it lay on one. */
  readonly pose: Pose;
  readonly deck: LiveObject | null;
  readonly mount: Mount | null;
}

export function originOf(room: GrabParts, object: LiveObject): Origin {
  const deck = deckOf(room, object);
  return { pose: inFrame(newPose(), deck, object), deck, mount: object.mount };
}

/** False if the object came from a socket that is now full, or from a parent that is gone. */
export function isVacant(room: GrabParts, object: LiveObject, { mount }: Origin): boolean {
  return !hasParent(mount) || room.mounts.isOpen(object, mount);
}

/** The caller has ended any grip. */
export function putBack(room: GrabParts, object: LiveObject, { pose, deck, mount }: Origin): void {
  const to = newPose();
  poseToRoom(to, deck ?? ROOM_FRAME, pose);
  room.motion.put(object, to);
  room.motion.keepUp(object, deck);
  if (room.mounts.isOpen(object, mount)) room.mounts.attach(object, mount);
}
