import type { LiveObject } from '../state/live-object.ts';

// What motion asks of the parts of the room that are built on it.

export interface Physics {
  /** Call when what moves the object has changed: its grip, mount, shape or place. */
  refresh(object: LiveObject): void;
  /** Wakes a body, with whatever velocities it has been given since the last tick. */
  wake(object: LiveObject): void;
  /**
   * Wakes what may be resting on an object or its parts. `store` is for a change that is stored at once, or a restart
   * would leave those bodies asleep in mid-air.
   */
  disturbAround(object: LiveObject, store?: boolean): void;
  /** Sets an object off with its own velocities. */
  loosen(object: LiveObject): void;
  /** The same, and it passes the held things that it starts inside, and `source`. */
  letOut(object: LiveObject, source: LiveObject | null): void;
  /** Call when an object has been left somewhere that may be out of the level. */
  abandon(object: LiveObject): void;
  /** The loose bodies that lie in or on an object. */
  ridersOf(object: LiveObject): LiveObject[];
}

export interface PoseSaver {
  poseChanged(object: LiveObject): void;
  eyesChanged(): void;
  /** Call when something has begun to ride on this object. */
  boarded(carrier: LiveObject): void;
}
