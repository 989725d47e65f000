import type { KindName } from 'handhold';
import type { Room } from 'handhold/client';
import type { DesktopControls } from 'handhold/three';
import { isTyping } from '../stations/safe/keypad.ts';
import { type DemoWorld, world } from '../world.ts';
import { nameOf, ownerOf } from './words.ts';

/** What to do with each kind once it is in the hand. */
const ADVICE: { readonly [Kind in KindName<DemoWorld>]?: string } = {
  die: '[R] adds your other hand, then [Wheel] stretches it',
  card: 'Only you can see a card of yours until [E] plays it',
  crate: '[R] adds your other hand · hold [Click] to smash it',
  spear: '[Click] throws it at the target · hold to throw harder',
  rifle: '[E] fires · [R] adds your other hand · [X] drops it',
  bow: '[Q] swaps hands, then drag the orange knot back and let go',
  string: 'Drag it back, aim with the [Arrow keys], and let go',
  arrow: '[Click] the string of the bow to nock it',
  valve: 'Drag it round clockwise',
  drawer: 'Drag it out or in',
  piston: '[Click] the cylinder to seat it',
  key: 'Take it to the strong door, on the right of the vault',
  paddle: '[E] serves to you · hold [Click] to return the ball to the cursor · [X] drops it',
  mallet: '[H] puts it in your holster, and takes it out again',
};

/** `key` is what the player presses. Empty if nothing is prompted. */
function usePrompt({ prompt }: Room<DemoWorld>, key: string): string {
  if (!prompt?.text) return '';
  if (!prompt.usable) return prompt.object === 'strongDoor' ? 'This door needs the key from the glass case' : '';
  return `${prompt.holdMs > 0 ? 'Hold ' : ''}${key} · ${prompt.text}`;
}

export function headsetPrompt(room: Room<DemoWorld>, bareHands: boolean): string {
  if (isTyping(room)) return 'Point at the keys to guess three digits';
  const hasPaddle = Object.values(room.hands).some(({ held }) => room.objects.get(held)?.kind === 'paddle');
  if (hasPaddle && room.objects.get('tennisTable')?.data.strokes === 0)
    return bareHands ? 'Toss the ball with your other hand' : 'Trigger serves to you';
  if (bareHands) return usePrompt(room, 'Pinch');
  const { lockTarget, softTarget } = room.me;
  return usePrompt(room, 'Trigger') || (softTarget && !lockTarget ? 'B or Y locks on' : '');
}

function idlePrompt(room: Room<DemoWorld>): string {
  const { lockTarget, softTarget } = room.me;
  const lock = lockTarget ? '[[] and []] switch drones · [V] lets go' : softTarget ? '[V] locks on to the drone' : '';
  return usePrompt(room, '[E]') || lock;
}

/** What a click would do. Keys are in square brackets. `name` is a player's own text, and comes first. */
export function prompt(
  room: Room<DemoWorld>,
  { hand, focus }: DesktopControls<DemoWorld>,
): { name: string; text: string } {
  if (isTyping(room)) return { name: '', text: 'Type or click three digits · [Esc] gives up' };
  const pointed = focus !== null && focus === room.prompt?.object;
  const use = pointed || hand.held === 'key' ? usePrompt(room, pointed ? '[Click]' : '[E]') : '';
  if (use) return { name: '', text: use };
  const object = room.objects.get(hand.held ?? focus);
  if (!object) return { name: '', text: idlePrompt(room) };
  if (hand.held) {
    const usual = '[Click] puts it down or tosses it · hold to throw harder · [G] offers it';
    return { name: '', text: object.offeredTo ? 'Anyone can take it from you now' : (ADVICE[object.kind] ?? usual) };
  }
  if (object.claimedBy && object.claimedBy !== room.me.id) {
    const text = object.offeredTo ? ` offers you ${nameOf(object)} · [Click] takes it` : ` has ${nameOf(object)}`;
    return { name: ownerOf(room, object), text };
  }
  const verb = object.usable
    ? '[Click] uses'
    : !object.grabbable
      ? '[Click] presses'
      : 'handle' in world.definition.kinds[object.kind]
        ? '[Drag] moves'
        : '[Click] takes';
  return { name: '', text: `${verb} ${nameOf(object)}` };
}
