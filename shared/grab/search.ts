import { vec3 } from 'gl-matrix';
import { nearestOnCollider } from '../math/collider.ts';
import { pointToRoom, type Ray } from '../math/pose.ts';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../math/vectors.ts';
import type { Scene } from '../scene/scene.ts';
import type { SceneObject, ScenePlayer, SceneSource } from '../scene/state.ts';
import { matchesTags } from '../world/tags.ts';
import { hasInteraction, hasRoomFor } from './check.ts';
import { newContact, pointsAt, touches } from './reach.ts';

const contact = newContact();

/** The nearest object within touch, else the first along the ray. */
export function searchFocus<Item extends SceneObject>(
  scene: Scene<Item>,
  player: ScenePlayer,
  source: SceneSource,
  aim: Ray,
  tags: readonly string[] | null,
): Item | null {
  if (!source.valid || source.held) return null;
  let touched: Item | null = null;
  let pointed: Item | null = null;
  let nearest = Infinity;
  let first = Infinity;
  for (const object of scene.objects.values()) {
    if (!isNear(scene, source, aim, object)) continue;
    const usable = hasRoomFor(object, player.number) || hasInteraction(object);
    if (!usable || !matchesTags(object.kind, tags)) continue;
    if (touches(scene, player, source, object, object, 0, contact) && contact.distance < nearest) {
      touched = object;
      nearest = contact.distance;
    } else if (
      !touched &&
      pointsAt(scene, player, source, aim, object, object, 0, contact) &&
      contact.distance < first
    ) {
      pointed = object;
      first = contact.distance;
    }
  }
  return touched ?? pointed;
}

/** A quick no for nearly everything, by the sphere round each object. */
function isNear({ world }: Scene, { position }: SceneSource, { origin, direction }: Ray, object: SceneObject): boolean {
  const radius = object.collider.radius * object.scale + 1e-6;
  const at = object.position;
  const touch = radius + world.limits.nearRadius;
  if ((at[0] - position[0]) ** 2 + (at[1] - position[1]) ** 2 + (at[2] - position[2]) ** 2 <= touch * touch)
    return true;
  const x = at[0] - origin[0];
  const y = at[1] - origin[1];
  const z = at[2] - origin[2];
  const along = Math.max(0, x * direction[0] + y * direction[1] + z * direction[2]);
  return x * x + y * y + z * z - along * along <= radius * radius;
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
  if (touches(scene, player, source, object, object, 0, contact)) return null;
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
