import { colorField, widthField } from '../../../../shared/mechanics/pens/ink.ts';
import { STROKE_FIELDS } from '../../../../shared/mechanics/pens/rows.ts';
import * as field from '../../../../shared/world/fields.ts';
import type { Parts } from '../../core.ts';
import { type Rows, STROKES, StorageError } from '../../host/storage-format.ts';

/** A page takes no more once its row is about this long. */
const PAGE_LENGTH = 16_000;
const LENGTH_BESIDES_POINTS = 70;

/** A list, because keys would double the size of a short stroke. `address` is the digest of a guest's. */
export type StoredStroke = readonly [
  number: number,
  player: number,
  key: number,
  object: string | null,
  onCanvas: boolean,
  scale: number,
  color: string,
  width: number,
  count: number,
  packed: string,
  address: string | null,
];

const { player, key, onCanvas, scale, count, packed } = STROKE_FIELDS;
const PARTS = Object.entries({
  number: field.integerFrom(1, 999_999_999),
  player,
  key,
  object: field.orNull(field.text),
  onCanvas,
  scale,
  color: colorField,
  width: widthField,
  count,
  packed,
  address: field.orNull(field.text),
});

const pageRow = field.record({
  next: field.integerFrom(1, 999_999_999),
  strokes: field.listOf((value, path): StoredStroke => {
    if (!Array.isArray(value) || value.length !== PARTS.length) return field.expected(path, 'a stroke', value);
    for (const [place, [name, check]] of PARTS.entries()) check(value[place], name);
    return value as unknown as StoredStroke;
  }),
});

interface Page {
  readonly key: string;
  readonly strokes: Set<StoredStroke>;
  length: number;
}

/** Keeps strokes many to a row, so that a full room wakes from a few hundred rows and a change writes one. */
export class Pages {
  /** The number of the next stroke. Each page is written with it. */
  next = 1;
  readonly #room: Parts<'saver' | 'undo'>;
  readonly #pages = new Map<number, Page>();
  readonly #pageOf = new Map<StoredStroke, Page>();

  constructor(room: Parts<'saver' | 'undo'>) {
    this.#room = room;
  }

  /** Gives every stored stroke, oldest first. Throws a `StorageError` for a damaged row. */
  restore(rows: Rows): StoredStroke[] {
    const numbers = new Set<number>();
    for (const [key, value] of rows) {
      if (!key.startsWith(STROKES)) continue;
      try {
        const { next, strokes } = pageRow(value, 'value');
        const page = this.#page(field.count(Number(key.slice(STROKES.length)), 'its number'));
        if (page.key !== key) throw new Error('it is the row of another page');
        this.next = Math.max(this.next, next);
        for (const stroke of strokes) {
          if (stroke[0] >= next || numbers.has(stroke[0])) throw new Error(`stroke ${stroke[0]} is numbered wrongly`);
          numbers.add(stroke[0]);
          this.#put(stroke, page);
        }
      } catch (error) {
        throw new StorageError(`row ${JSON.stringify(key)} cannot be read: ${(error as Error).message}`);
      }
    }
    return [...this.#pageOf.keys()].sort((a, b) => a[0] - b[0]);
  }

  takeNumber(): number {
    this.#room.undo.keep(this);
    return this.next++;
  }

  add(stroke: StoredStroke): void {
    let number = 0;
    while (this.#page(number).length > Math.max(0, PAGE_LENGTH - lengthOf(stroke))) number++;
    const page = this.#page(number);
    this.#put(stroke, page);
    this.#room.undo.onFailure(() => this.#take(stroke, page));
    this.#save(page);
  }

  remove(stroke: StoredStroke): void {
    const page = this.#pageOf.get(stroke) as Page;
    this.#take(stroke, page);
    this.#room.undo.onFailure(() => this.#put(stroke, page));
    this.#save(page);
    // The first page is never deleted, so that no number is given twice.
    if (page.strokes.size === 0) this.#save(this.#page(0));
  }

  #page(number: number): Page {
    const page = this.#pages.get(number) ?? { key: STROKES + number, strokes: new Set(), length: 0 };
    this.#pages.set(number, page);
    return page;
  }

  #put(stroke: StoredStroke, page: Page): void {
    page.strokes.add(stroke);
    page.length += lengthOf(stroke);
    this.#pageOf.set(stroke, page);
  }

  #take(stroke: StoredStroke, page: Page): void {
    page.strokes.delete(stroke);
    page.length -= lengthOf(stroke);
    this.#pageOf.delete(stroke);
  }

  #save(page: Page): void {
    this.#room.saver.row(page.key, () =>
      page.strokes.size > 0 || page === this.#page(0) ? { next: this.next, strokes: [...page.strokes] } : undefined,
    );
  }
}

function lengthOf(stroke: StoredStroke): number {
  return LENGTH_BESIDES_POINTS + stroke[9].length;
}
