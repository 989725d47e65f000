import { vec3 } from 'gl-matrix';
import type { Vec3 } from './vectors.ts';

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
