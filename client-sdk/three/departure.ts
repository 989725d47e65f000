import { internalsOf } from '../internals.ts';

/** After this long in the dark, a player needs to be told what is going on. */
const PATIENCE_MS = 5000;

const joins = new WeakMap<Promise<unknown>, { readonly sinceMs: number; failed: boolean }>();

/** How a game is getting on with joining the room that its player was transferred to. Null if it is not trying. */
export function departureOf(room: object): 'joining' | 'waiting' | null {
  // A replay has no connection, and goes nowhere.
  if ('seek' in room) return null;
  const { onward } = internalsOf(room).client;
  if (!onward) return null;
  const join = joins.get(onward) ?? { sinceMs: performance.now(), failed: false };
  if (!joins.has(onward)) {
    joins.set(onward, join);
    onward.catch(() => {
      join.failed = true;
    });
  }
  if (join.failed) return null;
  return performance.now() - join.sinceMs < PATIENCE_MS ? 'joining' : 'waiting';
}
