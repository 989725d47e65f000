import type { Stroke } from '../../../../shared/api/strokes.ts';
import { MAX_STROKES, type StrokeData } from '../../../../shared/mechanics/pens/schema.ts';
import { strokeView } from '../../../../shared/mechanics/pens/stroke.ts';
import { objectId } from '../../../../shared/scene/scene.ts';
import type { Parts } from '../../core.ts';
import type { Rows } from '../../host/storage-format.ts';
import { Pages, type StoredStroke } from './pages.ts';
import { Tombstones } from './tombstones.ts';

export type BookParts = Parts<'world' | 'scene' | 'saver' | 'undo' | 'changes'>;

export const MAX_POINTS = 1_000_000;
/** Of the room's strokes and points. A guest who comes back as another still has the same address. */
const PLAYER_SHARE = 1 / 4;
const ADDRESS_SHARE = 1 / 2;

export interface Entry extends StrokeData {
  readonly view: Stroke;
  readonly stored: StoredStroke;
}

/** Who a stroke counts against, and how many points it has or may come to have. */
export interface Charge {
  readonly player: number;
  readonly address: string | null;
  readonly count: number;
}

/** The room's finished strokes. */
export class Book {
  /** Both are oldest first. */
  readonly entries = new Map<number, Entry>();
  readonly views = new Map<string, Stroke>();
  readonly #room: BookParts;
  readonly #pages: Pages;
  readonly #tombstones: Tombstones;
  /** Those on objects that this world lacks. They return if a later world has the object. */
  #keptAside: readonly StoredStroke[] = [];
  /** For the room, and for each player, address and object that has any strokes. */
  readonly #totals = new Map<string, { strokes: number; points: number }>();

  constructor(room: BookParts) {
    this.#room = room;
    this.#pages = new Pages(room);
    this.#tombstones = new Tombstones(room);
  }

  restore(rows: Rows): void {
    const { world, scene } = this.#room;
    const renamed = new Map(world.starts.flatMap(({ id, was }) => was.map((old) => [old, id] as const)));
    const keptAside: StoredStroke[] = [];
    for (let stored of this.#pages.restore(rows)) {
      const [number, player, key, id, onCanvas, scale, color, width, count, packed] = stored;
      const object = id === null ? null : scene.byId.get(renamed.get(id) ?? id);
      // Strokes that return with their object may find the room full.
      if (object === undefined || this.entries.size === MAX_STROKES) {
        keptAside.push(stored);
        continue;
      }
      if (object && object.id !== id) {
        this.#pages.remove(stored);
        stored = stored.with(3, object.id) as unknown as StoredStroke;
        this.#pages.add(stored);
      }
      const ink = { color, width };
      const data = { player, key, object: object?.index ?? null, onCanvas, scale, ink, number, count, packed };
      this.#put({ ...data, view: strokeView(world, data), stored });
    }
    this.#keptAside = keptAside;
    this.#tombstones.restore(rows);
  }

  /** How many points of a player's stroke have been stored. Erasing a stroke erases what has yet to arrive of it too. */
  storedOf(player: number, key: number): number {
    if (this.#tombstones.has(player, key)) return Infinity;
    for (const entry of this.entries.values()) if (entry.key === key && entry.player === player) return entry.count;
    return 0;
  }

  hasStrokesOn(object: number): boolean {
    return this.#totals.has(`object ${object}`);
  }

  /** Why there is no space for a stroke, besides those that are `promised` some. */
  refusal(wanted: Charge, promised: readonly Charge[]): 'TooManyStrokes' | 'TooMuchDrawn' | null {
    const exceeds = (name: string, share: number): boolean => {
      const charges = [wanted, ...promised].filter((charge) => payersOf(charge).includes(name));
      const { strokes = 0, points = 0 } = this.#totals.get(name) ?? {};
      const allPoints = charges.reduce((sum, { count }) => sum + count, points);
      return strokes + charges.length > MAX_STROKES * share || allPoints > MAX_POINTS * share;
    };
    if (wanted.player > 0 && exceeds(`player ${wanted.player}`, PLAYER_SHARE)) return 'TooManyStrokes';
    if (wanted.address !== null && exceeds(`address ${wanted.address}`, ADDRESS_SHARE)) return 'TooManyStrokes';
    return exceeds('room', 1) ? 'TooMuchDrawn' : null;
  }

  /** Whether all of these fit within a share of the room. */
  holds(more: readonly Pick<Charge, 'count'>[], share: number): boolean {
    const { strokes = 0, points = 0 } = this.#totals.get('room') ?? {};
    const allPoints = more.reduce((sum, { count }) => sum + count, points);
    return strokes + more.length <= MAX_STROKES * share && allPoints <= MAX_POINTS * share;
  }

  /** Stores a stroke under the next number. The caller tells the clients. */
  add(make: (number: number) => StrokeData, address: string | null): Entry {
    const { world, undo } = this.#room;
    const data = make(this.#pages.takeNumber());
    const { number, player, key, object, onCanvas, scale, ink, count, packed } = data;
    const id = object === null ? null : objectId(world, object);
    const stored = [number, player, key, id, onCanvas, scale, ink.color, ink.width, count, packed, address] as const;
    const entry = { ...data, view: strokeView(world, data), stored };
    this.#pages.add(stored);
    this.#put(entry);
    undo.onFailure(() => this.#take(entry));
    return entry;
  }

  erase(entries: readonly Entry[]): void {
    const { undo, changes } = this.#room;
    if (entries.length === 0) return;
    for (const entry of entries) {
      this.#pages.remove(entry.stored);
      this.#take(entry);
      undo.onFailure(() => this.#put(entry));
    }
    this.#tombstones.add(entries);
    undo.afterFailure(this.#sort);
    changes.event({ type: 'erased', numbers: entries.map(({ number }) => number) });
  }

  eraseWhere(isErased: (entry: Entry) => boolean): void {
    this.erase([...this.entries.values()].filter(isErased));
  }

  discardKeptAside(): void {
    const before = this.#keptAside;
    for (const stored of before) this.#pages.remove(stored);
    this.#keptAside = [];
    this.#room.undo.onFailure(() => {
      this.#keptAside = before;
    });
  }

  #put(entry: Entry): void {
    this.entries.set(entry.number, entry);
    this.views.set(entry.view.id, entry.view);
    this.#count(entry, 1);
  }

  #take(entry: Entry): void {
    this.entries.delete(entry.number);
    this.views.delete(entry.view.id);
    this.#count(entry, -1);
  }

  #count({ player, object, count, stored }: Entry, sign: number): void {
    for (const name of [...payersOf({ player, address: stored[10], count }), `object ${object}`]) {
      const total = this.#totals.get(name) ?? { strokes: 0, points: 0 };
      total.strokes += sign;
      total.points += sign * count;
      if (total.strokes > 0) this.#totals.set(name, total);
      else this.#totals.delete(name);
    }
  }

  readonly #sort = (): void => {
    const entries = [...this.entries.values()].sort((a, b) => a.number - b.number);
    for (const entry of entries) {
      this.#take(entry);
      this.#put(entry);
    }
  };
}

function payersOf({ player, address }: Charge): string[] {
  return ['room', `player ${player}`, ...(address === null ? [] : [`address ${address}`])];
}
