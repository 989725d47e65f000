import { clamp } from '../../../shared/math/vectors.ts';
import { TICK_MS } from '../../../shared/world/limits.ts';

const WINDOW_MS = 2000;
const CAPACITY = 64;
const MARGIN_MS = 4;
/** Anything later than this behind the quickest arrival is a stall, which no delay is worth hiding. */
const MAX_DELAY_MS = 300;
/** Arrivals this close together were held up together. */
const BURST_MS = 20;
/** Shares of real time by which the drawn time may run slow or fast to reach its delay. */
const MAX_SLOWING = 0.25;
const MAX_HURRYING = 0.1;

/** Chooses which moment of a remote time line to draw: late enough that the next sample has nearly always come. */
export class Playout {
  /** The moment to draw. Infinity, so the newest sample, until anything has arrived. */
  timeMs = Infinity;
  readonly #arrivals = new Float64Array(CAPACITY).fill(-Infinity);
  readonly #lags = new Float64Array(CAPACITY);
  readonly #intervals = new Float64Array(CAPACITY);
  #next = 0;
  /** The usual gap. It falls at once and rises slowly. */
  #paceMs = 0;
  #lastArrivalMs = -Infinity;
  #leastLagMs = 0;
  #wantedMs = 0;
  /** Local time less drawn time. */
  #offsetMs = Number.NaN;

  get delayMs(): number {
    return this.#offsetMs - this.#leastLagMs || 0;
  }

  /**
   * `gapMs` is since the sample before, which is when the picture began to need this one. Samples that a slow link
   * was not sent add `skippedMs` to that.
   */
  observe(stampMs: number, gapMs: number, nowMs: number, skippedMs = 0): void {
    // One long gap is a sender that stood still for a moment, and no reason to draw it late from now on.
    const intervalMs = Math.min(gapMs, Math.max(this.#paceMs, TICK_MS) + TICK_MS) + skippedMs;
    this.#paceMs = Math.min(gapMs, this.#paceMs + TICK_MS / 2);
    const arrivals = this.#arrivals;
    const lags = this.#lags;
    arrivals[this.#next] = nowMs;
    lags[this.#next] = nowMs - stampMs;
    this.#intervals[this.#next] = intervalMs;
    this.#next = (this.#next + 1) % CAPACITY;

    let sinceMs = nowMs - WINDOW_MS;
    let least = Infinity;
    for (let i = 0; i < CAPACITY; i++)
      if ((arrivals[i] as number) > sinceMs) least = Math.min(least, lags[i] as number);
    for (let i = 0; i < CAPACITY; i++) {
      if ((lags[i] as number) > least + MAX_DELAY_MS) sinceMs = Math.max(sinceMs, (arrivals[i] as number) + BURST_MS);
    }
    let needed = least + intervalMs;
    for (let i = 0; i < CAPACITY; i++) {
      if ((arrivals[i] as number) > sinceMs)
        needed = Math.max(needed, (lags[i] as number) + (this.#intervals[i] as number));
    }
    this.#leastLagMs = least;
    this.#wantedMs = needed + MARGIN_MS;
    // After a pause nothing is moving, so the delay can change at once.
    const paused = nowMs - this.#lastArrivalMs > WINDOW_MS;
    if (paused || !(Math.abs(this.#wantedMs - this.#offsetMs) <= MAX_DELAY_MS)) this.#offsetMs = this.#wantedMs;
    this.#lastArrivalMs = nowMs;
  }

  advance(nowMs: number, frameMs: number): void {
    if (Number.isNaN(this.#offsetMs)) return;
    this.#offsetMs += clamp(this.#wantedMs - this.#offsetMs, -MAX_HURRYING * frameMs, MAX_SLOWING * frameMs);
    this.timeMs = nowMs - this.#offsetMs;
  }
}
