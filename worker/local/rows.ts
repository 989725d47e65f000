import type { LogEntry } from '../room/host.ts';
import type { RowStore } from './host.ts';

/** A page's storage can be full or turned off. Play goes on, and what is owed is tried again with each later write. */
export function forgivingRows(store: RowStore, log: (entry: LogEntry) => void): RowStore & { retry(): void } {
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
    owed.set(key, value);
    retry();
  }
  return { [Symbol.iterator]: () => store[Symbol.iterator](), set: write, delete: (key) => write(key, null), retry };
}
