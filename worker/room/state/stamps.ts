import { clamp } from '../../../shared/math/vectors.ts';
import { DEAD_CONNECTION_MS } from '../../../shared/world/limits.ts';

const MAX_BEHIND_MS = 3000;
/** A longer wait between two packets may be a stall. */
const SILENCE_MS = 1000;

/**
 * A client's time stamps, on the room's clock. Packets arrive in bursts, so cooldowns and movement are
 * judged by these. They never pass the room's clock, so a client cannot make time; it can only save some up.
 * Stamps that lag are left to lag: moved forward, they would hit the room's clock when the backlog drains,
 * and honest requests would be squeezed together.
 */
export class Stamps {
  nowMs: number;
  #heardMs: number;
  #silenceMs = 0;
  /** A backlog may take as long to drain as it took to build. */
  #drainedMs = 0;

  constructor(stampMs: number) {
    this.nowMs = stampMs;
    this.#heardMs = stampMs;
  }

  /** Returns the time that has passed for the client, up to what one packet may spend. */
  advance(gapMs: number, roomMs: number): number {
    if (roomMs >= this.#drainedMs) this.#silenceMs = 0;
    if (roomMs - this.#heardMs > SILENCE_MS) {
      this.#silenceMs = Math.min(this.#silenceMs + roomMs - this.#heardMs, DEAD_CONNECTION_MS);
      this.#drainedMs = roomMs + this.#silenceMs;
    }
    this.#heardMs = roomMs;
    // What was sent during a stall is as old as the stall was long, and just as honest.
    const behindMs = Math.max(MAX_BEHIND_MS, this.#silenceMs + SILENCE_MS);
    const before = this.nowMs;
    this.nowMs = Math.max(before, clamp(before + gapMs, roomMs - behindMs, roomMs));
    return Math.min(this.nowMs - before, MAX_BEHIND_MS);
  }
}
