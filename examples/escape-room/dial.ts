import type { Room } from 'handhold/client';
import type { Button } from 'handhold/webxr';
import type { world } from './world.ts';

export interface Dial {
  /** What to show while this player is at the keypad. */
  text(): string | null;
  onButton(button: Button, down: boolean): boolean;
}

/** Enters a code with buttons that a controller and a keyboard both have. */
export function createDial(room: Room<typeof world>): Dial {
  let code = '';
  let digit = 0;
  const isOpen = (): boolean => room.using.object === 'keypad' && room.using.phase === 'acting';
  room.on('useFinished', ({ player }) => {
    if (player === room.me.id) code = '';
  });

  return {
    text: () => (isOpen() ? `Code: ${code}[${digit}]` : null),
    onButton(button, down) {
      if (!down || !isOpen()) return false;
      if (button === 'flickLeft') digit = (digit + 9) % 10;
      else if (button === 'flickRight') digit = (digit + 1) % 10;
      else if (button === 'interact') {
        code += digit;
        if (code.length === 4) void room.tell('keypad', 'digits', { code });
      } else void room.cancelUse();
      return true;
    },
  };
}
