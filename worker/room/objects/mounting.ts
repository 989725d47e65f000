import type { RuleEvents } from '../../../shared/api/rules.ts';
import { newPose } from '../../../shared/math/pose.ts';
import { halt } from '../../../shared/math/velocity.ts';
import { hasParent, mountPose, socketOf } from '../../../shared/scene/mounts.ts';
import { keepOnNearSide } from '../../../shared/scene/near-side.ts';
import { fixedAt, type Mount, reservation } from '../../../shared/scene/state.ts';
import type { Room } from '../core.ts';
import { announcePose, followParent } from '../motion/move.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer } from '../state/live-player.ts';

/** Has an object follow a parent. The caller has ended any grip and ruled out a cycle. */
export function attach(room: Room, object: LiveObject, mount: Mount): void {
  detach(room, object);
  setMount(room, object, mount);
  halt(object);
  followParent(room, object, true);
  announceMount(room, object);
  reserve(room, object);
  room.rules.notify('onAttach', attachEvent(room, object, mount));
}

/** Whether a mount from the past still has its parent and a free socket, and makes no cycle. */
export function canMount({ scene, players }: Room, object: LiveObject, mount: Mount | null): mount is Mount {
  if (!hasParent(mount) || (mount.socket !== null && scene.isTaken(mount))) return false;
  const parent = scene.get(mount.object);
  return parent ? !scene.isWithin(parent, object) : players.has(mount.player ?? 0);
}

/** Frees an object from its parent where it is. One with a guide stays fixed in the room. */
export function detach(room: Room, object: LiveObject): void {
  const { mount, claim } = object;
  if (!hasParent(mount)) return;
  room.rules.notify('onDetach', attachEvent(room, object, mount));
  const parent = room.scene.get(mount.object);
  const offset = newPose();
  const wearer = room.players.get(mount.player ?? 0);
  mountPose(offset, room.scene, mount, wearer);
  // A holster may be poking through a wall.
  if (wearer) keepOnNearSide(object, room.scene, object, wearer.head.position);
  setMount(room, object, object.kind.guide && fixedAt(offset));
  if (claim && claim.parent !== null && claim.parent === mount.object) room.ledger.unlink(object);
  else if (claim && claim.parent === null && claim.grips.length === 0) room.ledger.end(object, 'Cancelled');
  announceMount(room, object);
  room.simulation.letOut(object, parent && room.scene.rootOf(parent));
  if (wearer) room.simulation.abandon(object);
}

export function setMount(room: Room, object: LiveObject, mount: Mount | null): void {
  parentOf(room, object.mount)?.children.delete(object);
  object.mount = mount;
  room.scene.remounted(object);
  parentOf(room, mount)?.children.add(object);
}

/** Makes the claim that a mount implies: a holster's, a reserving socket's, or a moving part's. */
export function reserve(room: Room, object: LiveObject): void {
  const { mount, claim } = object;
  const parent = room.scene.parentOf(object);
  if (mount && mount.player !== null) {
    if (claim?.player !== mount.player) room.ledger.set(object, reservation(object, mount.player));
  } else if (
    parent &&
    (claim?.parent ?? null) === null &&
    (object.kind.guide || socketOf(room.scene, mount)?.reserve)
  ) {
    room.ledger.link(object, parent);
  }
}

export function attachEvent(room: Room, object: LiveObject, mount: Mount): RuleEvents['onAttach'] {
  return {
    object: object.view,
    parent: room.scene.get(mount.object)?.view ?? null,
    player: room.players.get(mount.player ?? 0)?.view ?? null,
    socket: socketOf(room.scene, mount)?.name ?? null,
  };
}

function parentOf(room: Room, mount: Mount | null): LiveObject | LivePlayer | undefined {
  return room.scene.get(mount?.object) ?? room.players.get(mount?.player ?? 0);
}

function announceMount(room: Room, object: LiveObject): void {
  announcePose(room, object);
  room.changes.object(object, 'mount');
  room.saver.object(object);
  room.simulation.refresh(object);
}
