import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Player, RoomObject } from '../../shared/api/views.ts';
import type { WatchedRoom } from '../core/watched-room.ts';

type Watched = Pick<WatchedRoom, 'objects' | 'on'>;

/** A snapshot brings grips with no event, so the objects are also looked through after this many questions. */
const QUESTIONS = 2000;
const QUESTIONS_AN_OBJECT = 0.5;

const rooms = new WeakMap<Watched, { held: RoomObject[]; due: number }>();

function heldIn(room: Watched): readonly RoomObject[] {
  let known = rooms.get(room);
  if (!known) {
    const made = { held: [], due: 0 };
    room.on('grabbed', () => {
      made.due = 0;
    });
    known = made;
    rooms.set(room, made);
  }
  if (known.due-- <= 0) {
    known.held = [...room.objects.values()].filter(({ heldBy }) => heldBy !== null);
    known.due = Math.min(QUESTIONS, 20 + QUESTIONS_AN_OBJECT * room.objects.size);
  }
  return known.held;
}

/** Whether a hand is closed on something. */
export function isHolding(room: Watched, player: Player, side: 'left' | 'right'): boolean {
  const hand = player[side];
  if (!hand) return false;
  if (player.climbing) return true;
  for (const object of heldIn(room)) {
    if (object.heldBy === player.id) {
      if (object.heldWith.includes(side)) return true;
    } else if (object.holders.includes(player.id)) {
      // Only the first holder's hands are named, so a helper's is taken to be the nearer one.
      const other = player[side === 'left' ? 'right' : 'left'] ?? hand;
      if (vec3.distance(hand.position, object.position) <= vec3.distance(other.position, object.position)) return true;
    }
  }
  return false;
}
