import { STROKE_FIELDS } from '../../../../shared/mechanics/pens/rows.ts';
import type { StrokeData } from '../../../../shared/mechanics/pens/schema.ts';
import * as field from '../../../../shared/world/fields.ts';
import type { Parts } from '../../core.ts';
import { ERASED_STROKES, type Rows, StorageError } from '../../host/storage-format.ts';

/** A client sends again only its newest strokes: those of the few seconds in which it heard nothing. */
const MAX_PER_PLAYER = 128;
const MAX_IN_ALL = 4096;

type Tombstone = readonly [number: number, player: number, key: number];

const row = field.listOf((value, path): Tombstone => {
  if (!Array.isArray(value) || value.length !== 3) return field.expected(path, 'an erased stroke', value);
  return [field.count(value[0], path), field.count(value[1], path), STROKE_FIELDS.key(value[2], path)];
});

/** Remembers erased strokes, since an author who never heard that one was stored will send it again. */
export class Tombstones {
  readonly #room: Parts<'saver' | 'undo'>;
  /** The newest stroke first. */
  #list: readonly Tombstone[] = [];

  constructor(room: Parts<'saver' | 'undo'>) {
    this.#room = room;
  }

  restore(rows: Rows): void {
    try {
      this.#list = row(rows.get(ERASED_STROKES) ?? [], 'value');
    } catch (error) {
      throw new StorageError(`row "${ERASED_STROKES}" cannot be read: ${(error as Error).message}`);
    }
  }

  has(player: number, key: number): boolean {
    return this.#list.some((each) => each[1] === player && each[2] === key);
  }

  add(strokes: readonly StrokeData[]): void {
    const added = strokes.filter(({ player }) => player > 0).map((s): Tombstone => [s.number, s.player, s.key]);
    if (added.length === 0) return;
    const before = this.#list;
    const counts = new Map<number, number>();
    const isKept = ([, player]: Tombstone): boolean => {
      const count = (counts.get(player) ?? 0) + 1;
      counts.set(player, count);
      return count <= MAX_PER_PLAYER;
    };
    const all = [...added, ...before].sort((a, b) => b[0] - a[0]);
    this.#list = all.filter(isKept).slice(0, MAX_IN_ALL);
    this.#room.undo.onFailure(() => {
      this.#list = before;
    });
    this.#room.saver.row(ERASED_STROKES, () => this.#list);
  }
}
