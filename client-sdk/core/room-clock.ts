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
  #heardMs = 0;
  #lastMs = -Infinity;

  /** A frame has come. A snapshot also gives the number of times that the low bits have gone round. */
  heard(countMs: number, nowMs: number, rounds: number | null): void {
    if (rounds !== null) {
      this.baseMs = (rounds - Math.floor(countMs / FRAME_TIME_SPAN)) * FRAME_TIME_SPAN;
      this.#lagMs = Infinity;
    }
    this.#lagMs = Math.min(nowMs - countMs, this.#lagMs + DRIFT * (nowMs - this.#heardMs));
    this.#heardMs = nowMs;
  }

  /** It stands still rather than go back, unless the room's own clock has been set back. */
  read(nowMs: number, roundTripMs: number): number {
    const timeMs = this.baseMs + nowMs - this.#lagMs + roundTripMs / 2;
    if (timeMs > this.#lastMs || timeMs < this.#lastMs - RESET_MS) this.#lastMs = timeMs;
    return this.#lastMs;
  }
}
