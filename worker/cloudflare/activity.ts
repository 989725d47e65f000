import { dollarsPerHour, type Reading, type Usage } from './prices.ts';

/** A room ticks for a second after any one act, which is not worth a report. */
const AWAKE_AFTER_MS = 2000;
/** The time that a rate is measured over, and that any report but one of sleep waits after the last. */
const PERIOD_MS = 30_000;
const RENEW_MS = 300_000;
/** A room that is running renews its report before this, so one that has not is asleep, or has crashed. */
export const ACTIVITY_LASTS_MS: number = RENEW_MS + 2 * PERIOD_MS;
/** A change of rate is news if it is more than both of these. */
const NEWS = { share: 0.25, dollarsPerHour: 0.0002 };

export interface Activity {
  readonly awake?: true | undefined;
  /** Dollars an hour. */
  readonly rate?: number | undefined;
}

/**
 * Decides what the directory should know of a room's activity. It has no timer, which would keep the room awake. So
 * falling asleep, after which there may be no further call, is news at once, and only the rest is made to wait.
 */
export class ActivityMeter {
  /** A new object whenever there is something to report. */
  activity: Activity = {};
  readonly #usage: () => Usage;
  /** From when the room began to tick. */
  #spell: Reading | null = null;
  #period: Reading | null = null;
  #newsMs = -Infinity;

  constructor(usage: () => Usage) {
    this.#usage = usage;
  }

  /** Call after each of the room's handlers. */
  update(ticking: boolean, nowMs: number): void {
    const { awake, rate = 0 } = this.activity;
    this.#spell = ticking ? (this.#spell ?? this.#read(nowMs)) : null;
    this.#period ??= this.#read(nowMs);
    const spell = this.#spell;
    if (awake && !spell) return this.#announce({}, nowMs);
    if (!awake && spell && nowMs - spell.atMs >= AWAKE_AFTER_MS && nowMs - this.#newsMs >= PERIOD_MS) {
      return this.#announce({ awake: true, rate: dollarsPerHour(spell, this.#read(nowMs)) }, nowMs);
    }
    if (nowMs - this.#period.atMs < PERIOD_MS) return;
    const from = this.#period;
    this.#period = this.#read(nowMs);
    const measured = dollarsPerHour(from, this.#period);
    const isNews = Math.abs(measured - rate) > Math.max(NEWS.share * rate, NEWS.dollarsPerHour);
    if (isNews || (rate > 0 && nowMs - this.#newsMs >= RENEW_MS)) this.#announce({ awake, rate: measured }, nowMs);
  }

  #announce(activity: Activity, nowMs: number): void {
    this.activity = activity;
    this.#newsMs = nowMs;
    this.#period = this.#read(nowMs);
  }

  #read(atMs: number): Reading {
    return { atMs, usage: this.#usage() };
  }
}
