import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Object3D } from 'three';
import * as quat from '../../shared/math/quat.ts';
import {
  newQuat,
  newVec3,
  type Quat,
  type ReadonlyQuat,
  type ReadonlyVec3,
  rotationFromTurn,
  type Vec3,
} from '../../shared/math/vectors.ts';
import { arc } from '../body/axes.ts';
import { ease, type Side } from '../body/limb.ts';
import { jointAt } from '../body/player-body.ts';
import type { Joint } from './joint.ts';
import { placeOf } from './model.ts';

interface Phalanx {
  /** In the wrist's frame, at rest. */
  readonly direction: ReadonlyVec3;
  readonly hinge: ReadonlyVec3;
  /** The WebXR joint at its base. */
  readonly tracked: number;
  readonly relaxed: number;
  readonly closed: number;
  readonly before: ReadonlyQuat;
  readonly turn: Quat;
}

/** Each joint's bend round a handle, in radians. */
const CLOSED_FINGER = [1.15, 1.35, 0.8];
const CLOSED_THUMB = [0.3, 0.45, 0.6];
const RELAXED = 0.2;

const from = newVec3();
const to = newVec3();
const turn = newQuat();

/** A model's fingers. They follow tracked joints, or else close on what is held. */
export class Hand {
  /** Parents first. */
  readonly joints: Joint[] = [];
  readonly #phalanges: Phalanx[] = [];
  readonly #side: Side;
  readonly #wrist: ReadonlyQuat;
  readonly #rest: ReadonlyQuat;
  #closed = 0;
  /** What `#closed` was when the fingers were last posed. */
  #posed = Number.NaN;

  /** `wrist` is the solved rotation, and `rest` is what it would be in the rest pose. */
  constructor(side: Side, wrist: ReadonlyQuat, rest: ReadonlyQuat) {
    this.#side = side;
    this.#wrist = wrist;
    this.#rest = rest;
  }

  /** The thumb is finger 0. */
  addFinger(finger: number, bones: readonly Object3D[], jointOf: (bone: Object3D) => Joint): void {
    const toWrist = quat.conjugate(newQuat(), this.#rest);
    // Fingers bend towards the palm, and the thumb across it too.
    const towards: Vec3 = [-this.#side, finger === 0 ? -1 : 0, 0];
    let before = this.#wrist;
    for (const [i, bone] of bones.entries()) {
      const next = bones[i + 1] ?? bone.children[0];
      const direction = newVec3(next ? placeOf(next) : placeOf(bone));
      vec3.subtract(direction, direction, placeOf(next ? bone : (bone.parent as Object3D)));
      vec3.normalize(direction, vec3.transformQuat(direction, direction, toWrist));
      const hinge = vec3.normalize(newVec3(), vec3.cross(newVec3(), direction, towards)) as Vec3;
      const closed = (finger === 0 ? CLOSED_THUMB : CLOSED_FINGER)[i] as number;
      const tracked = (finger === 0 ? 1 : 1 + 5 * finger) + i;
      const phalanx = { direction, hinge, tracked, relaxed: RELAXED * closed, closed, before, turn: newQuat() };
      this.#phalanges.push(phalanx);
      jointOf(bone).follow(phalanx.turn, null, this.#rest);
      before = phalanx.turn;
    }
  }

  /** Call after the arm has been posed. */
  pose(tracked: ArrayLike<number> | null, isHolding: boolean, seconds: number): void {
    this.#closed += (Number(isHolding) - this.#closed) * ease(seconds, 0.05);
    if (!tracked && Math.abs(this.#closed - this.#posed) < 0.002) return;
    this.#posed = tracked ? Number.NaN : this.#closed;
    for (const phalanx of this.#phalanges) {
      const { before, relaxed, closed } = phalanx;
      if (tracked) {
        vec3.subtract(to, jointAt(to, tracked, phalanx.tracked + 1), jointAt(from, tracked, phalanx.tracked));
        vec3.transformQuat(from, phalanx.direction, before);
        quat.multiply(phalanx.turn, arc(turn, from, vec3.normalize(to, to) as Vec3), before);
      } else {
        rotationFromTurn(turn, phalanx.hinge, relaxed + (closed - relaxed) * this.#closed);
        quat.multiply(phalanx.turn, before, turn);
      }
    }
    for (const joint of this.joints) joint.pose(1);
  }
}
