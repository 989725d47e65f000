import type { Room } from '../core/api.ts';

/** Corrections come twice a second for as long as they are due. One alone may be cured by a way round. */
const GAP_MS = 1200;
/** A head this near to the eyes is only leaning, and its hands still work. */
const LEAN = 0.4;

/** Notices a player in passthrough who has walked where the room cannot follow. They get no fade to tell them. */
export class Straying {
  readonly dispose: () => void;
  #lastMs = -Infinity;
  #untilMs = -Infinity;
  #nowMs = 0;

  constructor(room: Room) {
    this.dispose = room.on('corrected', ({ position }) => {
      const gap = Math.hypot(...room.me.head.position.map((value, axis) => value - (position[axis] as number)));
      if (gap > LEAN && this.#nowMs - this.#lastMs < GAP_MS) this.#untilMs = this.#nowMs + GAP_MS;
      this.#lastMs = this.#nowMs;
    });
  }

  /** Call on every frame. */
  isAstray(timeMs: number): boolean {
    this.#nowMs = timeMs;
    return timeMs < this.#untilMs;
  }
}
