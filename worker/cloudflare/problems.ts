import type { LogEntry } from '../room/host/contract.ts';
import type { Problem } from './admin-answers.ts';
import type { Rows } from './rows.ts';

const KEY = 'handhold:problems';
/** Of each level, so that warnings, which any client can cause, never push an error out. */
const MAX_KEPT = 25;
const MAX_DETAIL_LENGTH = 1000;
/** Each write is billed. After a burst, there is one at most this often. */
const WRITE_EVERY_MS = 10_000;
const BURST = 10;

interface Stored {
  problems: Problem[];
  /** When the writes so far will have been made up for. */
  paidMs: number;
}

/** A room's latest warnings and errors. They are stored apart from its rows, and read only once they are needed. */
export class Problems {
  readonly #storage: DurableObjectStorage;
  readonly #rows: Rows;
  #stored: Stored | undefined;
  #unsaved = false;

  constructor(storage: DurableObjectStorage, rows: Rows) {
    this.#storage = storage;
    this.#rows = rows;
  }

  latest(): Problem[] {
    return this.#read().problems;
  }

  note({ level, event, ...fields }: LogEntry): void {
    if (level === 'info') return;
    const texts = Object.entries(fields).flatMap(([name, value]) => {
      const text = typeof value === 'string' ? value : JSON.stringify(value ?? null);
      return value === null ? [] : [[name, text.slice(0, MAX_DETAIL_LENGTH)]];
    });
    const details: Problem['details'] = Object.fromEntries(texts);
    const stored = this.#read();
    const text = JSON.stringify(details);
    const same = stored.problems.find((old) => old.event === event && JSON.stringify(old.details) === text);
    const others = stored.problems.filter((old) => old !== same);
    const oldest = others.filter((old) => old.level === level)[MAX_KEPT - 1];
    const problem = { atMs: Date.now(), count: (same?.count ?? 0) + 1, level, event, details };
    stored.problems = [problem, ...others.filter((old) => old !== oldest)];
    this.#unsaved = true;
  }

  /** Call after each handler. What has to wait is saved by a later one, since a timer would keep the room awake. */
  save(): void {
    if (!this.#unsaved) return;
    const stored = this.#read();
    const paidMs = Math.max(stored.paidMs, Date.now()) + WRITE_EVERY_MS;
    if (paidMs > Date.now() + BURST * WRITE_EVERY_MS) return;
    this.#unsaved = false;
    stored.paidMs = paidMs;
    try {
      // A room that nobody has entered stores nothing.
      if (!this.#rows.isEmpty()) this.#storage.kv.put(KEY, stored);
    } catch {
      // The problem may be that storage has failed. It is in the Worker's log too.
    }
  }

  /** They name players, so they go when the room is reset. */
  erase(): void {
    this.#stored = { problems: [], paidMs: 0 };
    this.#storage.kv.delete(KEY);
  }

  #read(): Stored {
    try {
      this.#stored ??= this.#storage.kv.get<Stored>(KEY);
    } catch {
      // As in `save`.
    }
    this.#stored ??= { problems: [], paidMs: 0 };
    return this.#stored;
  }
}
