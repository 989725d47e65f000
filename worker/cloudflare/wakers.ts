import { type HandlerClock, TickTimer } from '../room/host/tick-timer.ts';

/** The runtime throws for a date after 2189. */
const LAST_ALARM_MS = Date.UTC(2189, 0);

export const RUNTIME_CLOCK: HandlerClock = {
  now: () => Date.now(),
  setTimer(delayMs, run): () => void {
    const timer = setTimeout(run, Math.ceil(delayMs));
    return () => clearTimeout(timer);
  },
};

/** The two things that call a room back: a timer, which keeps it in memory, and an alarm, which does not. */
export class Wakers {
  readonly tick: TickTimer;
  readonly #storage: DurableObjectStorage;
  #alarmMs: number | null = null;

  constructor(ctx: DurableObjectState, onTick: () => void) {
    this.#storage = ctx.storage;
    this.tick = new TickTimer(RUNTIME_CLOCK, onTick);
    // Setting an alarm is a billed write, so find out whether the right one is already set.
    void ctx.blockConcurrencyWhile(async () => {
      this.#alarmMs = await ctx.storage.getAlarm();
    });
  }

  get asleep(): boolean {
    return this.tick.asleep;
  }

  wakeAt(wakeMs: number | null): void {
    const alarmMs = wakeMs === null ? null : Math.min(Math.ceil(wakeMs), LAST_ALARM_MS);
    if (alarmMs === this.#alarmMs) return;
    this.#alarmMs = alarmMs;
    // A write that fails resets the object, and nothing sent after it gets out, so there is nothing to wait for.
    void (alarmMs === null ? this.#storage.deleteAlarm() : this.#storage.setAlarm(alarmMs));
  }

  alarmRang(): void {
    this.#alarmMs = null;
  }
}
