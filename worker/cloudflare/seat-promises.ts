/** Long enough to connect. */
const PROMISE_MS = 10_000;
/** More open promises than this, or than two rooms' worth if that is more, are no crowd. */
const MIN_FLOOD = 100;

interface Caller {
  seats: { readonly name: string; readonly untilMs: number }[];
  floodsUntilMs: number;
}

/**
 * Seats that have been given out and not yet taken, by account or address. A caller's own all count, so that a crowd
 * behind one address is spread out. For anyone else they count as one in each room, so that nobody can fill it by asking.
 */
export class SeatPromises {
  readonly #callers = new Map<string, Caller>();

  /** The seats in each room that count as taken for this caller. */
  takenFor(asker: string, nowMs: number): Map<string, number> {
    const taken = new Map<string, number>();
    for (const [key, caller] of this.#callers) {
      caller.seats = caller.seats.filter(({ untilMs }) => untilMs > nowMs);
      if (caller.seats.length === 0 && caller.floodsUntilMs <= nowMs) this.#callers.delete(key);
      const names = caller.seats.map(({ name }) => name);
      for (const name of key === asker ? names : new Set(names)) taken.set(name, (taken.get(name) ?? 0) + 1);
    }
    return taken;
  }

  /** A caller who floods is promised nothing until they pause. */
  add(asker: string, name: string, maxPlayers: number, nowMs: number): void {
    const caller = this.#callers.get(asker) ?? { seats: [], floodsUntilMs: 0 };
    const untilMs = nowMs + PROMISE_MS;
    const floods = caller.floodsUntilMs > nowMs || caller.seats.length >= Math.max(MIN_FLOOD, 2 * maxPlayers);
    if (floods) Object.assign(caller, { seats: [], floodsUntilMs: untilMs });
    else caller.seats.push({ name, untilMs });
    this.#callers.set(asker, caller);
  }

  /** A room does not say who has arrived, so the earliest callers' promises are taken to be the ones kept. */
  kept(room: string, arrivals: number): void {
    let left = arrivals;
    for (const caller of this.#callers.values())
      caller.seats = caller.seats.filter(({ name }) => name !== room || left-- <= 0);
  }
}
