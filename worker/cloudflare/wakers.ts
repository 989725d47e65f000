import type { HandlerClock } from '../room/host/tick-timer.ts';

/** The runtime throws for a date after 2189. */
const LAST_ALARM_MS = Date.UTC(2189, 0);

export const RUNTIME_CLOCK: HandlerClock = {
  now: () => Date.now(),
  setTimer(delayMs, run): () => void {
    const timer = setTimeout(run, Math.ceil(delayMs));
    return () => clearTimeout(timer);
  },
};

/** Calls a room back without keeping it in memory, as a timer would. */
export class Alarm {
  /** Each is billed. */
  readonly totals = { writes: 0, rings: 0 };
  readonly #storage: DurableObjectStorage;
  #alarmMs: number | null = null;
  #called = false;
  /** Those who wait in `newChain`. */
  readonly #waiting: (() => void)[] = [];

  constructor(ctx: DurableObjectState) {
    this.#storage = ctx.storage;
    // Setting an alarm is a billed write, so find out whether the right one is already set.
    void ctx.blockConcurrencyWhile(async () => {
      this.#alarmMs = await ctx.storage.getAlarm();
    });
  }

  set(wakeMs: number | null): void {
    // It is about to ring, and is set again then.
    if (this.#waiting.length > 0) return;
    const alarmMs = wakeMs === null ? null : Math.min(Math.ceil(wakeMs), LAST_ALARM_MS);
    if (alarmMs === this.#alarmMs) return;
    this.#alarmMs = alarmMs;
    this.totals.writes++;
    // A write that fails resets the object, and nothing sent after it gets out, so there is nothing to wait for.
    void (alarmMs === null ? this.#storage.deleteAlarm() : this.#storage.setAlarm(alarmMs));
  }

  /** Notes a call from outside, which may have come through other objects. */
  called(): void {
    this.#called = true;
  }

  /**
   * Resolves once a request that leaves this object would begin a chain. Cloudflare limits a chain's depth, and counts
   * what leaves an object as part of the last request that entered it. An alarm is part of no chain.
   */
  async newChain(): Promise<void> {
    if (!this.#called) return;
    // Never the time of an alarm that is still ringing.
    this.set(Date.now() + 1);
    await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }

  rang(): void {
    this.totals.rings++;
    this.#alarmMs = null;
    this.#called = false;
    for (const resolve of this.#waiting.splice(0)) resolve();
  }
}
