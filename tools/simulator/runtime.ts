import type { HandlerClock } from '../../worker/room/host/tick-timer.ts';
import type { VirtualClock } from './clock.ts';

/** A realistic time of day, so that code which takes time for a small number shows up. */
const EPOCH_MS = 1_800_000_000_000;
/** So that a timer which sets itself again cannot stop time. */
const MIN_DELAY_MS = 1 / 16;

/**
 * Runs a room's handlers as Cloudflare's network does, and local workerd does not: the clock that they see stands
 * still while they run, and never passes a pending timer. A late timer therefore sees the time that it was set for.
 */
export class Runtime implements HandlerClock {
  epochMs = EPOCH_MS;
  readonly #clock: VirtualClock;
  readonly #timers = new Set<{ readonly dueMs: number }>();
  /** Handlers that a stalled room has yet to run. One queue keeps them in order, however stalls overlap. */
  readonly #waiting: (() => void)[] = [];
  #stalledUntilMs = 0;

  constructor(clock: VirtualClock) {
    this.#clock = clock;
  }

  now(): number {
    return this.#toTimeOfDay(this.#heldMs());
  }

  /** The true time, which the runtime itself goes by. */
  timeOfDay(): number {
    return this.#toTimeOfDay(this.#clock.nowMs);
  }

  setTimer(delayMs: number, run: () => void): () => void {
    const timer = { dueMs: this.#heldMs() + Math.max(delayMs, MIN_DELAY_MS) };
    this.#timers.add(timer);
    const cancel = this.#clock.at(timer.dueMs, () =>
      this.dispatch(() => {
        try {
          if (this.#timers.has(timer)) run();
        } finally {
          this.#timers.delete(timer);
        }
      }),
    );
    return () => {
      cancel();
      this.#timers.delete(timer);
    };
  }

  /** An alarm does not hold the clock back. */
  setAlarm(delayMs: number, run: () => void): () => void {
    return this.#clock.at(this.#clock.nowMs + Math.max(delayMs, MIN_DELAY_MS), run);
  }

  dispatch(handler: () => void): void {
    this.#waiting.push(handler);
    this.#runWaiting();
  }

  stall(durationMs: number): void {
    this.#stalledUntilMs = Math.max(this.#stalledUntilMs, this.#clock.nowMs + durationMs);
    this.#clock.at(this.#stalledUntilMs, () => this.#runWaiting());
  }

  #runWaiting(): void {
    // A handler may stall the room again, as a slow rule does.
    while (this.#waiting.length > 0 && this.#clock.nowMs >= this.#stalledUntilMs) this.#waiting.shift()?.();
  }

  #heldMs(): number {
    let heldMs = this.#clock.nowMs;
    for (const { dueMs } of this.#timers) heldMs = Math.min(heldMs, dueMs);
    return heldMs;
  }

  #toTimeOfDay(ms: number): number {
    return Math.round((ms + this.epochMs) * 8) / 8;
  }
}
