import { vec3 } from 'gl-matrix';
import type { Pose, Vec3 } from 'handhold';
import { MUZZLE } from './world.ts';

export const RANGE = 30;

/** A shot is cast from the breech, so that a barrel poked through a wall hits that wall. It is drawn from the muzzle. */
export function lineOf({ position, rotation }: Pose): { breech: Vec3; muzzle: Vec3; forward: Vec3; end: Vec3 } {
  const forward = vec3.transformQuat([0, 0, 0], [0, 0, -1], rotation) as Vec3;
  const muzzle = vec3.add([0, 0, 0], position, vec3.transformQuat([0, 0, 0], MUZZLE, rotation)) as Vec3;
  const along = (distance: number): Vec3 => vec3.scaleAndAdd([0, 0, 0], muzzle, forward, distance) as Vec3;
  return { breech: along(MUZZLE[2]), muzzle, forward, end: along(RANGE) };
}
