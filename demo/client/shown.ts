import type { RoomView } from 'handhold/three';

/** One world, as the page shows it. */
export interface Shown {
  readonly view: RoomView;
  /** What to do on each frame, after the view's own work. */
  readonly steps: readonly ((timeMs: number) => void)[];
}

/** What showing a world starts from. */
export interface Arrival {
  /** The last room's view, if the player has come through the doorway. */
  readonly from: RoomView | undefined;
  /** Aborted when the page goes on to the next room. */
  readonly signal: AbortSignal;
}
