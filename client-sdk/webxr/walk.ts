import { vec3 } from 'gl-matrix';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';
import type { Room } from '../core/api.ts';

const BODY_RADIUS = 0.25;
const STEP_HEIGHT = 0.4;
const DOWN: ReadonlyVec3 = [0, -1, 0];
const ray = { solid: true, maxDistance: 0 };
const ahead = newVec3();
const direction = newVec3();

/** How far the ground under `point` is above `floorY`. Where there is none, the floor goes on. */
function rise(room: Room, point: ReadonlyVec3, floorY: number): number {
  ray.maxDistance = 50;
  const hit = room.castRay(point, DOWN, ray);
  return hit ? hit.position[1] - floorY : 0;
}

/** Cuts a level step short at walls and furniture, one axis at a time so that it slides, and follows the ground. */
export function fitStep(room: Room, head: ReadonlyVec3, floorY: number, step: Vec3): void {
  if (!room.world.limits.wallChecks) return;
  const length = vec3.length(step);
  const here = rise(room, head, floorY);
  for (let axis = 0; axis < 3; axis += 2) {
    const distance = step[axis] as number;
    if (distance === 0) continue;
    vec3.zero(direction);
    direction[axis] = Math.sign(distance);
    ray.maxDistance = BODY_RADIUS + Math.abs(distance);
    vec3.scaleAndAdd(ahead, head, direction, ray.maxDistance);
    // Someone who has really walked into a table must be able to leave it.
    if (room.castRay(head, direction, ray) || (here <= STEP_HEIGHT && rise(room, ahead, floorY) > STEP_HEIGHT)) {
      step[axis] = 0;
    }
  }
  step[1] = here > STEP_HEIGHT ? 0 : Math.max(here, -2 * length);
}
