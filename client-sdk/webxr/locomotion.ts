import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { PoseInput } from '../../shared/api/views.ts';
import type { MutablePose } from '../../shared/math/pose.ts';
import {
  newQuat,
  newVec3,
  RADIANS_PER_DEGREE,
  type ReadonlyVec3,
  type Vec3,
  yawOf,
} from '../../shared/math/vectors.ts';
import { LEVEL_GROUND } from '../controls/teleport.ts';
import { Walker } from '../controls/walk.ts';
import type { Room } from '../core/api.ts';
import type { HandInput } from './inputs.ts';
import { type RigMatrix, shiftRig, turnRig } from './rig.ts';

/** How the sticks move the player. */
export interface LocomotionOptions {
  /** Of the left stick, in m/s. 0 turns walking off. Default 2. */
  readonly moveSpeed?: number;
  /** For each sideways flick of the right stick. 0 turns it off. Default 30. */
  readonly snapTurnDeg?: number;
  /** Whether pushing the right stick forwards aims a teleport. Default true. */
  readonly teleport?: boolean;
}

const DEAD_ZONE = 0.15;
const FLICK = 0.7;
const CENTRED = 0.3;
const ARC_POINTS = 32;
const ARC_STEP_SECONDS = 0.05;
const ARC_SPEED = 8;

const step = newVec3();
const velocity = newVec3();
const yaw = newQuat();
const ray = { solid: true, maxDistance: 0 };

/** Walking, approaches, snap turns and teleports. */
export class Locomotion {
  readonly aim = { count: 0, points: Array.from({ length: ARC_POINTS }, () => newVec3()), valid: false };
  readonly walker: Walker;
  readonly #room: Room;
  readonly #options: LocomotionOptions;
  #flick: 'flickLeft' | 'flickRight' | 'forward' | null = null;

  constructor(room: Room, options: LocomotionOptions) {
    this.#room = room;
    this.#options = options;
    this.walker = new Walker(room);
  }

  walk(input: HandInput, rig: RigMatrix, head: MutablePose, floorY: number, seconds: number): void {
    const { moveSpeed = 2 } = this.#options;
    const tilt = vec3.length(vec3.set(step, input.stick(0), 0, input.stick(1)));
    const speed = (moveSpeed * Math.max(0, Math.min(1, tilt) - DEAD_ZONE)) / (1 - DEAD_ZONE);
    const facing = this.#room.me.flying ? head.rotation : yawOf(yaw, head.rotation);
    vec3.transformQuat(step, vec3.scale(step, step, (speed * seconds) / (tilt || 1)), facing);
    this.walker.move(step, head.position, floorY, seconds);
    shiftRig(rig, head.position, step);
  }

  /** Returns true if the rig turned. One that is `fixed` does not, but a flick still switches targets. */
  flick(input: HandInput, rig: RigMatrix, head: ReadonlyVec3, fixed: boolean): boolean {
    const { snapTurnDeg = 30, teleport = true } = this.#options;
    const { aim } = this;
    const x = input.stick(0);
    const y = input.stick(1);
    if (x * x + y * y < CENTRED * CENTRED) {
      if (aim.count > 0 && aim.valid) void this.#room.teleport(aim.points[aim.count - 1] as Vec3);
      if (this.#flick === 'flickLeft' || this.#flick === 'flickRight') input.buttons.set(this.#flick, false);
      this.stop();
    } else if (!this.#flick && y < -FLICK && teleport && !fixed) this.#flick = 'forward';
    else if (!this.#flick && Math.abs(x) > FLICK) {
      this.#flick = x < 0 ? 'flickLeft' : 'flickRight';
      if (!input.buttons.set(this.#flick, true) || snapTurnDeg === 0 || fixed) return false;
      turnRig(rig, head, -Math.sign(x) * snapTurnDeg * RADIANS_PER_DEGREE);
      return true;
    }
    return false;
  }

  trace(from: PoseInput['aim']): void {
    const { aim } = this;
    aim.count = 0;
    aim.valid = false;
    if (this.#flick !== 'forward' || !from) return;
    let point = vec3.copy(aim.points[aim.count++] as Vec3, from.origin as Vec3);
    vec3.scale(velocity, from.direction as Vec3, ARC_SPEED);
    while (aim.count < ARC_POINTS) {
      velocity[1] -= 9.81 * ARC_STEP_SECONDS;
      ray.maxDistance = vec3.length(velocity) * ARC_STEP_SECONDS;
      const hit = this.#room.castRay(point, vec3.normalize(step, velocity), ray);
      point = vec3.scaleAndAdd(aim.points[aim.count++] as Vec3, point, step, hit?.distance ?? ray.maxDistance);
      if (!hit) continue;
      aim.valid = hit.normal[1] > LEVEL_GROUND;
      return;
    }
  }

  stop(): void {
    this.#flick = null;
    this.aim.count = 0;
  }
}
