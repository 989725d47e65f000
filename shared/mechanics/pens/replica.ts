import type { DownRecord, RecordOf } from '../../wire/downstream.ts';
import { type Cell, cellsAfter, MAX_STROKE_POINTS, pack, stepsTo } from './grid.ts';
import type { StrokeData, StrokeHeader } from './schema.ts';
import { strokeBucket } from './stroke.ts';

/** A stroke that is under way. */
export interface Draft {
  readonly start: StrokeHeader & { readonly pen: number };
  readonly hand: number;
  readonly cells: readonly Cell[];
}

/** Each hand of each player has one draft at most. */
export function slotOf(player: number, hand: number): number {
  return player * 8 + hand;
}

export function finished({ start, cells }: Draft, number: number): StrokeData {
  const { player, key, object, onCanvas, scale, ink } = start;
  return { player, key, object, onCanvas, scale, ink, number, count: cells.length, packed: pack(cells) };
}

/** What a snapshot says of strokes. */
export function* wholeDrawing(
  strokes: Iterable<StrokeData>,
  drafts: Iterable<Draft>,
  kept: ReadonlySet<number> = new Set(),
): Iterable<DownRecord> {
  const missing = [...strokes].filter(({ number }) => !kept.has(strokeBucket(number)));
  yield { type: 'strokes', strokes: missing, kept: [...kept] };
  for (const { start, hand, cells } of drafts)
    yield { type: 'drawn', player: start.player, hand, start, steps: stepsTo(cells), afterMs: 0 };
}

/** The strokes as the room's records have told them, for a client or a relay. */
export class StrokeReplica {
  /** By number, oldest first. */
  readonly strokes = new Map<number, StrokeData>();
  readonly drafts = new Map<number, Draft>();
  readonly #onChange: ((stroke: StrokeData, isAdded: boolean) => void) | undefined;

  constructor(onChange?: (stroke: StrokeData, isAdded: boolean) => void) {
    this.#onChange = onChange;
  }

  /** A snapshot repeats its frame's events before it gives the state, so one may come for a draft that is not known. */
  drawn({ player, hand, start, steps, number }: RecordOf<'drawn'>): Draft | null {
    const slot = slotOf(player, hand);
    const before = start ? { start, hand, cells: [] } : this.drafts.get(slot);
    if (!before || before.cells.length + steps.length > MAX_STROKE_POINTS) return null;
    const draft = { ...before, cells: [...before.cells, ...cellsAfter(steps, before.cells.at(-1))] };
    if (draft.cells.length === 0) return null;
    this.drafts.set(slot, draft);
    if (number === undefined) return draft;
    this.drafts.delete(slot);
    this.#add(finished(draft, number));
    return draft;
  }

  listed({ strokes, kept }: RecordOf<'strokes'>): void {
    if (kept) {
      const [buckets, given] = [new Set(kept), new Set(strokes.map(({ number }) => number))];
      this.drafts.clear();
      for (const number of this.strokes.keys())
        if (!buckets.has(strokeBucket(number)) && !given.has(number)) this.#remove(number);
    }
    for (const stroke of strokes) this.#add(stroke);
  }

  erased({ numbers }: RecordOf<'erased'>): void {
    for (const number of numbers) this.#remove(number);
  }

  apply(record: DownRecord): void {
    if (record.type === 'drawn') this.drawn(record);
    else if (record.type === 'strokes') this.listed(record);
    else if (record.type === 'erased') this.erased(record);
    else if (record.type === 'gone')
      for (const [slot, { start }] of this.drafts) if (start.object === record.index) this.drafts.delete(slot);
  }

  snapshot(): Iterable<DownRecord> {
    return wholeDrawing(this.strokes.values(), this.drafts.values());
  }

  #add(stroke: StrokeData): void {
    const known = this.strokes.get(stroke.number);
    if (known?.key === stroke.key && known.packed === stroke.packed) return;
    // After an import, a number may be another stroke's.
    this.#remove(stroke.number);
    this.strokes.set(stroke.number, stroke);
    this.#onChange?.(stroke, true);
  }

  #remove(number: number): void {
    const stroke = this.strokes.get(number);
    if (stroke && this.strokes.delete(number)) this.#onChange?.(stroke, false);
  }
}
