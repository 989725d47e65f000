import { vec3 } from 'gl-matrix';
import { clampLength, RADIANS_PER_DEGREE } from '../../math/vectors.ts';
import type { Velocity } from '../../math/velocity.ts';
import type { Kind } from '../../world/compiled.ts';
import type { SourceLimits } from '../../world/limits.ts';

/** Turns a claimed throw into the one that happens, in place. */
export function limitThrow({ linear, angular }: Velocity, kind: Kind, limits: SourceLimits): void {
  const throws = kind.falls && kind.grab?.release === 'throw';
  for (const vector of [linear, angular]) if (!throws || !vector.every(Number.isFinite)) vec3.zero(vector);
  clampLength(linear, limits.maxThrowSpeed);
  clampLength(angular, limits.maxAngularSpeedDeg * RADIANS_PER_DEGREE);
}
