import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Vec3 } from './vectors.ts';

export interface Velocity {
  readonly linear: Vec3;
  readonly angular: Vec3;
}

/** The physics engine's own limit, in m/s. */
export const MAX_SPEED = 100;
/** The share of its speed that a body with a `damping` of 1 loses in a second, once it has landed. */
export const LINEAR_DAMPING = 0.25;
/** In m/s². About what a slope of one degree gives. */
export const ROLLING_RESISTANCE = 0.25;

export function noVelocity(): Velocity {
  return { linear: [0, 0, 0], angular: [0, 0, 0] };
}

export function halt({ linear, angular }: Velocity): void {
  vec3.zero(linear);
  vec3.zero(angular);
}
