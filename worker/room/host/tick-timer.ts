/** The clock and the timers that a host's handlers see. */
export interface HandlerClock {
  now(): number;
  /** Returns a function that cancels the timer. */
  setTimer(delayMs: number, run: () => void): () => void;
}

/** Waiting messages go before a late tick, but for no longer than this. */
const MAX_PUT_OFF_MS = 250;

/**
 * A host's timer for the next tick.
 *
 * On Cloudflare's network the clock never passes a pending timer, so a room that always has one cannot see that it is
 * late. After a stall it would take its waiting messages at the old time and then race through the missed ticks, which
 * to the room is a long silence from every player. So a handler that finds the timer due cancels it, to learn the time.
 */
export class TickTimer {
  readonly #clock: HandlerClock;
  readonly #onTick: () => void;
  #tickMs: number | null = null;
  #cancel: (() => void) | null = null;
  #putOffSinceMs: number | null = null;

  constructor(clock: HandlerClock, onTick: () => void) {
    this.#clock = clock;
    this.#onTick = onTick;
  }

  get asleep(): boolean {
    return this.#tickMs === null;
  }

  /** Call at the start of each handler, before it reads the clock. `set` must follow. It may run the tick. */
  releaseClock(): void {
    // A clock may round the time at which it is held.
    if (this.#tickMs === null || this.#clock.now() < this.#tickMs - 0.5) return;
    this.#clear();
    const nowMs = this.#clock.now();
    this.#putOffSinceMs ??= nowMs;
    if (nowMs - this.#putOffSinceMs > MAX_PUT_OFF_MS) this.#tick();
  }

  set(tickMs: number | null): void {
    if (tickMs === this.#tickMs) return;
    this.#clear();
    this.#tickMs = tickMs;
    if (tickMs === null) this.#putOffSinceMs = null;
    else this.#cancel = this.#clock.setTimer(Math.max(0, tickMs - this.#clock.now()), () => this.#tick());
  }

  #clear(): void {
    this.#cancel?.();
    this.#cancel = this.#tickMs = null;
  }

  #tick(): void {
    this.#cancel = this.#tickMs = this.#putOffSinceMs = null;
    this.#onTick();
  }
}
