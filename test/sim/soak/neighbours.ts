import { presenceOf } from '../../../client-sdk/core/mechanics/passthrough/presence.ts';
import type { Room } from '../../../client-sdk/index.ts';
import { internalsOf } from '../../../client-sdk/internals.ts';
import type { ServerRoom } from '../../../shared/index.ts';
import type { Yard } from './game.ts';
import type { Trial } from './trial.ts';

const numberOf = ({ me }: Room<Yard>): number => Number(me.id.slice(1));
const entered = new WeakSet<Room<Yard>>();
export const hasEnteredDen = (room: Room<Yard>): boolean => entered.has(room);
const isInDen = (room: Room<Yard>): boolean => numberOf(room) % 4 > 1;

/** Every other pair of players is in one physical room, and cannot climb. Each comes with their own idea of where its origin is. */
export function enterDen(room: Room<Yard>): void {
  if (!isInDen(room)) return;
  entered.add(room);
  const number = numberOf(room);
  const origin = { position: [number, 0, 0] as const, heading: 0, aligned: number % 2 === 0 };
  const shared = { id: 'den', origin, isNew: number % 5 === 0 };
  presenceOf(internalsOf(room).client).say({ shared, code: null, span: null, displaced: false });
}

/** In a resting room, those in the den know of each other and agree on its origin. */
export function checkNeighbours({ fail }: Trial, server: ServerRoom<Yard>, honest: readonly Room<Yard>[]): void {
  const origins = new Set<string>();
  for (const room of honest) {
    const { id } = room.me;
    const { colocated, realRoom } = presenceOf(internalsOf(room).client);
    if (server.players.get(id)?.inPassthrough !== isInDen(room))
      fail('clients agree', `${id} is wrongly in or out of passthrough`);
    if (realRoom) origins.add(JSON.stringify(realRoom.shared?.origin));
    for (const other of honest)
      if (colocated.includes(other.me.id) !== (other !== room && isInDen(room) && isInDen(other)))
        fail('clients agree', `${id} is wrong about being with ${other.me.id}`);
  }
  if (origins.size > 1) fail('clients agree', `one shared space has the origins ${[...origins].join(' and ')}`);
}
