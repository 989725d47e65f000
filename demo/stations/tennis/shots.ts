import { vec3 } from 'gl-matrix';
import type { ReadonlyVec3, Vec3 } from 'handhold';
import { BALL, TABLE } from './world.ts';

const STEP_S = 0.004;
/** How long a serve or the robot's return is in the air. */
const FLIGHT_S = 0.62;

export interface Ball {
  readonly position: ReadonlyVec3;
  readonly linear: ReadonlyVec3;
  readonly angular: ReadonlyVec3;
}

/** The robot's own rough idea of a flight: the ball once `isThere` holds, or after a second. */
export function guess(
  ball: Ball,
  isThere: (position: Vec3, seconds: number) => boolean,
  bounces: boolean,
): Ball & { seconds: number } {
  const position: Vec3 = [...ball.position];
  const linear: Vec3 = [...ball.linear];
  let seconds = 0;
  for (; seconds < 1 && !isThere(position, seconds); seconds += STEP_S) {
    vec3.scaleAndAdd(linear, linear, vec3.cross([0, 0, 0], ball.angular, linear), BALL.magnus * STEP_S);
    vec3.scale(linear, linear, 1 - BALL.drag * vec3.length(linear) * STEP_S);
    linear[1] -= 9.81 * STEP_S;
    vec3.scaleAndAdd(position, position, linear, STEP_S);
    const isOver = Math.abs(position[0] - TABLE.middle[0]) < TABLE.length / 2;
    if (bounces && isOver && position[1] < TABLE.middle[1] + BALL.radius && linear[1] < 0)
      vec3.multiply(linear, linear, [0.8, -BALL.restitution, 0.8]);
  }
  return { position, linear, angular: ball.angular, seconds };
}

/** The velocity that lands a ball with this spin on the target. */
export function aim(position: ReadonlyVec3, angular: ReadonlyVec3, target: ReadonlyVec3): Vec3 {
  const linear: Vec3 = [0, 0, 0];
  for (let round = 0; round < 8; round++) {
    const landing = guess({ position, linear, angular }, (_, seconds) => seconds >= FLIGHT_S, false).position;
    vec3.scaleAndAdd(linear, linear, vec3.subtract([0, 0, 0], target, landing), 1 / FLIGHT_S);
  }
  return linear;
}
