import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { ReadonlyVec3, Vec3 } from '../../shared/math/vectors.ts';
import type { Room } from '../core/api.ts';

/** For an approach that has no duration of its own. */
const USUAL_MS = 300;

/** Takes the player to the place that an approach names. */
export class Glide {
  readonly subscriptions: (() => void)[];
  #place: ReadonlyVec3 | null = null;
  #secondsLeft = 0;

  constructor(room: Room) {
    this.subscriptions = [
      room.on('approachStarted', ({ place, durationMs }) => {
        this.#place = place;
        this.#secondsLeft = (durationMs || USUAL_MS) / 1000;
      }),
      room.on('useFinished', ({ player, interrupted }) => {
        if (interrupted && player === room.me.id) this.#place = null;
      }),
      room.on('moved', () => (this.#place = null)),
    ];
  }

  /** Writes this frame's level step. False while there is nowhere to go. */
  step(out: Vec3, head: ReadonlyVec3, seconds: number): boolean {
    if (!this.#place) return false;
    vec3.scale(out, vec3.subtract(out, this.#place, head), Math.min(1, seconds / this.#secondsLeft));
    out[1] = 0;
    this.#secondsLeft -= seconds;
    if (this.#secondsLeft <= 0) this.#place = null;
    return true;
  }
}
