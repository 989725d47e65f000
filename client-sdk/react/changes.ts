import { internalsOf } from '../internals.ts';
import { playbacks } from '../replay/playbacks.ts';

const all = new WeakMap<object, Changes>();

/** Says when a room may have changed: after each message, request and frame. Many changes have no event. */
export class Changes {
  version = 0;
  readonly #listeners = new Set<() => void>();
  #isDue = false;
  #isReading = false;

  static of(room: object): Changes {
    const source = playbacks.get(room) ?? internalsOf(room).client;
    const changes = all.get(source) ?? new Changes();
    all.set(source, changes);
    source.onSettled = changes.#settled;
    return changes;
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** Reading `room.nowMs` enters the client, which must not pass for a change. */
  read<Value>(select: () => Value): Value {
    this.#isReading = true;
    try {
      return select();
    } finally {
      this.#isReading = false;
    }
  }

  readonly #settled = (): void => {
    if (this.#isReading) return;
    this.version++;
    if (this.#isDue || this.#listeners.size === 0) return;
    this.#isDue = true;
    queueMicrotask(() => {
      this.#isDue = false;
      for (const listener of [...this.#listeners]) listener();
    });
  };
}
