import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Pose } from '../../shared/math/pose.ts';
import { newVec3, type ReadonlyVec3, smoothstep } from '../../shared/math/vectors.ts';
import { ease } from './limb.ts';

const between = newVec3();

/** Reads a walker's stride from their arms, each of which swings with the opposite leg. */
export class ArmSwing {
  /** 0 as the left foot passes the right, and a quarter turn on as it lands. */
  phase = 0;
  /** From 0 for arms that are still to 1 for a clear swing. */
  strength = 0;
  /** How far the right hand is ahead of the left: now, and on average. */
  #lead = 0;
  #usual = 0;
  #rate = 0;

  update(left: Pose | null, right: Pose | null, forward: ReadonlyVec3, stepSeconds: number, seconds: number): void {
    if (seconds === 0) return;
    const lead = left && right ? vec3.dot(vec3.subtract(between, right.position, left.position), forward) : this.#lead;
    this.#rate += ((lead - this.#lead) / seconds - this.#rate) * ease(seconds, 0.04);
    this.#usual = seconds === Infinity ? 0 : this.#usual + (lead - this.#usual) * ease(seconds, 1.5);
    this.#lead = lead;
    const sine = lead - this.#usual;
    const cosine = (this.#rate * stepSeconds) / Math.PI;
    this.phase = Math.atan2(sine, cosine);
    this.strength = smoothstep(0.03, 0.2, Math.sqrt(sine * sine + cosine * cosine));
  }
}
