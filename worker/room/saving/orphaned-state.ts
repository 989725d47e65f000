import type { ObjectState } from '../../../shared/scene/state.ts';
import type { ObjectRow, PlayerRow, PoseEntry } from '../host/storage-format.ts';
import type { LiveObject } from '../state/live-object.ts';
import { type Undo, UndoMap } from '../state/undo.ts';

/** What is stored but has no place in this world. It is written back as it was, for a world that does have one. */
export class OrphanedState {
  /** Rows and checkpoint entries, by row key. */
  readonly rows: Map<string, ObjectRow>;
  readonly poses: Map<string, PoseEntry>;
  /** Settings of sources that the world lacks, by player. */
  readonly sources = new Map<number, PlayerRow['sources']>();
  readonly #fields = new WeakMap<LiveObject, Map<keyof ObjectState, { stored: unknown; substitute: unknown }>>();

  constructor(undo: Undo) {
    this.rows = new UndoMap(undo);
    this.poses = new UndoMap(undo);
  }

  /** Keeps a field of the row for as long as the object keeps the value that now stands in for it. */
  keep(object: LiveObject, row: ObjectRow, field: keyof ObjectState): void {
    const fields = this.#fields.get(object) ?? new Map();
    this.#fields.set(object, fields.set(field, { stored: row[field], substitute: object[field] }));
  }

  forget(object: LiveObject): void {
    this.#fields.delete(object);
  }

  /** To lay over the object's row. A field that has been set since is newer, and its old value is dropped. */
  fieldsOf(object: LiveObject): Partial<ObjectRow> {
    const fields = this.#fields.get(object);
    if (!fields) return {};
    for (const [field, { substitute }] of fields) if (object[field] !== substitute) fields.delete(field);
    return Object.fromEntries([...fields].map(([field, { stored }]) => [field, stored]));
  }
}
