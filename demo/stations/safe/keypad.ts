import type { Hand, Room } from 'handhold/client';
import type { RoomView } from 'handhold/three';
import type { Button } from 'handhold/webxr';
import { Matrix4, Plane, Ray, Vector3 } from 'three';
import type { DemoWorld } from '../../world.ts';
import { DIGITS, SAFE } from './world.ts';

export const PITCH = 0.1;
export const KEYS = [...'123456789←0×'].map((label, i) => ({
  label,
  x: ((i % 3) - 1) * PITCH,
  y: 0.08 - Math.floor(i / 3) * PITCH,
}));
const KEYBOARD: Readonly<Record<string, string>> = { Backspace: '←', Escape: '×' };
const FACE = new Plane(new Vector3(0, 0, 1), -0.04);

/** What the safe shows to its user alone. Keys are not objects, because everyone is told when one of those is pressed. */
export const entry = { digits: '', hint: '', pointedAt: '' };

export function isTyping(room: Room<DemoWorld>): boolean {
  return room.using.object === 'safe' && room.objects.get('safe')?.state === 'locked';
}

/** Takes digits from the keyboard, the mouse or a pointing hand. `press` is true if it has taken that hand's press. */
export function workKeypad(
  room: Room<DemoWorld>,
  view: RoomView<DemoWorld>,
  signal: AbortSignal,
): { press(button: Button, hand: Hand<DemoWorld>): boolean; update(): void } {
  /** Null off the safe's face, and empty between keys. */
  function keyUnder(side: 'left' | 'right'): string | null {
    const aim = view.xr?.poses[side]?.aim;
    const ray = aim
      ? new Ray(new Vector3().fromArray(aim.origin), new Vector3().fromArray(aim.direction))
      : view.desktop?.ray.clone();
    const mesh = view.meshOf('safe');
    const at =
      mesh && ray?.applyMatrix4(new Matrix4().copy(mesh.matrixWorld).invert()).intersectPlane(FACE, new Vector3());
    if (!at || Math.abs(at.x) > SAFE.width / 2 || Math.abs(at.y) > SAFE.height / 2) return null;
    return KEYS.find(({ x, y }) => Math.max(Math.abs(at.x - x), Math.abs(at.y - y)) <= PITCH / 2)?.label ?? '';
  }

  function type(key: string): void {
    if (key === '×') void room.cancelUse();
    else if (key === '←') entry.digits = entry.digits.slice(0, -1);
    else if (/^\d$/.test(key)) entry.digits += key;
    if (entry.digits.length < DIGITS) return;
    void room.tell('safe', 'guess', { code: Number(entry.digits) });
    entry.hint = entry.digits;
    entry.digits = '';
  }

  addEventListener(
    'keydown',
    ({ key, repeat, target }) => {
      if (isTyping(room) && !repeat && !(target instanceof HTMLInputElement)) type(KEYBOARD[key] ?? key);
    },
    { signal },
  );
  room.on('message', ({ type, payload }) => {
    if (type === 'wrongCode') entry.hint = `${payload.tooLow ? 'OVER' : 'UNDER'} ${payload.guess}`;
  });
  return {
    press(button, hand): boolean {
      if (!isTyping(room) || (button !== 'grab' && button !== 'interact')) return false;
      const key = keyUnder(hand.name);
      if (key) type(key);
      // A trigger that misses the keys must not pull the lever beside them.
      return key !== null || button === 'interact';
    },
    update(): void {
      if (isTyping(room)) entry.pointedAt = keyUnder('right') || keyUnder('left') || '';
      else entry.digits = entry.hint = entry.pointedAt = '';
    },
  };
}
