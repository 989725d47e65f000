import { FRAME_TIME_SPAN, wireTime } from '../../../shared/wire/downstream.ts';
import { ACK_BYTES, type Ack } from '../../../shared/wire/upstream.ts';

/** A link that has stopped altogether sends no report, so this much unread also stops poses and motion. */
const BLOCKED_BYTES = 4 * ACK_BYTES;
const OVERFLOW_BYTES = 64 * ACK_BYTES;
/** One rule can send more than that at once, so a client is closed only if it gains nothing in this long. */
const OVERFLOW_MS = 5000;
const MAX_BYTES = 512 * ACK_BYTES;
/** The share of a link's measured rate that is used at first. The rest drains its queue. */
const FIRST_SHARE = 0.8;
/** The rate has doubled after this long. It rises ever faster, to find out whether the link has recovered. */
const DOUBLING_MS = 8000;
const MIN_BYTES_PER_SECOND = 256;
/** No link is this slow. It is a page that reads one message between long tasks, and soon catches up if little waits. */
const STALLED_BYTES_PER_SECOND = 128;
const SHORT_QUEUE_BYTES = 2048;

/** How far behind a client is, and how much its link can take. The platform does not say, so clients acknowledge. */
export class Backlog {
  sentBytes = 0;
  unread = 0;
  /** A snapshot may be larger than any limit, so it does not count until it could have been read. */
  excused = 0;
  overflow: { readonly sinceMs: number; readonly unread: number } | null = null;
  /** The link's rate when the client last reported a queue, and when all that has been sent should have left it. */
  budget: { readonly bytesPerSecond: number; readonly sinceMs: number; freeMs: number } | null = null;

  get isBlocked(): boolean {
    return this.unread > BLOCKED_BYTES;
  }

  /** How near it is to overflowing, which it does at 1. */
  get fullness(): number {
    return (this.unread - this.excused) / OVERFLOW_BYTES;
  }

  /** Whether a tick sent now would wait behind other bytes. */
  isBusy(nowMs: number): boolean {
    return this.isBlocked || (this.budget !== null && this.budget.freeMs > nowMs);
  }

  hasOverflowed(nowMs: number): boolean {
    const { unread, overflow } = this;
    const behind = unread - this.excused;
    if (behind <= OVERFLOW_BYTES) this.overflow = null;
    else if (!overflow || unread < overflow.unread) this.overflow = { sinceMs: nowMs, unread };
    return behind > MAX_BYTES || nowMs - (this.overflow?.sinceMs ?? nowMs) >= OVERFLOW_MS;
  }

  sent(bytes: number, isSnapshot: boolean, nowMs: number): void {
    const { budget } = this;
    this.sentBytes += bytes;
    this.unread += bytes;
    if (isSnapshot) this.excused += bytes;
    if (!budget) return;
    const share = FIRST_SHARE * 2 ** (((nowMs - budget.sinceMs) / DOUBLING_MS) ** 2);
    budget.freeMs = Math.max(budget.freeMs, nowMs) + (1000 * bytes) / (share * budget.bytesPerSecond);
  }

  acknowledged({ bytes, queue }: Ack, nowMs: number): void {
    this.unread = Math.max(0, this.unread - bytes);
    this.excused = Math.max(0, this.excused - bytes);
    if (!queue || (queue.bytesPerSecond < STALLED_BYTES_PER_SECOND && this.unread < SHORT_QUEUE_BYTES)) return;
    const bytesPerSecond = Math.max(MIN_BYTES_PER_SECOND, queue.bytesPerSecond);
    // The link has gone on draining while the report travelled.
    const agoMs = wireTime(nowMs - queue.readMs);
    const readMs = agoMs < FRAME_TIME_SPAN / 2 ? nowMs - agoMs : nowMs;
    this.budget = { bytesPerSecond, sinceMs: nowMs, freeMs: readMs + (1000 * this.unread) / bytesPerSecond };
  }
}
