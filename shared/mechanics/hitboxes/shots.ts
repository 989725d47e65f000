import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { ShotHit } from '../../api/shots.ts';
import { type Collider, rayToCollider } from '../../math/collider.ts';
import type { Placement, Ray } from '../../math/pose.ts';
import { type Numbers, newVec3, type ReadonlyVec3, type Vec3 } from '../../math/vectors.ts';
import { firstHit, type Hit } from '../../scene/rays.ts';
import type { Scene } from '../../scene/scene.ts';
import { isHeld, type SceneObject } from '../../scene/state.ts';
import * as field from '../../world/fields.ts';
import { onAxis, type Part } from './parts.ts';

const shotOptions = field.record({
  maxDistance: field.orElse(field.numberFrom(0, Infinity), 100),
  solid: field.orElse(field.flag, false),
  ignore: field.orElse(field.listOf(field.text), []),
});

export type Shot = Ray & ReturnType<typeof shotOptions>;

/** The room as a shooter sees it. */
export interface ShooterView<Item extends SceneObject, Person> {
  readonly scene: Scene<Item>;
  readonly shooter: number;
  readonly parts: readonly Part[];
  /** The other players, each with where their eyes are seen. */
  readonly targets: Iterable<readonly [Person, ReadonlyVec3]>;
  /** The objects that are seen in another place or shape than the scene has them in, or that it no longer has. */
  readonly displaced?: ReadonlyMap<Item, Placement & { readonly collider: Collider }>;
}

export function checkShot(origin: Numbers, direction: Numbers, options: unknown = {}): Shot {
  return {
    origin: field.vector(origin, 'castShot origin'),
    direction: field.direction(direction, 'castShot direction'),
    ...shotOptions(options, 'castShot options'),
  };
}

/** The public shot query of both sides. */
export function castShot<Item extends SceneObject, Person extends { readonly id: string }>(
  view: ShooterView<Item, Person>,
  shot: Shot,
): ShotHit<Person, Item['view']> | null {
  const { origin, direction, ignore } = shot;
  const stop = firstObject(view, shot);
  let first: ShotHit<Person, Item['view']> | null = stop && {
    ...stop,
    player: null,
    part: null,
    object: stop.object.view,
  };
  for (const [player, eyes] of view.targets) {
    if (ignore.includes(player.id)) continue;
    for (const part of view.parts) {
      const max = first?.distance ?? shot.maxDistance;
      const local = vec3.subtract(newVec3(), origin, eyes) as Vec3;
      local[1] += part.drop;
      const normal = newVec3();
      const distance = part.geometry.ray(local, direction, max, normal);
      if (!(distance < max)) continue;
      const position = vec3.scaleAndAdd(newVec3(), origin, direction, distance) as Vec3;
      if (!pokesThroughWall(view, shot, position, onAxis(local, part, eyes, position)))
        first = { player, part: part.name, object: null, distance, position, normal };
    }
  }
  return first;
}

/** Eyes may come nearer to a wall than a body is wide, so some of the body can be on the other side. */
function pokesThroughWall<Item extends SceneObject>(
  view: ShooterView<Item, unknown>,
  shot: Shot,
  surface: ReadonlyVec3,
  axis: ReadonlyVec3,
): boolean {
  const direction = vec3.normalize(newVec3(), vec3.subtract(newVec3(), axis, surface)) as Vec3;
  const maxDistance = vec3.distance(surface, axis);
  return maxDistance > 0 && !!firstObject(view, { ...shot, origin: surface, direction, maxDistance, solid: true });
}

function firstObject<Item extends SceneObject>(
  { scene, shooter, displaced }: ShooterView<Item, unknown>,
  { origin, direction, maxDistance, solid, ignore }: Shot,
): Hit<Item> | null {
  const skip = (object: Item): boolean => ignore.includes(object.id) || isOnPerson(scene, object, shooter);
  const index = solid ? scene.solids : scene.shapes;
  let first = firstHit(index, origin, direction, maxDistance, (object) => displaced?.has(object) || skip(object));
  const normal = newVec3();
  for (const [object, at] of displaced ?? []) {
    const distance = rayToCollider(at.collider, at, origin, direction, first?.distance ?? maxDistance, normal);
    if (distance === Infinity || (solid && !object.kind.solid) || skip(object)) continue;
    const position = vec3.scaleAndAdd(newVec3(), origin, direction, distance) as Vec3;
    first = { object, distance, position, normal: newVec3(normal) };
  }
  return first;
}

/** Whether the player holds or wears it, as they do the gun. A door in their hand is still a wall. */
function isOnPerson<Item extends SceneObject>(scene: Scene<Item>, object: Item, player: number): boolean {
  const root = scene.rootOf(object);
  return !object.kind.solid && (root.mount?.player === player || (isHeld(root) && root.claim?.player === player));
}
