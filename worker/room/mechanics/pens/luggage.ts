import type { Luggage } from '../../../../shared/mechanics/pens/schema.ts';
import type { Parts } from '../../core.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { ServerMechanic } from '../../state/mechanic.ts';
import type { Book, Charge } from './book.ts';
import type { Drawing } from './drawing.ts';

export type LuggageParts = Parts<'name' | 'world' | 'changes' | 'setObjectField'>;

/** Strokes may arrive with no author to count against, so they never fill more of a room than this. */
const ARRIVALS_SHARE = 1 / 2;

/** Strokes go to another room as a stored field of their object. */
export function luggageHooks(
  room: LuggageParts,
  book: Book,
  drawing: Drawing,
): Pick<ServerMechanic, 'parcelFields' | 'misfit'> {
  return {
    parcelFields({ index, luggage }): object | undefined {
      drawing.cutShort(({ start }) => start.object === index);
      if (!book.hasStrokesOn(index)) return undefined;
      const own = [...book.entries.values()].filter(({ object }) => object === index);
      const packed = own.map(({ number: _number, object: _object, view: _view, stored: _stored, ...rest }) => rest);
      return { luggage: [...(luggage ?? []), ...packed] };
    },
    misfit(fields) {
      const coming = fields.flatMap(({ luggage = [] }) => luggage as Luggage[]);
      if (coming.length === 0) return undefined;
      if (!room.world.mechanics.includes('pens'))
        return `UnknownKind: ${room.name} has no pen or canvas, so takes no strokes`;
      return book.holds(coming, ARRIVALS_SHARE) ? undefined : `TooMuchData: ${room.name} has no space for more strokes`;
    },
  };
}

/** A room that has filled since it agreed to a transfer leaves the strokes packed, and tries again as players connect. */
export function unpackLuggage(room: LuggageParts, book: Book, object: LiveObject, promised: readonly Charge[]): void {
  const { luggage, index } = object;
  if (!luggage || !book.holds([...luggage, ...promised], 1)) return;
  const strokes = luggage.map((each) => book.add((number) => ({ ...each, number, object: index }), null));
  room.changes.event({ type: 'strokes', strokes });
  room.setObjectField(object, 'luggage', null);
}
