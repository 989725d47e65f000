import type { Hand, Room } from 'handhold/client';
import type { RoomView } from 'handhold/three';
import type { Button } from 'handhold/webxr';
import { Plane, Ray, Vector3 } from 'three';
import { world } from './world.ts';

const LENGTH = 4;
/** From one key to the next, in metres. */
export const PITCH = 0.11;
/** Each key's name in a keyboard event, and its place on the keypad. */
export const KEYS = [...'123456789', 'Backspace', '0', 'Enter'].map((name, i) => ({
  name,
  x: ((i % 3) - 1) * PITCH,
  y: 0.095 - Math.floor(i / 3) * PITCH,
}));
const CENTRE = new Vector3().fromArray(world.definition.objects.keypad.position);
const FACE = new Plane(new Vector3(0, 0, 1), -CENTRE.z - 0.04);

export interface Keypad {
  /** What has been typed, or null unless this player is at the keypad. */
  display(): string | null;
  /** The prompt, likewise. */
  text(): string | null;
  /** The key that a cursor or a hand is on. */
  pointedAt(): string | undefined;
  type(key: string): void;
  onButton(button: Button, down: boolean, hand: Hand<typeof world>): boolean;
}

/** Takes a code from a keyboard, a cursor or a pointing hand. Keys are not objects, or everyone would hear each press. */
export function createKeypad(room: Room<typeof world>, view: () => RoomView<typeof world>, beep: () => void): Keypad {
  let code = '';
  const isOpen = (): boolean => room.using.object === 'keypad' && room.using.phase === 'acting';
  const display = (): string | null => (isOpen() ? [...code.padEnd(LENGTH, '_')].join(' ') : null);
  room.on('useStarted', ({ player }) => {
    if (player === room.me.id) code = '';
  });

  function keyUnder(side: 'left' | 'right'): string | undefined {
    const aim = view().xr?.poses[side]?.aim;
    const ray = aim
      ? new Ray(new Vector3().fromArray(aim.origin), new Vector3().fromArray(aim.direction))
      : view().desktop?.ray;
    const at = isOpen() && ray?.intersectPlane(FACE, new Vector3())?.sub(CENTRE);
    return at
      ? KEYS.find(({ x, y }) => Math.max(Math.abs(at.x - x), Math.abs(at.y - y)) <= PITCH / 2)?.name
      : undefined;
  }

  function type(key: string): void {
    if (!isOpen()) return;
    if (KEYS.some(({ name }) => name === key)) beep();
    if (key === 'Escape') void room.cancelUse();
    else if (key === 'Backspace') code = code.slice(0, -1);
    else if (/^\d$/.test(key) && code.length < LENGTH) code += key;
    else if (key === 'Enter' && code.length === LENGTH) {
      void room.tell('keypad', 'digits', { code });
      code = '';
    }
  }

  return {
    type,
    display,
    pointedAt: () => keyUnder('right') ?? keyUnder('left'),
    text() {
      const typing = view().hud?.input === 'mouse' ? ', or type' : '';
      return isOpen() ? `Code: ${display()}\n[Click] the keys${typing} · walk away to leave` : null;
    },
    onButton(button, down, hand) {
      if (!down || !isOpen() || (button !== 'grab' && button !== 'interact')) return false;
      const key = keyUnder(hand.name);
      if (key) type(key);
      // A trigger that misses the keys must not start the use again.
      return key !== undefined || button === 'interact';
    },
  };
}
