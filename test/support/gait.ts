import { vec3 } from 'gl-matrix';
import type { Body } from '../../client-sdk/body/body.ts';
import { type Pose, pointToLocal, ROOM_FRAME } from '../../shared/math/pose.ts';
import { newVec3, type Vec3 } from '../../shared/math/vectors.ts';

/** The ground under the ball of a foot, worked out from the ankle that the leg's bones reach. */
export function ballOf({ legs, build }: Body, i: number, scale = 1): Vec3 {
  const back = vec3.transformQuat(newVec3(), build.legs[i].ankle, legs[i].foot);
  return vec3.scaleAndAdd(back, legs[i].end, back, -scale) as Vec3;
}

/** Watches a body from frame to frame. */
export class Gait {
  steps = 0;
  /** The farthest that a planted foot has gone from where it landed, in its carrier's frame. */
  slide = 0;
  /** The largest error in a bone's length. */
  strain = 0;
  readonly #landed: (Vec3 | null)[] = [null, null];
  #carrier: Pose = ROOM_FRAME;

  /** For a teleport. */
  forget(): void {
    this.#landed.fill(null);
  }

  watch(body: Body, scale = 1, carrier: Pose = ROOM_FRAME): void {
    const { build, arms, legs, hips, chest, neck, head } = body;
    if (carrier !== this.#carrier) this.forget();
    this.#carrier = carrier;
    const bone = (from, to, length: number) => {
      this.strain = Math.max(this.strain, Math.abs(vec3.distance(from, to) - length * scale));
    };
    bone(hips.position, chest.position, vec3.length(build.chest));
    bone(chest.position, neck.position, vec3.length(build.neck));
    bone(neck.position, head.position, vec3.length(build.head));
    for (const i of [0, 1]) {
      for (const [limb, { upper, lower }] of [
        [arms[i], build.arms[i]],
        [legs[i], build.legs[i]],
      ] as const) {
        bone(limb.root, limb.middle, upper);
        bone(limb.middle, limb.end, lower);
      }
      const ball = pointToLocal(newVec3(), carrier, ballOf(body, i, scale));
      if (this.#landed[i] && !legs[i].planted) this.steps++;
      this.#landed[i] = legs[i].planted ? (this.#landed[i] ?? ball) : null;
      this.slide = Math.max(this.slide, vec3.distance(this.#landed[i] ?? ball, ball));
    }
  }
}
