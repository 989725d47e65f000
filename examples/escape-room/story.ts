import type { Room } from 'handhold/client';
import type { HudWords } from 'handhold/three';
import type { world } from './world.ts';

const NEEDS: Readonly<Record<string, string>> = {
  door: 'The door needs a key.',
  bell: 'The bell rings once you are both out.',
};

export const words: HudWords<typeof world> = {
  ConditionFailed: ({ object }) => object && NEEDS[object.id],
  RoomFull: 'Two players are in this room. You will join as soon as one leaves.',
  drag: '[Drag] the rim of {object} half a turn clockwise',
  dragWithBothHands: '[Drag] {object} with both hands, and turn it clockwise',
};

/** How the game is going. It comes from data and not from messages, so a player who reloads still sees it. */
export function caption(room: Room<typeof world>): string {
  const { score, escaped } = room.data;
  const clue = room.me.private?.code ? ` · The note says ${room.me.private.code}` : '';
  if (escaped) return `You both escaped, with ${score} points!\nRing the bell to play again.`;
  if (room.inside('garden').players.some(({ id }) => id === room.me.id)) return 'You are out. Now for your partner.';
  return room.players.size < 2 ? `Waiting for a second player${clue}` : `Score ${score}${clue}`;
}
