import type { Room } from 'handhold/client';
import type { Hud, HudWords } from 'handhold/three';
import type { world } from './world.ts';

const NEEDS: Readonly<Record<string, string>> = {
  door: 'The door needs a key.',
  bell: 'The bell rings once you are both out.',
};

export const words: HudWords<typeof world> = {
  ConditionFailed: ({ object }) => object && NEEDS[object.id],
  drag: '[Drag] an end of {object} half a turn clockwise',
  dragWithBothHands: '[Drag] {object} with both hands, and turn it clockwise',
};

/** Tells the player how the game is going. Call `update` on each frame. */
export function createStory(room: Room<typeof world>, hud: Hud): { update(): void } {
  let clue = '';
  room.on('message', ({ type, payload }) => {
    if (type === 'clue') clue = ` · The note says ${payload.code}`;
    else hud.notify(`Wrong code. That cost ${payload.cost} points.`);
  });
  // A new game has a new code.
  room.on('stateChanged', ({ object }) => {
    if (object === 'keypad') clue = '';
  });

  function caption(): string {
    const { score, escaped } = room.data;
    if (escaped) return `You both escaped, with ${score} points!\nRing the bell to play again.`;
    if (room.inside('garden').players.some(({ id }) => id === room.me.id)) return 'You are out. Now for your partner.';
    return room.players.size < 2 ? `Waiting for a second player${clue}` : `Score ${score}${clue}`;
  }

  return {
    update() {
      hud.caption = caption();
    },
  };
}
