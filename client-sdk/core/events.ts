import type { RoomEvents } from './api-events.ts';

type Name = keyof RoomEvents;
type Listener = (event: never) => void;

/** Events wait until the client is whole again, so that a listener may call anything. */
export class Events {
  readonly #listeners = new Map<Name, Set<Listener>>();
  #queue: (readonly [Name, unknown] | (() => void))[] = [];
  /** What came with the welcome, before the game could have been listening. */
  #early: (readonly [Name, unknown])[] = [];
  /** A transfer and the closing that follows it. A game that is still loading must not miss them. */
  readonly #lasting: (readonly [Name, unknown])[] = [];
  /** They wait for the game's first frame, or for a task that must follow them. */
  #earlyTasks: (() => void)[] = [];
  /** Listeners that are still to hear an event that is being fired. */
  readonly #calls: (() => void)[] = [];
  #flushing = false;

  on(name: Name, listener: Listener): () => void {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    for (const [earlier, event] of [...this.#early, ...this.#lasting]) if (earlier === name) listener(event as never);
    return () => listeners.delete(listener);
  }

  emit<Type extends Name>(name: Type, event: RoomEvents[Type]): void {
    this.#queue.push([name, event]);
  }

  /** Keeps the spawn, a lost seat and any messages for listeners that are added before `forgetEarly`. */
  keepEarly(): void {
    const events = this.#queue.filter((next) => typeof next !== 'function');
    this.#early = events.filter(([name]) => name === 'moved' || name === 'message' || name === 'seatLost');
    this.#earlyTasks = this.#queue.filter((next) => typeof next === 'function');
    this.#queue = [];
  }

  forgetEarly(): void {
    this.#early.length = 0;
    if (this.#earlyTasks.length > 0) this.#queue.push(...this.#earlyTasks.splice(0));
  }

  flush(): void {
    if (this.#flushing || this.#queue.length === 0) return;
    this.#flushing = true;
    for (const next of this.#queue) {
      if (typeof next === 'function') next();
      else this.fire(next[0], next[1] as never);
    }
    this.#queue.length = 0;
    this.#flushing = false;
  }

  /** Queues work that calls game code, in order with the events. */
  defer(task: () => void): void {
    this.#queue.push(...this.#earlyTasks.splice(0), task);
  }

  /** For a use, which must know whether a listener has ended it before it goes on. */
  fire<Type extends Name>(name: Type, event: RoomEvents[Type]): void {
    if (name === (this.#lasting[0] ? 'closed' : 'transferred')) this.#lasting.push([name, event]);
    for (const listener of this.#listeners.get(name) ?? []) this.#calls.push(() => listener(event as never));
    // If a listener causes another event, the rest hear this one first.
    for (let call = this.#calls.shift(); call; call = this.#calls.shift()) this.guard(call);
  }

  /** Runs game code. What it throws is reported as unhandled, so that it is seen but stops nothing else. */
  guard(code: () => void): boolean {
    try {
      code();
      return true;
    } catch (error) {
      void Promise.reject(error);
      return false;
    }
  }
}
