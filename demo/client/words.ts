import type { KindName, ObjectId, RoomObject } from 'handhold';
import type { Room, RoomEvents } from 'handhold/client';
import type { DesktopControls } from 'handhold/three';
import { type DemoWorld, world } from '../world.ts';

type Thing = RoomObject<DemoWorld>;

/** What to do with each kind once it is in the hand. */
const ADVICE: { readonly [Kind in KindName<DemoWorld>]?: string } = {
  die: '[R] adds your other hand, then [Wheel] stretches it',
  crate: '[R] adds your other hand · hold [Click] to smash it',
  spear: '[Click] throws it at the target · hold to throw harder',
  rifle: '[E] fires · [R] adds your other hand · [X] drops it',
  bow: '[Q] swaps hands, then drag the orange knot back and let go',
  string: 'Drag it back, aim with the [Arrow keys], and let go',
  arrow: '[Click] the string of the bow to nock it',
  valve: 'Drag it round clockwise',
  drawer: 'Drag it out or in',
  piston: '[Click] the cylinder to seat it',
  mallet: '[H] puts it in your holster, and takes it out again',
};

function nameOf(object: Thing | undefined): string {
  return object ? `the ${object.kind.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)}` : 'that';
}

function ownerOf(room: Room<DemoWorld>, object: Thing | undefined): string {
  return (object?.claimedBy && room.players.get(object.claimedBy)?.name) || 'Someone else';
}

export function refusal(room: Room<DemoWorld>, { reason, request, target }: RoomEvents<DemoWorld>['rejected']): string {
  const object = target ? (room.objects.get(target as ObjectId<DemoWorld>) as Thing | undefined) : undefined;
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
    default:
      if (teleport) return 'You can’t stand there.';
      return request === 'grab'
        ? `You can’t take ${nameOf(object)} now.`
        : `That does nothing to ${nameOf(object)} now.`;
  }
}

/** What a click would do. Keys are in square brackets. `name` is a player's own text, and comes first. */
export function prompt(
  room: Room<DemoWorld>,
  { hand, focus }: DesktopControls<DemoWorld>,
): { name: string; text: string } {
  const id = hand.held ?? focus;
  const object = id ? (room.objects.get(id) as Thing | undefined) : undefined;
  if (!object) return { name: '', text: '' };
  if (hand.held) {
    const usual = '[Click] puts it down or tosses it · hold to throw harder · [G] offers it';
    return { name: '', text: object.offeredTo ? 'Anyone can take it from you now' : (ADVICE[object.kind] ?? usual) };
  }
  if (object.claimedBy && object.claimedBy !== room.me.id) {
    const text = object.offeredTo ? ` offers you ${nameOf(object)} · [Click] takes it` : ` has ${nameOf(object)}`;
    return { name: ownerOf(room, object), text };
  }
  const verb = !object.grabbable
    ? '[Click] presses'
    : 'handle' in world.definition.kinds[object.kind]
      ? '[Drag] moves'
      : '[Click] takes';
  return { name: '', text: `${verb} ${nameOf(object)}` };
}
