import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Placement } from '../../../shared/math/pose.ts';
import * as quat from '../../../shared/math/quat.ts';
import { newQuat, newVec3, rotationFromTurn, turnBetween } from '../../../shared/math/vectors.ts';

/** A placement, with a handle's travel. */
export type Drawn = Placement & { travel: number };

const TIME_CONSTANT_MS = 50;
const NEGLIGIBLE = 5e-5;

const turn = newQuat();
const extra = newVec3();

/** The gap between what was drawn and what is now known to be right. It is added to the picture and fades. */
export class Easing {
  active = false;
  readonly #position = newVec3();
  readonly #turn = newVec3();
  #scale = 0;
  #travel = 0;

  clear(): void {
    this.#fade(0);
    this.active = false;
  }

  add(was: Drawn, is: Drawn): void {
    vec3.add(this.#position, this.#position, vec3.subtract(extra, was.position, is.position));
    vec3.add(this.#turn, this.#turn, turnBetween(extra, is.rotation, was.rotation));
    this.#scale += was.scale - is.scale;
    this.#travel += was.travel - is.travel;
    this.active = true;
  }

  apply(out: Drawn, frameMs: number): void {
    if (!this.active) return;
    this.#fade(Math.exp(-frameMs / TIME_CONSTANT_MS));
    const size =
      vec3.length(this.#position) + vec3.length(this.#turn) / 10 + Math.abs(this.#scale) + Math.abs(this.#travel);
    if (!(size > NEGLIGIBLE)) return this.clear();
    vec3.add(out.position, out.position, this.#position);
    quat.multiply(out.rotation, rotationFromTurn(turn, this.#turn, 1), out.rotation);
    out.scale += this.#scale;
    out.travel += this.#travel;
  }

  #fade(share: number): void {
    for (let i = 0; i < 3; i++) {
      this.#position[i] = (this.#position[i] as number) * share || 0;
      this.#turn[i] = (this.#turn[i] as number) * share || 0;
    }
    this.#scale = this.#scale * share || 0;
    this.#travel = this.#travel * share || 0;
  }
}
