import * as vec3 from 'gl-matrix/esm/vec3.js';
import { MAX_AIM_OFFSET } from '../../math/aim.ts';
import { nearestOnCollider } from '../../math/collider.ts';
import { pointToRoom, type Ray } from '../../math/pose.ts';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../math/vectors.ts';
import type { Scene } from '../../scene/scene.ts';
import type { SceneObject, ScenePlayer, SceneSource } from '../../scene/state.ts';
import { matchesTags } from '../../world/tags.ts';
import { hasInteraction, hasRoomFor } from './check.ts';
import { newContact, pointsAt, touches } from './reach.ts';

/** The most that a large object's surface can be nearer than a small one's and still lose the focus to it. */
const MAX_HANDICAP = 0.06;
/** The radius of an object that has half of that. */
const MIDDLE_SIZE = 0.1;

const contact = newContact();

/** The best object within touch, else the first along the ray. */
export function searchFocus<Item extends SceneObject>(
  scene: Scene<Item>,
  player: ScenePlayer,
  source: SceneSource,
  aim: Ray,
  tags: readonly string[] | null,
): Item | null {
  if (!source.valid || source.held) return null;
  const { nearRadius, rayReach } = scene.world.limits;
  let found: Item | null = null;
  let least = Infinity;
  for (const object of scene.shapes.near(source.position, nearRadius)) {
    if (!isWanted(object, player, source, tags) || !touches(scene, source, object, object, 0, contact)) continue;
    const score = touchScore(object, contact.distance);
    if (score >= least) continue;
    found = object;
    least = score;
  }
  if (found) return found;
  for (const object of scene.shapes.along(aim.origin, aim.direction, rayReach + MAX_AIM_OFFSET)) {
    if (!isWanted(object, player, source, tags) || !pointsAt(scene, player, source, aim, object, object, 0, contact))
      continue;
    if (contact.distance >= least) continue;
    found = object;
    least = contact.distance;
  }
  return found;
}

/**
 * Less is better. A large thing can be taken anywhere else, so it gives way to a small one that is almost as near.
 * Real hands sink into large things by accident, so depth only breaks ties.
 */
function touchScore(object: SceneObject, distance: number): number {
  const radius = object.collider.radius * object.scale;
  return Math.max(distance, distance / 1000) + (MAX_HANDICAP * radius) / (radius + MIDDLE_SIZE);
}

function isWanted(
  object: SceneObject,
  player: ScenePlayer,
  source: SceneSource,
  tags: readonly string[] | null,
): boolean {
  return (
    (hasRoomFor(object, player.number, source) || hasInteraction(object, source)) && matchesTags(object.kind, tags)
  );
}

/** Null if it is within touch. Otherwise the hand's own ray or, for a named object, one that is aimed at it. */
export function aimAt(
  scene: Scene,
  player: ScenePlayer,
  source: SceneSource,
  aim: Ray,
  object: SceneObject,
  ownRayOnly: boolean,
): Ray | null {
  if (touches(scene, source, object, object, 0, contact)) return null;
  const own = { origin: newVec3(aim.origin), direction: newVec3(aim.direction) };
  if (ownRayOnly) return own;
  const towards = (point: ReadonlyVec3): Ray => ({
    origin: newVec3(source.position),
    direction: vec3.normalize(newVec3(), vec3.subtract(newVec3(), point, source.position)) as Vec3,
  });
  const middle = pointToRoom(newVec3(), object, object.collider.core, object.scale);
  const nearest = newVec3(middle);
  nearestOnCollider(object.collider, object, source.position, Infinity, nearest);
  // A handle is taken by its near edge, because one taken at its axis cannot be turned.
  const edge = vec3.lerp(nearest, nearest, middle, 0.02) as Vec3;
  const aimed = object.kind.handle ? [towards(edge), towards(middle)] : [towards(middle), towards(edge)];
  return (
    [own, ...aimed].find((ray) => pointsAt(scene, player, source, ray, object, object, 0, contact)) ?? (aimed[0] as Ray)
  );
}
