import * as vec3 from 'gl-matrix/esm/vec3.js';
import { History, newSample } from '../../shared/math/history.ts';
import type { Pose } from '../../shared/math/pose.ts';
import { newVec3, type ReadonlyVec3, turnBetween } from '../../shared/math/vectors.ts';
import type { Velocity } from '../../shared/math/velocity.ts';
import { noVelocity } from '../../shared/math/velocity.ts';

/** Two frames at 90 Hz. A longer average loses much of a real throw, which peaks as it is let go. */
const WINDOW_MS = 20;
/** A step this fast, and this many times the one before, is tracking finding the hand again. */
const SNAP_SPEED = 25;
const SNAP_RATIO = 3;

const previous = newSample();

/** Measures how a source is moving, at frame rate. */
export class ThrowMeter {
  readonly #history = new History();
  /** Samples before this were not reached by moving. */
  #sinceMs = Infinity;
  #speed = 0;

  reset(): void {
    this.#sinceMs = Infinity;
    this.#speed = 0;
  }

  add(timeMs: number, pose: Pose): void {
    const last = this.#history.newest(previous);
    if (last && timeMs < last.timeMs) {
      this.#history.clear();
      this.reset();
    } else if (last && this.#sinceMs < Infinity) {
      const distance = vec3.distance(last.position, pose.position);
      // A repeated time stamp still stands for a frame.
      const speed = (1000 * distance) / Math.max(timeMs - last.timeMs, 7);
      if (speed > SNAP_SPEED && speed > SNAP_RATIO * this.#speed) this.#sinceMs = Infinity;
      this.#speed = speed;
    }
    this.#sinceMs = Math.min(this.#sinceMs, timeMs);
    this.#history.add(timeMs, pose, 0, false);
  }

  /** The velocity of a point that the source carries. */
  measure(point: ReadonlyVec3): Velocity {
    const velocity = noVelocity();
    const recent = this.#history.since(this.#sinceMs);
    const to = recent.at(-1);
    const from = to && (recent.findLast(({ timeMs }) => to.timeMs - timeMs >= WINDOW_MS) ?? recent[0]);
    if (!to || !from || from === to) return velocity;
    const { linear, angular } = velocity;
    const perSecond = 1000 / (to.timeMs - from.timeMs);
    vec3.scale(angular, turnBetween(angular, from.rotation, to.rotation), perSecond);
    vec3.cross(linear, angular, vec3.subtract(linear, point, to.position));
    vec3.scaleAndAdd(linear, linear, vec3.subtract(newVec3(), to.position, from.position), perSecond);
    return velocity;
  }
}
