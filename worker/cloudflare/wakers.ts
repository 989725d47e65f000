/** The runtime throws for a date after 2189. */
const LAST_ALARM_MS = Date.UTC(2189, 0);

/** The two things that call a room back: a timer, which keeps it in memory, and an alarm, which does not. */
export class Wakers {
  readonly #storage: DurableObjectStorage;
  readonly #onTick: () => void;
  #timer: ReturnType<typeof setTimeout> | null = null;
  #tickMs: number | null = null;
  #alarmMs: number | null = null;

  constructor(ctx: DurableObjectState, onTick: () => void) {
    this.#storage = ctx.storage;
    this.#onTick = onTick;
    // Setting an alarm is a billed write, so find out whether the right one is already set.
    void ctx.blockConcurrencyWhile(async () => {
      this.#alarmMs = await ctx.storage.getAlarm();
    });
  }

  get asleep(): boolean {
    return this.#tickMs === null;
  }

  tickAt(tickMs: number | null): void {
    if (tickMs === this.#tickMs) return;
    if (this.#timer !== null) clearTimeout(this.#timer);
    this.#tickMs = tickMs;
    this.#timer = tickMs === null ? null : setTimeout(() => this.#tick(), Math.max(0, Math.ceil(tickMs - Date.now())));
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

  #tick(): void {
    this.#timer = this.#tickMs = null;
    this.#onTick();
  }
}
