import { wireTime } from '../../shared/wire/downstream.ts';
import { ACK_BYTES, type Ack } from '../../shared/wire/upstream.ts';

/** Frames are in a queue if each, for a whole interval, is this much later than the quickest. A burst is not one. */
const QUEUED_MS = 120;
const INTERVAL_MS = 400;
/** Lateness that changes by less than this over an interval, even after a report, is a longer route. */
const STEADY_MS = 30;
/** How fast the two ends' clocks may drift apart. */
const DRIFT = 0.001;

/** Counts what one socket has read, and notices when the link is too slow for what the room sends. */
export class Downlink {
  unacknowledged = 0;
  #queue: Ack['queue'];
  /** Local time less room time, for the quickest frame. */
  #leastLagMs = Infinity;
  #arrivedMs = 0;
  /** The run of late frames that is being measured. */
  #late: { readonly sinceMs: number; readonly byMs: number; readonly reported: boolean; bytes: number } | null = null;

  get isAckDue(): boolean {
    return this.unacknowledged >= ACK_BYTES || this.#queue !== undefined;
  }

  /** `roomMs` is when the room sent these bytes. */
  received(bytes: number, roomMs: number, nowMs: number): void {
    const gapMs = nowMs - this.#arrivedMs;
    this.#arrivedMs = nowMs;
    this.unacknowledged += bytes;
    this.#leastLagMs = Math.min(nowMs - roomMs, this.#leastLagMs + DRIFT * gapMs);
    const byMs = nowMs - roomMs - this.#leastLagMs;
    const late = this.#late;
    if (byMs < QUEUED_MS) {
      this.#late = null;
    } else if (!late || gapMs > byMs) {
      // The link was idle before this frame, so the gap says nothing about its rate.
      this.#late = { sinceMs: nowMs, byMs, reported: false, bytes: 0 };
    } else {
      late.bytes += bytes;
      const spanMs = nowMs - late.sinceMs;
      if (spanMs < INTERVAL_MS) return;
      this.#late = { sinceMs: nowMs, byMs, reported: true, bytes: 0 };
      if (late.reported && Math.abs(byMs - late.byMs) < STEADY_MS) this.#leastLagMs += byMs;
      else this.#queue = { bytesPerSecond: Math.round((1000 * late.bytes) / spanMs), readMs: 0 };
    }
  }

  takeAck(): Ack {
    const queue = this.#queue && { ...this.#queue, readMs: wireTime(this.#arrivedMs - this.#leastLagMs) };
    const bytes = this.unacknowledged;
    this.unacknowledged = 0;
    this.#queue = undefined;
    return { bytes, queue };
  }
}
