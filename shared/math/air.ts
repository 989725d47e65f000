import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newVec3 } from './vectors.ts';
import type { Velocity } from './velocity.ts';

const bend = newVec3();

/** Slows and bends a body's flight, in place. No time is too long: neither part can reverse it or speed it up. */
export function applyAir(
  { linear, angular }: Velocity,
  { drag, magnus }: { readonly drag: number; readonly magnus: number },
  seconds: number,
): void {
  if (drag === 0 && magnus === 0) return;
  const speed = vec3.length(linear);
  vec3.scaleAndAdd(linear, linear, vec3.cross(bend, angular, linear), magnus * seconds);
  vec3.scale(linear, vec3.normalize(linear, linear), speed / (1 + drag * speed * seconds));
}
