import * as vec3 from 'gl-matrix/esm/vec3.js';
import { copyPose, newPose, type Pose } from '../../shared/math/pose.ts';
import * as quat from '../../shared/math/quat.ts';
import { angleBetween, RADIANS_PER_DEGREE } from '../../shared/math/vectors.ts';

/** The least change that is worth a packet. The angle moves a pointer's dot 1 cm on a wall 5 m away. */
const STEP_DISTANCE = 0.002;
const STEP_ANGLE = 0.12 * RADIANS_PER_DEGREE;
/** More than this from one frame to the next is movement, not noise. */
const MAX_NOISE_STEPS = 4;
const SMOOTHING_MS = 80;
const NOISE_MS = 200;
/** Nobody drifts a step in less than this. */
const BRISK_MS = 60;
const MIN_STOP_MS = 300;
const MIN_PAUSE_MS = 700;
/** A smooth sway, of any size or speed, lingers at its turn for less than this many times as long as a step just before. */
const STOP_RATIO = 8;

function stepsBetween(a: Pose, b: Pose): number {
  return Math.max(
    vec3.distance(a.position, b.position) / STEP_DISTANCE,
    angleBetween(a.rotation, b.rotation) / STEP_ANGLE,
  );
}

/**
 * Notices when a head or a hand comes to rest away from where it was last sent, by too little to count as moving.
 * A deliberate move ends in a stop. Drift only slows down, and each pause in it must be twice as long as the last.
 */
export class Settling {
  readonly sent = newPose();
  readonly #last = newPose();
  readonly #smooth = newPose();
  /** Where the smoothed pose was at its last step. */
  readonly #anchor = newPose();
  #noise = 0;
  /** How long the last two steps took. Noise can add one late step to any move. */
  #stepMs = 0;
  #stepBeforeMs = 0;
  #restMs = 0;
  #patienceMs = MIN_PAUSE_MS;
  #settled = false;

  /** Call on each frame. True at most once for each rest. */
  update(pose: Pose, frameMs: number): boolean {
    const smooth = this.#smooth;
    const share = 1 - Math.exp(-frameMs / SMOOTHING_MS);
    const change = stepsBetween(this.#last, pose);
    copyPose(this.#last, pose);
    this.#noise += (Math.min(change, MAX_NOISE_STEPS) - this.#noise) * Math.min(1, frameMs / NOISE_MS);
    // Written out, because a fraction that is passed to a call is boxed, and this runs on every frame.
    const { position, rotation } = smooth;
    const towards = quat.dot(rotation, pose.rotation) < 0 ? -share : share;
    for (let i = 0; i < 3; i++)
      position[i] = (position[i] as number) * (1 - share) + (pose.position[i] as number) * share;
    for (let i = 0; i < 4; i++)
      rotation[i] = (rotation[i] as number) * (1 - share) + (pose.rotation[i] as number) * towards;
    quat.normalize(rotation, rotation);
    const tolerance = 1 + this.#noise / 2;
    this.#restMs += frameMs;
    if (stepsBetween(this.#anchor, smooth) > tolerance) {
      copyPose(this.#anchor, smooth);
      this.#stepBeforeMs = this.#stepMs;
      this.#stepMs = this.#restMs;
      this.#restMs = 0;
      this.#settled = false;
    }
    const stepMs = Math.min(this.#stepMs, this.#stepBeforeMs);
    const stopped = stepMs < BRISK_MS || this.#restMs > STOP_RATIO * stepMs;
    if (this.#settled || this.#restMs < (stopped ? MIN_STOP_MS : this.#patienceMs)) return false;
    this.#settled = true;
    const isNews = stepsBetween(this.sent, smooth) > tolerance + this.#noise;
    if (stopped) this.#patienceMs = Math.max(MIN_PAUSE_MS, this.#patienceMs / 2);
    else if (isNews) this.#patienceMs *= 2;
    return isNews;
  }
}
