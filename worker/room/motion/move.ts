import { copyPose, newPlacement, type Pose } from '../../../shared/math/pose.ts';
import { followMount } from '../../../shared/scene/mounts.ts';
import type { Room } from '../core.ts';
import type { LiveObject } from '../state/live-object.ts';
import { sweepEyes } from './eyes.ts';

/** Every change of an object's pose goes through here, so that its children and the eyes it meets keep up. */
function changePose(room: Room, object: LiveObject, change: () => void, jump = false, mover = object): void {
  const sweeps = !jump && room.scene.solids.has(object) && room.world.limits.wallChecks;
  const before = sweeps ? newPlacement(object) : null;
  if (jump) {
    room.rewind.forget(object);
    room.simulation.disturbAround(object, true);
    room.simulation.snapped(object);
  } else {
    room.rewind.willMove(object);
    room.simulation.willMove(object);
    for (const mechanic of room.mechanicsWith('beforeMove')) mechanic.beforeMove?.(object);
  }
  change();
  room.scene.moved(object);
  for (const mechanic of room.mechanicsWith('afterMove')) mechanic.afterMove?.(object, jump);
  if (before) {
    // Whoever moves with the mover is not run over by it.
    for (const { head, frame } of room.players.values())
      if (!room.scene.isWithin(frame, mover)) sweepEyes(room.scene, head.position, object, before);
  }
  for (const child of object.children) followParent(room, child, jump, mover);
}

export function moveObject(room: Room, object: LiveObject, to: Pose, jump = false): void {
  changePose(room, object, () => copyPose(object, to), jump);
  markDisplaced(room, object);
}

/** `mover` is the ancestor whose move this follows from. */
export function followParent(room: Room, object: LiveObject, jump = false, mover = object): void {
  const { mount } = object;
  if (!mount) return;
  const wearer = mount.player === null ? undefined : room.players.get(mount.player);
  changePose(room, object, () => followMount(object, room.scene, mount, wearer), jump, mover);
  if (mount.player !== null) markDisplaced(room, object);
}

export function markDisplaced(room: Room, object: LiveObject): void {
  object.displaced = true;
  room.saver.poseChanged(object);
}

/** Tells everyone the object's exact pose, which also ends its stream of motion. */
export function announcePose(room: Room, object: LiveObject, jump = false): void {
  // Rounded as it is stored, so that a room wakes with the very same numbers.
  object.position.forEach((value, i) => {
    object.position[i] = Math.round(value * 1e5) / 1e5 + 0;
  });
  object.rotation.forEach((value, i) => {
    object.rotation[i] = Math.round(value * 1e7) / 1e7 + 0;
  });
  room.changes.rest(object, jump);
  markDisplaced(room, object);
}
