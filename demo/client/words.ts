import type { RoomObject } from 'handhold';
import type { Room, RoomEvents } from 'handhold/client';
import type { DemoWorld } from '../world.ts';

export type Thing = RoomObject<DemoWorld>;

export function nameOf(object: Thing | undefined): string {
  return object ? `the ${object.kind.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)}` : 'that';
}

export function ownerOf(room: Room<DemoWorld>, object: Thing | undefined): string {
  return room.players.get(object?.claimedBy ?? null)?.name || 'Someone else';
}

export function refusal(room: Room<DemoWorld>, { reason, request, target }: RoomEvents<DemoWorld>['rejected']): string {
  const object = room.objects.get(target);
  const teleport = request === 'teleport';
  switch (reason) {
    case 'Claimed':
      return `${ownerOf(room, object)} has ${nameOf(object)}.`;
    case 'NotReachable':
      return teleport ? 'You can’t get there from here.' : `You can’t reach ${nameOf(object)} from here.`;
    case 'Cooldown':
      return 'Too quick. Try again.';
    case 'InvalidTarget':
      return 'There is nothing there.';
    case 'InvalidPose':
      return 'Your hand is behind a wall, or out of sight.';
    case 'HandBusy':
      return 'That hand is full.';
    case 'Disconnected':
      return 'You are offline.';
    case 'ObjectInvalid':
      return 'There is nothing to use here.';
    case 'NotUsable':
      return `You can’t use ${nameOf(object)} now.`;
    case 'Occupied':
      return object?.usedBy === room.me.id
        ? `You are using ${nameOf(object)} already.`
        : `${ownerOf(room, object)} is using ${nameOf(object)}.`;
    case 'NoActionForState':
      return object?.kind === 'door' ? 'The door is open. The lever shuts it.' : 'Someone got there first.';
    case 'BadSide':
      return `Go round to the other side of ${nameOf(object)}.`;
    case 'OutOfRange':
      return `Go closer to ${nameOf(object)}.`;
    case 'BadAngle':
      return `Turn to face ${nameOf(object)}.`;
    case 'ConditionFailed':
      return object?.kind === 'strongDoor' && object.state === 'locked'
        ? 'You need the key in your hand.'
        : `Something is between you and ${nameOf(object)}.`;
    case 'HoldTooShort':
      return 'Keep holding until the ring is full.';
    case 'NotOwner':
      return `You are no longer using ${nameOf(object)}.`;
    case 'NoTarget':
      return 'There is no drone in sight.';
    default:
      if (object?.kind === 'door' && request === 'use') return 'The door is bolted. Push the lever up.';
      if (teleport) return 'You can’t stand there.';
      return request === 'grab'
        ? `You can’t take ${nameOf(object)} now.`
        : `That does nothing to ${nameOf(object)} now.`;
  }
}
