import { headingOf, packHeading, unpackHeading, wrapAngle } from '../../shared/math/heading.ts';
import type { Pose } from '../../shared/math/pose.ts';
import { clamp, RADIANS_PER_DEGREE, type ReadonlyQuat } from '../../shared/math/vectors.ts';

/** A neck turns no farther, so beyond this the body has turned too. */
const MAX_TWIST = 75 * RADIANS_PER_DEGREE;
/** A head that is turned less than this, or for less long, is only looking round. */
const GLANCE = 15 * RADIANS_PER_DEGREE;
const GLANCE_MS = 500;
/** The sine of 25 degrees. Someone who looks farther down may be looking at their own belt. */
const LOOKING_DOWN = 0.42;
const TURN_PER_MS = (180 * RADIANS_PER_DEGREE) / 1000;

/**
 * Guesses which way the local player's body faces, since no device tracks it. The guess travels with the poses, so
 * other machines never make their own.
 */
export class Torso {
  #heading = 0;
  /** How long the head has been level and turned aside. */
  #asideMs = 0;

  /** Rounded as on the wire, which measures it from the player's deck. */
  headingOn(frame: Pose | null): number {
    return unpackHeading(packHeading(this.#heading, frame), frame);
  }

  face(rotation: ReadonlyQuat): void {
    this.#heading = headingOf(rotation);
    this.#asideMs = 0;
  }

  /** For a snap turn, which takes the whole player round. */
  turnWith(before: ReadonlyQuat, after: ReadonlyQuat): void {
    this.#heading += headingOf(after) - headingOf(before);
  }

  follow(head: ReadonlyQuat, passedMs: number): void {
    const sineDown = 2 * (head[1] * head[2] - head[3] * head[0]);
    const yaw = headingOf(head);
    let twist = clamp(wrapAngle(yaw - this.#heading), -MAX_TWIST, MAX_TWIST);
    const turning = this.#asideMs >= GLANCE_MS;
    if (sineDown > LOOKING_DOWN || (!turning && Math.abs(twist) < GLANCE)) this.#asideMs = 0;
    else if (!turning) this.#asideMs += passedMs;
    else {
      twist -= clamp(twist, -TURN_PER_MS * passedMs, TURN_PER_MS * passedMs);
      if (twist === 0) this.#asideMs = 0;
    }
    this.#heading = yaw - twist;
  }
}
