/** Jumps that may wait to be drawn, should no frames be drawn. */
const MAX_WAITING = 16;

/** The moves of an object or a player that took it through nothing on its way. They are never eased or measured. */
export class Jumps {
  /** The number of the last frame that drew one. */
  frame = 0;
  /** When the last one that was drawn happened, on its own time line. */
  timeMs = -Infinity;
  readonly #waiting: number[] = [];

  get isWaiting(): boolean {
    return this.#waiting.length > 0;
  }

  /** With no time, it shows on the next frame. */
  add(timeMs = -Infinity): void {
    if (timeMs === -Infinity) this.#waiting.length = 0;
    if (this.#waiting.push(timeMs) > MAX_WAITING) this.#waiting.shift();
  }

  draw(timeMs: number, frame: number): void {
    while (this.isWaiting && (this.#waiting[0] as number) <= timeMs) {
      this.timeMs = this.#waiting.shift() as number;
      this.frame = frame;
    }
  }
}
