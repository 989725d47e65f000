import type { Row } from './bindings.ts';

/** A room's one table. It is not created before the first save, so that a room nobody entered stores nothing. */
export class Rows {
  readonly #storage: DurableObjectStorage;

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage;
  }

  read(): Row[] {
    const { sql } = this.#storage;
    if (sql.exec("SELECT 1 FROM sqlite_master WHERE name = 'handhold'").toArray().length === 0) return [];
    return [...sql.exec('SELECT key, value FROM handhold').raw<[string, string]>()];
  }

  /** All or nothing. A null value deletes its row. */
  write(changes: ReadonlyMap<string, string | null>): void {
    if (changes.size === 0) return;
    const { sql } = this.#storage;
    this.#storage.transactionSync(() => {
      // Without a row id there is no separate index, whose writes would be billed too.
      sql.exec('CREATE TABLE IF NOT EXISTS handhold (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID');
      for (const [key, value] of changes) {
        if (value === null) sql.exec('DELETE FROM handhold WHERE key = ?', key);
        else sql.exec('INSERT OR REPLACE INTO handhold VALUES (?, ?)', key, value);
      }
    });
  }

  replace(rows: readonly Row[]): void {
    this.#storage.transactionSync(() => {
      this.#storage.sql.exec('DROP TABLE IF EXISTS handhold');
      this.write(new Map(rows));
    });
  }
}
