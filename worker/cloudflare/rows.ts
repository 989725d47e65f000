import { DEPARTED, META, movedKey, PLAYER, parseRow } from '../room/host/storage-format.ts';
import type { Row } from './bindings.ts';

const TABLE = 'handhold';
/** Holds an import until all of it has arrived. */
const STAGING = 'handhold_import';
/** All but two rows of a room hold under 20 kB, so a page fits in memory. */
const PAGE_ROWS = 200;

/** A reader's place, and what the rows ahead of it held when it began. Null stands for a row that did not exist. */
interface Snapshot {
  after: string | null;
  readonly earlier: Map<string, string | null>;
}

/** A room's one table. It is not created before the first save, so that a room nobody entered stores nothing. */
export class Rows {
  readonly #storage: DurableObjectStorage;
  readonly #snapshots = new Set<Snapshot>();
  /** Rises with each replacement, so that one which is still arriving knows that it has been overtaken. */
  #replacements = 0;

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage;
  }

  /** Every row but those of departed players. Two ranges of the key, so that theirs are not even scanned. */
  readForWaking(): Row[] {
    this.#moveDeparted();
    return [...this.#select('key < ?', [DEPARTED]), ...this.#select('key >= ?', [endOf(DEPARTED)])];
  }

  /** The rows whose keys begin with a prefix, read a page at a time. */
  *withPrefix(prefix: string): Generator<Row, void> {
    for (let page = this.#page('key >= ? AND key < ?', prefix, endOf(prefix)); page.length > 0; ) {
      yield* page;
      page = this.#page('key > ? AND key < ?', (page.at(-1) as Row)[0], endOf(prefix));
    }
  }

  get(key: string): string | undefined {
    return this.#select('key = ?', [key])[0]?.[1];
  }

  isEmpty(): boolean {
    return this.#select('true', [], 1).length === 0;
  }

  /** False once the object has been evicted, and for code that runs on behalf of another object or a request. */
  isReachable(): boolean {
    try {
      return this.#storage.sql.exec('SELECT 1').toArray().length > 0;
    } catch {
      return false;
    }
  }

  /** All or nothing: if `work` throws, its writes are undone. */
  transaction<Value>(work: () => Value): Value {
    return this.#storage.transactionSync(work);
  }

  /** All or nothing. A null value deletes its row. */
  write(changes: ReadonlyMap<string, string | null>): void {
    if (changes.size === 0) return;
    for (const snapshot of this.#snapshots) for (const key of changes.keys()) this.#preserve(snapshot, key);
    this.#writeTo(TABLE, changes);
  }

  /** Gives every row as it was when the first page was taken, however the room changes meanwhile. */
  *pages(): Generator<Row[], void> {
    const snapshot: Snapshot = { after: null, earlier: new Map() };
    this.#snapshots.add(snapshot);
    try {
      for (let page = this.#page('true'); page.length > 0; ) {
        snapshot.after = (page.at(-1) as Row)[0];
        yield page.filter(([key]) => !snapshot.earlier.has(key));
        if (!this.#snapshots.has(snapshot)) throw new Error('The room was reset or imported over during its export.');
        page = this.#page('key > ?', snapshot.after);
      }
    } finally {
      this.#snapshots.delete(snapshot);
    }
    yield [...snapshot.earlier].filter((row): row is [string, string] => row[1] !== null);
  }

  /**
   * Swaps all rows for others, once the last has arrived. `check` then sees the new ones, and throws to keep the old.
   * `done` follows in the same turn, so that nothing which was built on the old rows can write to the new.
   */
  async replace(
    pages: AsyncIterable<Row[]> | Iterable<Row[]>,
    check: () => void,
    done: (count: number) => void,
  ): Promise<number> {
    const { sql } = this.#storage;
    const turn = ++this.#replacements;
    const requireTurn = (): void => {
      if (turn !== this.#replacements) throw new Error('A later import or reset of this room has begun.');
    };
    let count = 0;
    sql.exec(`DROP TABLE IF EXISTS ${STAGING}`);
    try {
      for await (const page of pages) {
        requireTurn();
        if (page.length > 0) this.#writeTo(STAGING, page);
        count += page.length;
      }
      requireTurn();
      this.transaction(() => {
        sql.exec(`DROP TABLE IF EXISTS ${TABLE}`);
        if (count > 0) sql.exec(`ALTER TABLE ${STAGING} RENAME TO ${TABLE}`);
        check();
      });
    } finally {
      if (turn === this.#replacements) sql.exec(`DROP TABLE IF EXISTS ${STAGING}`);
    }
    this.#snapshots.clear();
    done(count);
    return count;
  }

  #page(where: string, ...values: string[]): Row[] {
    return this.#select(where, values, PAGE_ROWS);
  }

  /** The cursor is always read to its end, because an open one locks the table. A negative limit is none. */
  #select(where: string, values: string[], limit = -1): Row[] {
    const { sql } = this.#storage;
    if (sql.exec('SELECT 1 FROM sqlite_master WHERE name = ?', TABLE).toArray().length === 0) return [];
    const query = `SELECT key, value FROM ${TABLE} WHERE ${where} ORDER BY key LIMIT ${limit}`;
    return [...sql.exec(query, ...values).raw<[string, string]>()];
  }

  #writeTo(table: string, changes: Iterable<readonly [string, string | null]>): void {
    const { sql } = this.#storage;
    this.transaction(() => {
      // Without a row id there is no separate index, whose writes would be billed too.
      sql.exec(`CREATE TABLE IF NOT EXISTS ${table} (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID`);
      for (const [key, value] of changes) {
        if (value === null) sql.exec(`DELETE FROM ${table} WHERE key = ?`, key);
        else sql.exec(`INSERT OR REPLACE INTO ${table} VALUES (?, ?)`, key, value);
      }
    });
  }

  /** Copies a row that is about to change, unless the reader has passed it. SQLite's order of keys is not JavaScript's. */
  #preserve({ after, earlier }: Snapshot, key: string): void {
    if (earlier.has(key)) return;
    const { ahead } = this.#storage.sql.exec('SELECT ? > ? AS ahead', key, after).one();
    if (ahead) earlier.set(key, this.get(key) ?? null);
  }

  /** Does the bulk of the migration from format 1 a page at a time, since such a room may not fit in memory. */
  #moveDeparted(): void {
    const isFormat1 = `key = ? AND CASE WHEN json_valid(value) THEN json_extract(value, '$.version') END = 1`;
    if (this.#select(isFormat1, [META]).length === 0) return;
    for (const [key, text] of this.withPrefix(PLAYER)) {
      const moved = movedKey(key, parseRow(key, text));
      if (moved !== null) this.#storage.sql.exec(`UPDATE OR IGNORE ${TABLE} SET key = ? WHERE key = ?`, moved, key);
    }
  }
}

/** The first key after all that have this prefix, which ends in a colon. */
function endOf(prefix: string): string {
  return `${prefix.slice(0, -1)};`;
}
