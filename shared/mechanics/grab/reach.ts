import * as vec3 from 'gl-matrix/esm/vec3.js';
import { MAX_AIM_OFFSET } from '../../math/aim.ts';
import { nearestOnCollider, rayToCollider } from '../../math/collider.ts';
import type { Placement, Ray } from '../../math/pose.ts';
import { pointToRoom } from '../../math/pose.ts';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../math/vectors.ts';
import type { Scene } from '../../scene/scene.ts';
import { isWalledOff, NOBODY } from '../../scene/sight.ts';
import type { SceneObject, ScenePlayer, SceneSource } from '../../scene/state.ts';

/** What the server allows beyond the client's own search. */
export const REACH_TOLERANCE = 0.05;
const MAX_INSET = 0.02;
const MAX_POKE = 0.01;

/** Where a source meets an object. Callers keep one and reuse it. */
export interface Contact {
  by: 'touch' | 'ray';
  distance: number;
  readonly point: Vec3;
}

export function newContact(): Contact {
  return { by: 'touch', distance: 0, point: newVec3() };
}

/** Whether a ray that misses an object comes within `tolerance` of it. `inward` gets the way into the object there. */
export type Grazes = (
  aim: Ray,
  object: SceneObject,
  at: Placement,
  reach: number,
  tolerance: number,
  out: Contact,
  inward: Vec3,
) => boolean;

const inward = newVec3();
const probe = newVec3();
const core = newVec3();

/** Whether the object, placed `at`, is within touch with nothing solid in between. */
export function touches(
  scene: Scene,
  source: SceneSource,
  object: SceneObject,
  at: Placement,
  tolerance: number,
  out: Contact,
): boolean {
  if (object.kind.grab?.by === 'ray') return false;
  const reach = scene.world.limits.nearRadius + tolerance + 1e-9;
  out.by = 'touch';
  out.distance = nearestOnCollider(object.collider, at, source.position, reach, out.point);
  if (out.distance === Infinity) return false;
  vec3.normalize(inward, vec3.subtract(inward, out.point, source.position));
  return out.distance <= 0 || isClearTo(scene, source, object, at, out.point);
}

/** Whether the object, placed `at`, is on the aim ray and in reach, with nothing solid between it and the hand. */
export function pointsAt(
  scene: Scene,
  player: ScenePlayer,
  source: SceneSource,
  aim: Ray,
  object: SceneObject,
  at: Placement,
  tolerance: number,
  out: Contact,
  grazes?: Grazes,
): boolean {
  if (object.kind.grab?.by === 'touch') return false;
  const reach = scene.world.limits.rayReach + tolerance;
  out.by = 'ray';
  out.distance = rayToCollider(object.collider, at, aim.origin, aim.direction, reach + MAX_AIM_OFFSET, inward);
  if (out.distance === 0) {
    // A ray from inside meets no surface, and its direction could lead back out through a wall.
    nearestOnCollider(object.collider, at, aim.origin, Infinity, out.point);
    vec3.normalize(inward, vec3.subtract(inward, aim.origin, out.point));
  } else if (out.distance < Infinity) {
    vec3.scaleAndAdd(out.point, aim.origin, aim.direction, out.distance);
    vec3.negate(inward, inward);
  } else if (!grazes?.(aim, object, at, reach, tolerance, out, inward)) {
    return false;
  }
  // Reach counts from the hand or the eyes, so that starting the ray ahead of them gains nothing.
  const inReach =
    reachesFrom(source.position, aim, out.point, reach, tolerance) ||
    reachesFrom(player.head.position, aim, out.point, reach, tolerance);
  return inReach && isClearTo(scene, source, object, at, out.point);
}

function reachesFrom(start: ReadonlyVec3, aim: Ray, point: ReadonlyVec3, reach: number, tolerance: number): boolean {
  return vec3.distance(start, aim.origin) <= MAX_AIM_OFFSET + tolerance && vec3.distance(start, point) <= reach;
}

/** The line ends a little inside the object, since one that leans on a thin wall has its surface in that wall. */
function isClearTo(
  scene: Scene,
  source: SceneSource,
  object: SceneObject,
  at: Placement,
  point: ReadonlyVec3,
): boolean {
  vec3.scaleAndAdd(probe, point, inward, Math.min(MAX_INSET, (object.collider.coreRadius * at.scale) / 2));
  if (isWalledOff(scene, source.position, probe, NOBODY, object)) return false;
  if (!object.kind.body || object.mount) return true;
  // Contacts are soft, so the edge of a thin body can be further into a sheet than the body is thick.
  pointToRoom(core, at, object.collider.core, at.scale);
  vec3.lerp(core, probe, core, Math.min(1, MAX_POKE / vec3.distance(probe, core)));
  return !isWalledOff(scene, probe, core, NOBODY, object);
}
