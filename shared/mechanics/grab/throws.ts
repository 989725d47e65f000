import { vec3 } from 'gl-matrix';
import { clampLength, RADIANS_PER_DEGREE, type Vec3 } from '../../math/vectors.ts';
import type { Kind } from '../../world/kinds.ts';
import type { SourceLimits } from '../../world/limits.ts';

export interface Velocity {
  readonly linear: Vec3;
  readonly angular: Vec3;
}

export function noVelocity(): Velocity {
  return { linear: [0, 0, 0], angular: [0, 0, 0] };
}

export function halt({ linear, angular }: Velocity): void {
  vec3.zero(linear);
  vec3.zero(angular);
}

/** Whether it falls when it is let go. */
export function falls(kind: Kind): boolean {
  return kind.body !== null && kind.grab?.release !== 'stay';
}

/** Turns a claimed throw into the one that happens, in place. */
export function limitThrow({ linear, angular }: Velocity, kind: Kind, limits: SourceLimits): void {
  const throws = falls(kind) && kind.grab?.release === 'throw';
  for (const vector of [linear, angular]) if (!throws || !vector.every(Number.isFinite)) vec3.zero(vector);
  clampLength(linear, limits.maxThrowSpeed);
  clampLength(angular, limits.maxAngularSpeedDeg * RADIANS_PER_DEGREE);
}
