import * as vec3 from 'gl-matrix/esm/vec3.js';
import { clampLength, RADIANS_PER_DEGREE } from '../../math/vectors.ts';
import type { Velocity } from '../../math/velocity.ts';
import type { Kind } from '../../world/compiled.ts';
import type { SourceLimits } from '../../world/limits.ts';

/** Whether an object of this kind leaves the hand with the hand's velocity. */
export function isThrown({ falls, grab }: Kind): boolean {
  return falls && grab?.release === 'throw';
}

/** Brings the velocity that a hand claims within its limits, in place. */
export function clampVelocity({ linear, angular }: Velocity, limits: SourceLimits): void {
  for (const vector of [linear, angular]) if (!vector.every(Number.isFinite)) vec3.zero(vector);
  clampLength(linear, limits.maxThrowSpeed);
  clampLength(angular, limits.maxAngularSpeedDeg * RADIANS_PER_DEGREE);
}
