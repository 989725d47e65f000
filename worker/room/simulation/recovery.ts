import * as vec3 from 'gl-matrix/esm/vec3.js';
import { nearestOnCollider } from '../../../shared/math/collider.ts';
import { pointToRoom } from '../../../shared/math/pose.ts';
import { newVec3, type ReadonlyVec3, UP, type Vec3 } from '../../../shared/math/vectors.ts';
import type { Scene } from '../../../shared/scene/scene.ts';
import { isHeld } from '../../../shared/scene/state.ts';
import { mayPass } from '../../../shared/world/filters.ts';
import { findEscape, MAX_ESCAPE } from '../../physics/escapes.ts';
import { areExempt, assemblyOf } from '../motion/assemblies.ts';
import { isDynamic } from '../motion/carriers.ts';
import type { LiveObject } from '../state/live-object.ts';
import { isOutOfBounds } from './bounds.ts';

/** In radii. From this far below, the nearest point of a shape is as good as its lowest. */
const FAR_BELOW = 1e5;

/** Whether an object that has been left where it is would be out of the level for good. */
export function isLost(scene: Scene<LiveObject>, object: LiveObject): boolean {
  if (isOutOfBounds(scene.world, object.position)) return true;
  if (!isUnderLevel(scene, object)) return false;
  // What hangs over an edge can be pulled up again.
  const { members, supports } = assemblyOf(scene, object, isDynamic);
  return supports.size === 0 && [...members].every((member) => !isHeld(member) && isUnderLevel(scene, member));
}

/** Lower than every solid, every spawn point and its own start. A world with no gravity or no solid has no underside. */
function isUnderLevel(scene: Scene<LiveObject>, object: LiveObject): boolean {
  const { world, solids } = scene;
  const down = vec3.normalize(newVec3(), world.gravity);
  const depthOf = ({ position }: { readonly position: ReadonlyVec3 }): number => vec3.dot(position, down);
  // An object's origin may lie outside its shape, and so under the floor that it rests on.
  const depth = depthOf({ position: pointToRoom(newVec3(), object, object.collider.core, object.scale) });
  if (solids.size === 0 || [object.start, ...world.spawns].some((place) => depthOf(place) >= depth)) return false;
  const lowest = newVec3();
  for (const solid of solids) {
    const radius = solid.collider.radius * solid.scale;
    if (scene.isWithin(solid, object) || depthOf(solid) + radius < depth) continue;
    const below = vec3.scaleAndAdd(newVec3(), solid.position, down, FAR_BELOW * radius) as Vec3;
    const found = nearestOnCollider(solid.collider, solid, below, Infinity, lowest) < Infinity;
    if (found && depthOf({ position: lowest }) >= depth) return false;
  }
  return true;
}

/** Whether a solid is one that a body must not be in, or pass through. */
export function stops(scene: Scene<LiveObject>, solid: LiveObject, body: LiveObject): boolean {
  return !scene.isWithin(solid, body) && !mayPass(solid, body) && !areExempt(scene, body, solid);
}

/** The move that takes a body out of a solid that it has ended up inside, if it has and there is one. */
export function wayOut(scene: Scene<LiveObject>, object: LiveObject): Vec3 | null {
  const { solids, world } = scene;
  const core = pointToRoom(newVec3(), object, object.collider.core, object.scale);
  const others = (radius: number): LiveObject[] =>
    solids.near(core, radius).filter((solid) => stops(scene, solid, object));
  const cover = others(0).find((solid) => nearestOnCollider(solid.collider, solid, core, 0, newVec3()) < 0);
  if (!cover) return null;
  const vertical = vec3.length(world.gravity) > 0 ? (vec3.normalize(newVec3(), world.gravity) as Vec3) : UP;
  const obstacles = others(MAX_ESCAPE).filter((solid) => solid !== cover);
  return findEscape(object, cover, vertical, obstacles);
}
