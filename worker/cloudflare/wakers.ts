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
  readonly #storage: DurableObjectStorage;
  #alarmMs: number | null = null;

  constructor(ctx: DurableObjectState) {
    this.#storage = ctx.storage;
    // Setting an alarm is a billed write, so find out whether the right one is already set.
    void ctx.blockConcurrencyWhile(async () => {
      this.#alarmMs = await ctx.storage.getAlarm();
    });
  }

  set(wakeMs: number | null): void {
    const alarmMs = wakeMs === null ? null : Math.min(Math.ceil(wakeMs), LAST_ALARM_MS);
    if (alarmMs === this.#alarmMs) return;
    this.#alarmMs = alarmMs;
    // A write that fails resets the object, and nothing sent after it gets out, so there is nothing to wait for.
    void (alarmMs === null ? this.#storage.deleteAlarm() : this.#storage.setAlarm(alarmMs));
  }

  rang(): void {
    this.#alarmMs = null;
  }
}
