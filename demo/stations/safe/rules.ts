import { vec3 } from 'gl-matrix';
import type { Rules, ServerRoom } from 'handhold';
import type { DemoWorld } from '../../world.ts';
import { DIGITS } from './world.ts';

const WALKED_AWAY = 2.5;

/** Drawn at random and kept among the secrets, so it is in no bundle and in no message. */
function codeOf(room: ServerRoom<DemoWorld>): number {
  if (room.secrets.safe === undefined) room.setSecret('safe', Math.floor(room.random() * 10 ** DIGITS));
  return room.secrets.safe as number;
}

export const safe: Rules<DemoWorld> = {
  steps: {
    keypad: (room) => ({
      update(use): void {
        if (vec3.distance(use.player.head.position, use.object.position) > WALKED_AWAY) use.interrupt();
      },
      message(use, { payload: { code: guess } }): void {
        const code = codeOf(room);
        if (guess === code) {
          room.setSecret('safe', undefined);
          use.finish();
        } else use.player.send('wrongCode', { guess, tooLow: guess < code });
      },
    }),
  },
};
