import { FRAME_TIME_SPAN } from '../../shared/wire/downstream.ts';

/** How fast the quickest arrival is forgotten, in case the clocks drift apart or the route has got slower. */
const DRIFT = 0.002;
/** An estimate that falls by more than this means that a clock was set. */
const RESET_MS = 5000;

/** Estimates what the room's clock says now. */
export class RoomClock {
  /** The room's time less the client's count of it, which starts from the low bits that frames carry. */
  baseMs = 0;
  /** Local time less that count, for the quickest frame. */
  #lagMs = Infinity;
  #lastMs = -Infinity;

  /**
   * A frame has come, `gapMs` after the last bytes. With a `step`, the room's clock may have been set in that time.
   * Lateness beyond the gap comes of waiting in a queue. `rounds` is how often the low bits have gone round.
   */
  heard(
    countMs: number,
    nowMs: number,
    gapMs: number,
    step?: { readonly type: string; readonly rounds?: number },
  ): void {
    if (step?.rounds !== undefined)
      this.baseMs = (step.rounds - Math.floor(countMs / FRAME_TIME_SPAN)) * FRAME_TIME_SPAN;
    this.#lagMs = Math.min(nowMs - countMs, this.#lagMs + gapMs * (step ? 1 : DRIFT));
  }

  /** It stands still rather than go back, unless the room's own clock has been set back. */
  read(nowMs: number, roundTripMs: number): number {
    const timeMs = this.baseMs + nowMs - this.#lagMs + roundTripMs / 2;
    if (timeMs > this.#lastMs || timeMs < this.#lastMs - RESET_MS) this.#lastMs = timeMs;
    return this.#lastMs;
  }
}
