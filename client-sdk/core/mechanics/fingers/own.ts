import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type Pose, pointToLocal } from '../../../../shared/math/pose.ts';
import { isFiniteVector, newVec3 } from '../../../../shared/math/vectors.ts';
import type { LocalFingers } from '../../state.ts';
import { JOINTS, load, packHand } from './model.ts';

/** A joint that has shifted less than this is tracker noise. */
const NOISE = 0.008;

const point = newVec3();
const anchor = newVec3();

/** One of the local player's hands, joint by joint. */
export class OwnFingers implements LocalFingers {
  tracked = false;
  /** As given. */
  readonly inRoom = new Float32Array(3 * JOINTS);
  readonly #inHand = new Float32Array(3 * JOINTS);
  readonly #anchors = new Float32Array(3 * JOINTS);

  set(hand: Pose, joints: unknown): void {
    this.tracked = isFiniteVector(joints, 3 * JOINTS);
    if (!this.tracked) return;
    this.inRoom.set(joints as ArrayLike<number>);
    for (let i = 0; i < JOINTS; i++) this.#inHand.set(pointToLocal(point, hand, load(point, this.inRoom, i)), 3 * i);
  }

  pack(words: Int32Array): void {
    packHand(words, this.#inHand);
  }

  moved(): boolean {
    for (let i = 0; this.tracked && i < JOINTS; i++) {
      if (vec3.distance(load(point, this.#inHand, i), load(anchor, this.#anchors, i)) < NOISE) continue;
      this.#anchors.set(this.#inHand);
      return true;
    }
    return false;
  }
}
