import type { Room } from 'handhold/client';
import type { Hud } from 'handhold/three';
import type { Button } from 'handhold/webxr';
import type { world } from './world.ts';

const LENGTH = 4;
const LABELS: Readonly<Record<string, string>> = { Backspace: 'Erase', Enter: 'Try' };
const HELP = {
  mouse: 'Type it · [Enter] tries it · [Backspace] erases · [Esc] leaves',
  touch: '[Click] turns the dial · [E] presses it',
  controllers: '[]] turns the dial · [E] presses it · [G] erases',
  hands: 'The dial needs a controller',
};

export interface Dial {
  /** What to show while this player is at the keypad. */
  text(): string | null;
  /** Takes a key by its name in a keyboard event. */
  type(key: string): void;
  onButton(button: Button, down: boolean): boolean;
}

/** Enters a code from a keyboard, or with a dial of the same keys for players who have none. */
export function createDial(room: Room<typeof world>, input: () => Hud['input']): Dial {
  let code = '';
  let turns = 0;
  const isOpen = (): boolean => room.using.object === 'keypad' && room.using.phase === 'acting';
  const keys = (): string[] => [...(code.length < LENGTH ? '0123456789' : ['Enter']), 'Backspace'];
  const chosen = (): string => keys().at(turns % keys().length)!;
  room.on('useStarted', ({ player }) => player === room.me.id && setCode(''));

  function setCode(digits: string): void {
    code = digits;
    turns = 0;
  }

  function type(key: string): void {
    if (!isOpen()) return;
    if (key === 'Escape') void room.cancelUse();
    else if (key === 'Backspace') setCode(code.slice(0, -1));
    else if (/^\d$/.test(key) && code.length < LENGTH) setCode(code + key);
    else if (key === 'Enter' && code.length === LENGTH) {
      void room.tell('keypad', 'digits', { code });
      setCode('');
    }
  }

  return {
    type,
    text() {
      if (!isOpen()) return null;
      const dial = input() === 'mouse' ? '' : ` · Dial: [${LABELS[chosen()] ?? chosen()}]`;
      return `Code: ${[...code.padEnd(LENGTH, '_')].join(' ')}${dial}\n${HELP[input()]}`;
    },
    onButton(button, down) {
      if (!down || !isOpen() || input() === 'mouse') return false;
      if (button === 'flickLeft') turns--;
      else if (button === 'flickRight' || button === 'grab') turns++;
      else if (button === 'interact') type(chosen());
      else type(button === 'primary' ? 'Backspace' : 'Escape');
      return true;
    },
  };
}
