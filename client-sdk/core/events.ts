import type { RoomEvents } from './api.ts';

type Name = keyof RoomEvents;
type Listener = (event: never) => void;

/** Events wait until the client is whole again, so that a listener may call anything. */
export class Events {
  readonly #listeners = new Map<Name, Set<Listener>>();
  readonly #queue: (readonly [Name, unknown])[] = [];
  /** What came with the welcome, before the game could have been listening. */
  #early: (readonly [Name, unknown])[] = [];
  #flushing = false;

  on(name: Name, listener: Listener): () => void {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    for (const [earlier, event] of this.#early) if (earlier === name) listener(event as never);
    return () => listeners.delete(listener);
  }

  emit<Type extends Name>(name: Type, event: RoomEvents[Type]): void {
    this.#queue.push([name, event]);
  }

  /** Keeps the spawn and any messages for listeners that are added before `forgetEarly`. */
  keepEarly(): void {
    this.#early = this.#queue.splice(0).filter(([name]) => name === 'moved' || name === 'message');
  }

  forgetEarly(): void {
    this.#early.length = 0;
  }

  flush(): void {
    if (this.#flushing || this.#queue.length === 0) return;
    this.#flushing = true;
    for (const [name, event] of this.#queue) {
      for (const listener of [...(this.#listeners.get(name) ?? [])]) {
        try {
          listener(event as never);
        } catch (error) {
          // Reported as unhandled, so that it is seen but costs no other listener its event.
          void Promise.reject(error);
        }
      }
    }
    this.#queue.length = 0;
    this.#flushing = false;
  }
}
