import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newPose, type Pose } from '../../../shared/math/pose.ts';
import { angleBetween, newVec3, RADIANS_PER_DEGREE, type ReadonlyVec3 } from '../../../shared/math/vectors.ts';

/** A body that only shifts this much as it settles is left where it was, and costs no bytes. */
const SETTLING = { metres: 0.002, radians: 0.25 * RADIANS_PER_DEGREE };
/** One that stays within this for so long is only trembling or creeping, and must not keep the room awake. */
const TREMBLE = { metres: 0.02, radians: 20 * RADIANS_PER_DEGREE };
const TREMBLE_MS = 3000;
/** In radians a second. */
const CREEP = 1;
/** A weightless body may never meet anything, and must still be damped. */
const MAX_FLIGHT_MS = 5000;
/** A body is braked this long after anyone last acted on it, and stopped if that has not been enough. */
const BRAKE_AFTER_MS = 35_000;
const BRAKING_MS = 15_000;
/** Going this far, and this much lower than ever, within this time is real progress. It cannot go on for ever. */
const DESCENT = { metres: 0.1, drop: 0.005, withinMs: 3000 };

/** What the room knows of a loose body that has not come to rest. */
export class Unrest {
  /** It has met nothing since it was let go. */
  flying: boolean;
  /** It was let go or has moved, and was not only woken by a neighbour. */
  stirred: boolean;
  /** When it last made progress: downhill, or as the next link of a chain reaction. */
  progressMs = -Infinity;
  /** It has not yet moved since the input, so a chain reaction can count it, but only this once. */
  #isNewLink: boolean;
  readonly #wokeMs: number;
  #inputMs: number;
  /** Where it last really was, and when it got there. */
  #anchor: Pose;
  #anchoredMs: number;
  readonly #lowest = newVec3();
  #lowestMs: number;

  /**
   * `inputMs` is when a player or a rule last did what may have set it off. Unless that `launched` it, it has been woken
   * by a neighbour: `reached` for the first time since then, or `jostled` again.
   */
  constructor(pose: Pose, timeMs: number, inputMs: number, cause: 'launched' | 'reached' | 'jostled') {
    this.flying = this.stirred = cause === 'launched';
    this.#isNewLink = cause === 'reached';
    if (this.#isNewLink) this.progressMs = timeMs;
    this.#wokeMs = timeMs;
    this.#inputMs = inputMs;
    this.#anchor = newPose(pose);
    this.#anchoredMs = timeMs;
    vec3.copy(this.#lowest, pose.position);
    this.#lowestMs = timeMs;
  }

  /** Call when something that a player or a rule moves has acted on it. */
  pushed(timeMs: number): void {
    this.#inputMs = timeMs;
    this.#anchoredMs = timeMs;
  }

  /** `down` is the way that it falls, of length 1 or 0. */
  note(pose: Pose, spin: ReadonlyVec3, down: ReadonlyVec3, timeMs: number): void {
    // A thin rod creeps round and round without going anywhere.
    const turned = vec3.length(spin) > CREEP && angleBetween(this.#anchor.rotation, pose.rotation) > TREMBLE.radians;
    if (turned || vec3.distance(this.#anchor.position, pose.position) > TREMBLE.metres) {
      this.#anchor = newPose(pose);
      this.#anchoredMs = timeMs;
      if (this.#isNewLink) this.progressMs = timeMs;
      this.#isNewLink = false;
    }
    const drop = vec3.dot(pose.position, down) - vec3.dot(this.#lowest, down);
    if (drop < DESCENT.drop || vec3.distance(pose.position, this.#lowest) < DESCENT.metres) return;
    if (timeMs - this.#lowestMs <= DESCENT.withinMs) this.progressMs = timeMs;
    vec3.copy(this.#lowest, pose.position);
    this.#lowestMs = timeMs;
  }

  hasFlownTooLong(timeMs: number): boolean {
    return this.flying && timeMs - this.#wokeMs > MAX_FLIGHT_MS;
  }

  isOverdue(timeMs: number): boolean {
    return timeMs > this.#inputMs + BRAKE_AFTER_MS;
  }

  needsBraking(timeMs: number): boolean {
    return this.isOverdue(timeMs) && timeMs > this.progressMs + 2 * DESCENT.withinMs;
  }

  isTrembling(timeMs: number): boolean {
    return timeMs - this.#anchoredMs > TREMBLE_MS;
  }
}

/**
 * Whether to stop everything where it is. It is all or nothing, since any body that was left awake would wake the
 * rest of its heap again. `inputMs` is of the room's last input, and `watched` says whether anyone is connected.
 */
export function mustStop(motions: Iterable<Unrest>, timeMs: number, inputMs: number, watched: boolean): boolean {
  let trembling = true;
  let brakedMs = inputMs + BRAKE_AFTER_MS;
  for (const motion of motions) {
    trembling &&= motion.isTrembling(timeMs);
    if (watched) brakedMs = Math.max(brakedMs, motion.progressMs);
  }
  return trembling || timeMs > brakedMs + BRAKING_MS;
}

export function isOnlySettling(from: Pose, to: Pose): boolean {
  return isWithin(from, to, SETTLING);
}

function isWithin(a: Pose, b: Pose, { metres, radians }: typeof TREMBLE): boolean {
  return vec3.distance(a.position, b.position) <= metres && angleBetween(a.rotation, b.rotation) <= radians;
}
