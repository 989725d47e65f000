import { clamp } from '../../../shared/math/vectors.ts';
import { DEAD_CONNECTION_MS } from '../../../shared/world/limits.ts';

const MAX_BEHIND_MS = 3000;
/** How long after a silence its burst may take to arrive. */
const BURST_MS = 1000;
/** Stamps that stay further behind than this come from a clock that paused, not from a stall. */
const LAGGING_MS = 1000;
const LAGGING_FOR_MS = 2000;
const LAGGING_PACKETS = 10;

/**
 * A client's time stamps, on the room's clock. Packets arrive in bursts, so cooldowns and movement are
 * judged by these. They never pass the room's clock, so a client cannot make time; it can only save some up.
 */
export class Stamps {
  nowMs: number;
  #heardMs: number;
  #silenceMs = 0;
  #silenceEndedMs = 0;
  #lag: { sinceMs: number; leastMs: number; packets: number } | null = null;

  constructor(stampMs: number) {
    this.nowMs = stampMs;
    this.#heardMs = stampMs;
  }

  /** Returns the time that has passed for the client, up to what can be saved. */
  advance(gapMs: number, roomMs: number): number {
    if (roomMs - this.#heardMs > BURST_MS) {
      this.#silenceMs = Math.min(roomMs - this.#heardMs, DEAD_CONNECTION_MS);
      this.#silenceEndedMs = roomMs;
    }
    this.#heardMs = roomMs;
    // What was sent during a stall is as old as the stall was long, and just as honest.
    const behindMs = Math.max(MAX_BEHIND_MS, roomMs - this.#silenceEndedMs < BURST_MS ? this.#silenceMs + BURST_MS : 0);
    const before = this.nowMs;
    this.nowMs = Math.max(before, clamp(before + gapMs, roomMs - behindMs, roomMs));
    const passedMs = Math.min(this.nowMs - before, MAX_BEHIND_MS);
    this.#catchUp(roomMs);
    return passedMs;
  }

  #catchUp(roomMs: number): void {
    const lagMs = roomMs - this.nowMs;
    if (lagMs <= LAGGING_MS) {
      this.#lag = null;
      return;
    }
    this.#lag ??= { sinceMs: roomMs, leastMs: lagMs, packets: 0 };
    this.#lag.leastMs = Math.min(this.#lag.leastMs, lagMs);
    if (++this.#lag.packets < LAGGING_PACKETS || roomMs - this.#lag.sinceMs < LAGGING_FOR_MS) return;
    this.nowMs += this.#lag.leastMs - LAGGING_MS / 2;
    this.#lag = null;
  }
}
