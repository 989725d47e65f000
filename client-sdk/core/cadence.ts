import { clamp } from '../../shared/math/vectors.ts';
import { TICK_MS } from '../../shared/world/limits.ts';

/** How long before the tick a packet aims to arrive. The room has everyone else's to read then too. */
const MARGIN_MS = 4;
/** The beat moves this much at most each time, so that no packet is skipped or doubled on the way. */
const MAX_SHIFT_MS = 2;
/** The quickest times seen are forgotten at these rates, in case the route has got slower. */
const LAG_DECAY_MS = 0.02;
const ROUND_TRIP_DECAY = 0.25;

/**
 * Picks the frames on which poses are sent: the last one that still reaches the room before each tick.
 * A sample that is sent at any moment waits there for half a tick on average.
 */
export class Cadence {
  #beatMs = 0;
  #lastMs = Number.NaN;
  #frameMs = 11;
  #credit = 1;
  /** Local time less room time, for the quickest tick. */
  #lagMs = Number.NaN;
  #tickMs = 0;
  #roundTripMs = Infinity;
  #lastRoundTripMs = Number.NaN;

  /** Of a quick trip lately. 0 until one has been measured. */
  get roundTripMs(): number {
    return this.#roundTripMs < Infinity ? this.#roundTripMs : 0;
  }

  tickHeard(roomMs: number, nowMs: number): void {
    const lagMs = nowMs - roomMs;
    const continues = roomMs - this.#tickMs < 1000 && lagMs - this.#lagMs < 1000;
    this.#lagMs = continues ? Math.min(lagMs, this.#lagMs + LAG_DECAY_MS) : lagMs;
    this.#tickMs = roomMs;
  }

  roundTripIs(roundTripMs: number): void {
    if (roundTripMs === this.#lastRoundTripMs) return;
    this.#lastRoundTripMs = roundTripMs;
    const excess = roundTripMs - this.#roundTripMs;
    this.#roundTripMs = excess > 0 ? this.#roundTripMs + excess * ROUND_TRIP_DECAY : roundTripMs;
  }

  /** Call once a frame, and `spend` if a packet is then sent. */
  isDue(nowMs: number, hz: number): boolean {
    const sinceMs = nowMs - this.#lastMs || 0;
    this.#lastMs = nowMs;
    this.#frameMs += (Math.min(sinceMs, TICK_MS) - this.#frameMs) / 16;
    const onBeat = hz * TICK_MS <= 1000.001;
    const beats = onBeat ? this.#beats(nowMs) : sinceMs / TICK_MS;
    // What is left over carries on, so that any rate comes out right on average.
    this.#credit = Math.min(this.#credit + (beats * hz * TICK_MS) / 1000, onBeat && beats === 0 ? Infinity : 1.99);
    return this.#credit > 0.999 && (beats > 0 || !onBeat);
  }

  spend(): void {
    this.#credit--;
  }

  /** How many beats would be missed by waiting for the next frame. */
  #beats(nowMs: number): number {
    const beats = Math.ceil((nowMs + this.#frameMs - this.#beatMs) / TICK_MS);
    if (beats <= 0) return 0;
    this.#beatMs += beats * TICK_MS;
    const off = (this.#tickMs + this.#lagMs - this.#roundTripMs - MARGIN_MS - this.#beatMs) / TICK_MS;
    this.#beatMs += clamp((off - Math.round(off)) * TICK_MS, -MAX_SHIFT_MS, MAX_SHIFT_MS) || 0;
    return beats;
  }
}
