import type { Room } from '../core/api.ts';
import { internalsOf } from '../internals.ts';

/**
 * Asks the room not to take silence for a lost hand. These controls say so themselves when they lose one, and a page
 * that has stalled can say nothing. Returns a function that stops asking on later connections.
 */
export function keepGrips(room: Room): () => void {
  const { client } = internalsOf(room);
  const ask = (): void => client.reenter(() => (client.online ? client.sender.send({ type: 'keepGrips' }) : undefined));
  ask();
  return room.on('resumed', ask);
}
