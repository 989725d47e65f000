import * as vec3 from 'gl-matrix/esm/vec3.js';
import { carryPose, newPose, type Pose } from '../../shared/math/pose.ts';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';
import { type Cast, DOWN } from './leg.ts';

/** The ground is looked for again after this far, or this long. */
const PROBE_METRES = 0.06;
const PROBE_SECONDS = 0.25;
/** More than a stair, and less than a table. */
const STEP = 0.5;
/** Someone may lean this far out over a drop. */
const OVERHANG = 0.5;
const FALLING_SPEED = 1.5;
const MAX_DEPTH = 3;

const origin = newVec3();
const normal = newVec3();

/** Keeps track of the ground under a body. It casts few rays, and is not fooled by a table or a rail that is leant over. */
export class Ground {
  readonly #cast: Cast;
  /** Where it was last found. */
  readonly #found = newPose();
  readonly #probed = newPose();
  #isFound = false;
  #sinceProbe = 0;

  constructor(cast: Cast) {
    this.#cast = cast;
  }

  /** -Infinity if there is none near. */
  get height(): number {
    return this.#isFound ? this.#found.position[1] : -Infinity;
  }

  carry(from: Pose, to: Pose): void {
    carryPose(this.#found, from, to);
    carryPose(this.#probed, from, to);
  }

  /** `top` is over the feet, and as high as the eyes. With `seconds` of Infinity, the last ground is forgotten. */
  update(top: ReadonlyVec3, eyeHeight: number, fallSpeed: number, seconds: number): void {
    this.#sinceProbe += seconds;
    if (this.#sinceProbe < PROBE_SECONDS && vec3.distance(top, this.#probed.position) < PROBE_METRES) return;
    this.#sinceProbe = 0;
    vec3.copy(this.#probed.position, top);
    const last = this.height;
    if (seconds === Infinity || !this.#isFound || top[1] < last) return this.#findAfresh(top, eyeHeight);
    const height = this.#below(top, Math.min(top[1], Math.max(last, top[1] - eyeHeight) + STEP));
    const found = this.#found.position;
    const isNear = (top[0] - found[0]) ** 2 + (top[2] - found[2]) ** 2 < OVERHANG ** 2;
    if (height > last - STEP) this.#set(top, height);
    else if (!isNear || fallSpeed > FALLING_SPEED || top[1] - last > eyeHeight + STEP) this.#findAfresh(top, eyeHeight);
  }

  #findAfresh(top: ReadonlyVec3, eyeHeight: number): void {
    const first = this.#below(top, top[1]);
    // What is too near the eyes to stand on may be a table, with the floor where it should be.
    const second = top[1] - first < eyeHeight - STEP ? this.#below(top, first - 0.15) : Number.NaN;
    this.#set(top, Math.abs(top[1] - second - eyeHeight) < STEP / 2 ? second : first);
  }

  #set(top: ReadonlyVec3, height: number): void {
    this.#isFound = Number.isFinite(height);
    if (this.#isFound) vec3.set(this.#found.position, top[0], height, top[2]);
  }

  /** NaN from inside a solid. */
  #below(at: ReadonlyVec3, from: number): number {
    return from - (this.#cast(vec3.set(origin, at[0], from, at[2]) as Vec3, DOWN, MAX_DEPTH, normal) || Number.NaN);
  }
}
