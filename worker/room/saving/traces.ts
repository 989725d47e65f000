import { TRACE } from '../host/storage-format.ts';
import type { Saver } from './saver.ts';

/** Where a player was sent, and the pass that admits them there. */
export interface Forward {
  readonly to: string;
  readonly pass: string;
}

/** What each sort of trace holds. */
interface Sorts {
  /** By a transfer's id: it has arrived here, with these passes. No repeat of it can then make a second copy. */
  receipt: { readonly passes: readonly string[] };
  /** By a pass or an old resume token: whose it is and, once they have been sent on, where to. */
  token: { readonly account: string | null; readonly forward?: Forward };
  /** By an account: where it is while its journey lasts, and when it has lately been told so without a token. */
  account: { readonly forward: Forward; readonly journey: string; readonly toldMs: readonly number[] };
  /** By the id of one of the world's objects: how often it has been sent away. */
  departures: { readonly count: number };
}

/** What finished transfers leave behind. These rows are read on demand, so they cost a waking room nothing. */
export class Traces {
  readonly #saver: Saver;
  readonly #readRow: (key: string) => string | undefined;

  constructor(saver: Saver, readRow: (key: string) => string | undefined) {
    this.#saver = saver;
    this.#readRow = readRow;
  }

  /** A damaged one is empty. It still shows that there was one. */
  get<Sort extends keyof Sorts>(sort: Sort, name: string): Partial<Sorts[Sort]> | undefined {
    const key = keyOf(sort, name);
    const unwritten = this.#saver.unwritten(key);
    if (unwritten) return unwritten() as Sorts[Sort] | undefined;
    const text = this.#readRow(key);
    try {
      return text === undefined ? undefined : { ...JSON.parse(text) };
    } catch {
      return {};
    }
  }

  /** Undefined deletes it. */
  set<Sort extends keyof Sorts>(sort: Sort, name: string, trace: Sorts[Sort] | undefined): void {
    if (trace || this.get(sort, name)) this.#saver.row(keyOf(sort, name), () => trace);
  }
}

function keyOf(sort: string, name: string): string {
  return TRACE + JSON.stringify([sort, name]);
}
