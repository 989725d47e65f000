import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type Collider, nearestOnCollider, rayToCollider } from '../../../shared/math/collider.ts';
import { type Placement, pointToLocal, pointToRoom } from '../../../shared/math/pose.ts';
import { newVec3, type ReadonlyVec3, UP, type Vec3 } from '../../../shared/math/vectors.ts';
import type { Scene } from '../../../shared/scene/scene.ts';
import { firstSolid, NOBODY } from '../../../shared/scene/sight.ts';
import type { SceneObject } from '../../../shared/scene/state.ts';

const RADIUS = 0.05;
/** Eyes are never shoved nearer to a wall than this, or rounding could put them beyond a thin one. */
const MIN_GAP = 0.01;
const LOOK_AHEAD = 1;
/** These bound the work for one packet. The second is shared by all detours, since one that fails costs no allowance. */
const MAX_STEPS = 400;
const MAX_DETOUR_STEPS = 100;
/** Side steps that are tried when the eyes are caught on an edge, such as a door frame. */
const DETOURS = [0.2, 0.4];
const MAX_DETOUR_GAP = 1.5;

const surface = newVec3();
const last = newVec3();
const outward = newVec3();
const unused = newVec3();

/** Moves the eyes towards the head, round solids and never through them. Returns how far they went. */
export function followHead(scene: Scene, eyes: Vec3, head: ReadonlyVec3, allowance: number): number {
  if (!scene.world.limits.wallChecks) return stepTowards(eyes, head, allowance);
  const travelled = slide(scene, eyes, head, allowance, { steps: MAX_STEPS });
  const gap = vec3.distance(eyes, head);
  if (gap <= 2 * RADIUS || gap > MAX_DETOUR_GAP || allowance - travelled < gap) return travelled;

  const sideways = vec3.subtract(newVec3(), head, eyes) as Vec3;
  vec3.normalize(sideways, vec3.cross(sideways, sideways, UP));
  const budget = { steps: MAX_DETOUR_STEPS };
  for (const size of DETOURS) {
    for (const [across, up] of [
      [size, 0],
      [-size, 0],
      [0, -size],
      [0, size],
    ] as const) {
      const shift = (point: ReadonlyVec3): Vec3 => [
        point[0] + sideways[0] * across,
        point[1] + up,
        point[2] + sideways[2] * across,
      ];
      // One ray rules out a plain wall, which is what a head is usually in.
      if (firstSolid(scene, shift(eyes), shift(head), NOBODY, null)) continue;
      const scout = newVec3(eyes);
      let total = travelled;
      for (const waypoint of [shift(eyes), shift(head), head])
        total += slide(scene, scout, waypoint, allowance - total, budget);
      if (vec3.distance(scout, head) > 2 * RADIUS) continue;
      vec3.copy(eyes, scout);
      return total;
    }
  }
  return travelled;
}

/** A solid that has just moved from `before` pushes the eyes ahead of it, so a door cannot be pulled through them. */
export function shovedEyes(scene: Scene, eyes: ReadonlyVec3, solid: SceneObject, before: Placement): Vec3 | null {
  if (!sweepsEyes(eyes, solid.collider, before, solid)) return null;
  return canShove(scene, eyes, last, solid) ? newVec3(last) : null;
}

/** Whether a shape meets the eyes on its way between two places. If so, `last` is where it would push them. */
export function sweepsEyes(eyes: ReadonlyVec3, collider: Collider, before: Placement, after: Placement): boolean {
  const carried = pointToRoom(last, after, pointToLocal(last, before, eyes, before.scale), after.scale);
  const distance = vec3.distance(carried, eyes);
  if (distance < 1e-6) return false;
  vec3.scale(outward, vec3.subtract(outward, eyes, carried), 1 / distance);
  const hit = rayToCollider(collider, after, carried, outward, distance, surface);
  if (hit === Infinity) return false;
  vec3.scaleAndAdd(carried, carried, outward, Math.max(0, hit - RADIUS));
  return true;
}

/** Whether the eyes can be put at `to` without meeting any solid but `pusher` and those that they are already in. */
function canShove(scene: Scene, eyes: ReadonlyVec3, to: ReadonlyVec3, pusher: SceneObject | null): boolean {
  const length = vec3.distance(eyes, to);
  vec3.normalize(outward, vec3.subtract(outward, to, eyes));
  for (const solid of scene.solids.along(eyes, outward, length, MIN_GAP)) {
    const gap = nearestOnCollider(solid.collider, solid, eyes, MIN_GAP, unused);
    if (solid === pusher || gap <= 0) continue;
    if (rayToCollider(solid.collider, solid, eyes, outward, length, unused) < Infinity) return false;
    if (nearestOnCollider(solid.collider, solid, to, MIN_GAP, unused) < gap - 1e-9) return false;
  }
  return true;
}

function slide(scene: Scene, eyes: Vec3, goal: ReadonlyVec3, allowance: number, budget: { steps: number }): number {
  let travelled = 0;
  for (let step = 0; budget.steps-- > 0; step++) {
    const gap = vec3.distance(eyes, goal);
    const wanted = Math.min(gap, allowance - travelled, LOOK_AHEAD);
    if (wanted < 1e-7) break;
    const clear = clearance(scene, eyes, wanted + RADIUS);
    if (clear >= wanted + RADIUS) {
      travelled += stepTowards(eyes, goal, wanted);
    } else if (clear <= 0) {
      // Something closed on the eyes, or a spawn point lies inside it.
      travelled += leaveSolid(scene, eyes, goal, Math.min(wanted, RADIUS), clear);
      if (step > 3) break;
    } else {
      // A step shorter than the clearance cannot cross a surface.
      const length = Math.min(wanted, Math.max(clear - RADIUS, 0.8 * Math.min(clear, RADIUS)));
      if (!stepAlongside(scene, eyes, goal, length, clear)) break;
      travelled += vec3.distance(last, eyes);
      if (gap - vec3.distance(eyes, goal) < length * 0.05) break;
    }
  }
  return travelled;
}

/** Leaves a solid by its nearest face or, if a wall backs that, heads through it for the goal. Returns the way walked. */
function leaveSolid(scene: Scene, eyes: Vec3, goal: ReadonlyVec3, length: number, clear: number): number {
  let walked = 0;
  pushOut(vec3.copy(last, eyes) as Vec3, clear);
  if (!canShove(scene, eyes, last, null)) {
    walked = stepTowards(vec3.copy(last, eyes) as Vec3, goal, length);
    if (!canShove(scene, eyes, last, null)) return 0;
  }
  vec3.copy(eyes, last);
  return walked;
}

/** False, with the eyes left where they were, if the way is too narrow. */
function stepAlongside(scene: Scene, eyes: Vec3, goal: ReadonlyVec3, length: number, clearBefore: number): boolean {
  vec3.copy(last, eyes);
  stepTowards(eyes, goal, length);
  let clear = clearance(scene, eyes, RADIUS);
  for (let tries = 0; tries < 3 && clear < RADIUS - 1e-6; tries++) {
    pushOut(eyes, clear);
    clear = clearance(scene, eyes, RADIUS);
  }
  if (clear >= Math.min(0.8 * RADIUS, clearBefore) && !firstSolid(scene, last, eyes, NOBODY, null)) return true;
  vec3.copy(eyes, last);
  return false;
}

function stepTowards(eyes: Vec3, goal: ReadonlyVec3, most: number): number {
  const gap = vec3.distance(eyes, goal);
  if (gap <= most) vec3.copy(eyes, goal);
  else vec3.lerp(eyes, eyes, goal, most / gap);
  return Math.min(gap, most);
}

/** The distance to the nearest solid, up to `max`. Leaves its nearest point in `surface`. */
function clearance(scene: Scene, point: ReadonlyVec3, max: number): number {
  let least = max;
  for (const solid of scene.solids.near(point, max))
    least = Math.min(least, nearestOnCollider(solid.collider, solid, point, least, surface));
  return least;
}

function pushOut(eyes: Vec3, clear: number): void {
  if (Math.abs(clear) < 1e-9) vec3.copy(outward, UP);
  else vec3.scale(outward, vec3.subtract(outward, eyes, surface), 1 / clear);
  vec3.scaleAndAdd(eyes, surface, outward, RADIUS);
}
