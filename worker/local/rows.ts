import type { LogEntry } from '../room/host/contract.ts';
import { DEPARTED } from '../room/host/storage-format.ts';
import type { ReadableRows, RowStore } from './host.ts';

/** A page's storage can be full or turned off. Play goes on, and what is owed is tried again with each later write. */
export function forgivingRows(store: RowStore, log: (entry: LogEntry) => void): ReadableRows & { retry(): void } {
  // A store need not have `get`, so reads are answered from a copy that is made on the first.
  let copy: Map<string, string> | undefined;
  const rows = (): Map<string, string> => (copy ??= new Map(store));
  const owed = new Map<string, string | null>();
  let failing = false;
  function retry(): void {
    try {
      for (const [key, value] of owed) {
        if (value === null) store.delete(key);
        else store.set(key, value);
        owed.delete(key);
      }
      failing = false;
    } catch (error) {
      if (!failing) log({ level: 'error', event: 'storageFailed', error: String(error) });
      failing = true;
    }
  }
  function write(key: string, value: string | null): void {
    if (value === null) rows().delete(key);
    else rows().set(key, value);
    // Writes are retried in the order that they were made, so that a row which moves is never in neither place.
    owed.delete(key);
    owed.set(key, value);
    retry();
  }
  return {
    [Symbol.iterator]: () => rows().entries(),
    get: (key) => rows().get(key),
    set: write,
    delete: (key) => write(key, null),
    retry,
  };
}

/** A store that remembers which of its rows are read on waking, so that only the first wake passes over the rest. */
export class IndexedRows {
  readonly #store: ReadableRows;
  #wakingKeys: Set<string> | undefined;

  constructor(store: ReadableRows) {
    this.#store = store;
  }

  readForWaking(): [string, string][] {
    this.#wakingKeys ??= new Set(Array.from(this.#store, ([key]) => key).filter((key) => !key.startsWith(DEPARTED)));
    return [...this.#wakingKeys].flatMap((key) => {
      const text = this.get(key);
      return text === undefined ? [] : [[key, text]];
    });
  }

  get(key: string): string | undefined {
    return this.#store.get(key);
  }

  /** A null value deletes its row. */
  write(changes: ReadonlyMap<string, string | null>): void {
    for (const [key, value] of changes) {
      if (value === null) {
        this.#store.delete(key);
        this.#wakingKeys?.delete(key);
      } else {
        this.#store.set(key, value);
        if (!key.startsWith(DEPARTED)) this.#wakingKeys?.add(key);
      }
    }
  }
}
