import * as vec3 from 'gl-matrix/esm/vec3.js';
import { copyPose, type MutablePose, newPose, type Pose } from '../math/pose.ts';
import * as quat from '../math/quat.ts';
import { angleBetween, newVec3, RADIANS_PER_DEGREE, type ReadonlyVec3 } from '../math/vectors.ts';
import type { Scene } from './scene.ts';
import { isWalledOff, newBlock } from './sight.ts';
import type { SceneObject } from './state.ts';

/** Real hands sink into virtual tables and door handles. */
const MAX_SINK = 0.1;
const RESTING_GAP = 0.01;
// Rounding to the wire's millimetres must not turn an accepted pose into a refused one.
const ROUNDING = 0.002;

const block = newBlock();
const resting = newVec3();

export type Verdict = 'accepted' | 'unusable' | 'walledOff';

/** Judges one tracked sample against the eyes. Only an accepted one is written to `out`. */
export function judgeSample(
  scene: Scene,
  held: SceneObject | null,
  eyes: ReadonlyVec3,
  sample: Pose,
  maxDistance: number,
  out: MutablePose,
): Verdict {
  const { position, rotation } = sample;
  const distance = vec3.distance(eyes, position);
  if (!(distance <= maxDistance + ROUNDING) || !(quat.squaredLength(rotation) > 0.25)) return 'unusable';
  vec3.copy(resting, position);
  if (isWalledOff(scene, eyes, position, held, null, block)) {
    const depth = vec3.dot(vec3.subtract(resting, block.point, position), block.normal);
    if (depth > MAX_SINK + ROUNDING || block.distance === 0) return 'walledOff';
    vec3.scaleAndAdd(resting, position, block.normal, depth + RESTING_GAP);
    if (isWalledOff(scene, eyes, resting, held, null)) {
      // In a corner, straight out of one surface is behind another.
      if (distance - block.distance > MAX_SINK + ROUNDING) return 'walledOff';
      vec3.lerp(resting, eyes, block.point, Math.max(0, 1 - RESTING_GAP / block.distance));
    }
  }
  vec3.copy(out.position, resting);
  quat.normalize(out.rotation, rotation);
  return 'accepted';
}

const NOISE_DISTANCE = 0.01;
const NOISE_ANGLE = 2 * RADIANS_PER_DEGREE;

/** Tells movement from tracker noise, by comparing each pose with where it last really was. */
export class Stillness {
  readonly #anchors: MutablePose[] = [];

  moved(slot: number, pose: Pose): boolean {
    const anchor = this.#anchors[slot];
    if (!anchor) {
      this.#anchors[slot] = newPose(pose);
      return true;
    }
    const moved =
      vec3.distance(anchor.position, pose.position) > NOISE_DISTANCE ||
      angleBetween(anchor.rotation, pose.rotation) > NOISE_ANGLE;
    if (moved) copyPose(anchor, pose);
    return moved;
  }
}
