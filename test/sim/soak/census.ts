import type { Simulation } from '../../../tools/simulator/index.ts';
import type { Fail } from './trial.ts';

interface Count {
  readonly rowsWritten: number;
  /** In play, or kept aside for a later world. */
  readonly present: readonly string[];
  /** In a parcel that may yet be put back, and in one that may have arrived already. */
  readonly undecided: readonly string[];
  readonly committed: readonly string[];
  readonly wearers: ReadonlyMap<string, string | undefined>;
}

/** Counts each `uid` across all rooms. */
export class Census {
  readonly destroyed = new Set<string>();
  /** Who must be wearing an object whenever it is in play. */
  readonly worn = new Map<string, string>();
  readonly #known = new Set<string>();
  readonly #counts = new Map<Simulation, Count>();

  /** Looking into a room wakes it, so only those that have written since are counted again, unless `afresh`. */
  check(rooms: Readonly<Record<string, Simulation>>, fail: Fail, afresh = false): void {
    const stale = Object.values(rooms).filter(
      (room) => afresh || this.#counts.get(room)?.rowsWritten !== (room.storage && room.totals.rowsWritten),
    );
    if (stale.length === 0) return;
    for (const room of stale) this.#counts.set(room, count(room));
    const places = new Map<string, string[]>();
    const committed = new Set<string>();
    for (const [name, room] of Object.entries(rooms)) {
      const each = this.#counts.get(room) as Count;
      for (const uid of [...each.present, ...each.undecided]) places.set(uid, [...(places.get(uid) ?? []), name]);
      for (const uid of each.committed) committed.add(uid);
      for (const [uid, wearer] of each.wearers)
        if ((this.worn.get(uid) ?? wearer) !== wearer) fail('nothing lost', `${uid} is not on ${this.worn.get(uid)}`);
    }
    for (const [uid, names] of places) {
      this.#known.add(uid);
      if (names.length > 1) fail('exactly once', `${uid} is in ${names.join(' and ')}`);
      if (this.destroyed.has(uid)) fail('exactly once', `${uid} is back from destruction, in ${names}`);
    }
    for (const uid of this.#known)
      if (!places.has(uid) && !committed.has(uid) && !this.destroyed.has(uid))
        fail('exactly once', `${uid} is nowhere`);
  }
}

function count(room: Simulation): Count {
  const { objects, players, keptAside } = room.server;
  const { storage } = room;
  const aside = keptAside.map(({ kind, id }) =>
    JSON.parse(storage.get(`object:${JSON.stringify([kind, id])}`) ?? '{}'),
  );
  const rows = [...storage].flatMap(([key, text]) => (key.startsWith('transfer:') ? JSON.parse(text) : []));
  const packed = (isCommitted: boolean): string[] =>
    rows
      .filter(({ parcel, passes }) => parcel && !!passes === isCommitted)
      .flatMap(({ parcel }) => parcel.loads.flatMap(({ items }) => items.map(({ uid }) => uid)));
  const live = [...objects.values()];
  return {
    rowsWritten: room.totals.rowsWritten,
    // The row of one that has never left has no uid, but its data says.
    present: [...live.map(({ uid }) => uid), ...aside.map((row) => row.uid ?? row.data.values.uid)],
    undecided: packed(false),
    committed: packed(true),
    wearers: new Map(live.map(({ uid, attachedTo }) => [uid, players.get(attachedTo)?.name])),
  };
}
