import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { ShotHit, ShotOptions } from '../../api/shots.ts';
import { type Collider, rayToCollider } from '../../math/collider.ts';
import type { Placement } from '../../math/pose.ts';
import { type Numbers, newVec3, type ReadonlyVec3, type Vec3 } from '../../math/vectors.ts';
import type { Scene } from '../../scene/scene.ts';
import { passes, readShot, type Shot, shootObjects } from '../../scene/shots.ts';
import type { SceneObject } from '../../scene/state.ts';
import * as field from '../../world/fields.ts';
import { byBlocking, defenderOf } from './blockers.ts';
import { onAxis, type Part } from './parts.ts';

const shotOptions = field.settings({
  maxDistance: field.numberFrom(0, Infinity),
  solid: field.flag,
  ignore: field.listOf(field.text),
});

export function checkShot(origin: Numbers, direction: Numbers, options: ShotOptions = {}): Shot {
  shotOptions(options, 'castShot options');
  return readShot(origin, direction, options);
}

/** The objects as a shooter sees them. */
interface ShooterScene<Item extends SceneObject> {
  readonly scene: Scene<Item>;
  readonly shooter: number;
  /** The objects that are seen in another place or shape than the scene has them in, or that it no longer has. */
  readonly displaced?: ReadonlyMap<Item, Placement & { readonly collider: Collider }>;
}

/** The room as a shooter sees it. */
export interface ShooterView<Item extends SceneObject, Person> extends ShooterScene<Item> {
  /** The other players, each with where their eyes are seen. */
  readonly targets: Iterable<ShotTarget<Person>>;
}

export type ShotTarget<Person> = readonly [player: Person, eyes: ReadonlyVec3, parts: readonly Part[]];

/** The public shot query of both sides. */
export function castShot<Item extends SceneObject, Person extends { readonly id: string }>(
  view: ShooterView<Item, Person>,
  shot: Shot,
): ShotHit<Person, Item['view']> | null {
  const { origin, direction, ignore } = shot;
  let first: ShotHit<Person, Item['view']> | null = shootSeen(view, shot);
  if (shot.solid) first = shootBlockers(view, { ...shot, maxDistance: first?.distance ?? shot.maxDistance }) ?? first;
  for (const [player, eyes, parts] of view.targets) {
    if (ignore.includes(player.id)) continue;
    for (const part of parts) {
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

/** The first object that a shot meets, with each one where the shooter sees it. */
function shootSeen<Item extends SceneObject>(
  { scene, shooter, displaced }: ShooterScene<Item>,
  shot: Shot,
): ShotHit<never, Item['view']> | null {
  const { origin, direction, maxDistance, solid } = shot;
  let first = shootObjects(scene, shot, (object) => displaced?.has(object) || passes(scene, shot, shooter, object));
  const normal = newVec3();
  for (const [object, at] of displaced ?? []) {
    const distance = rayToCollider(at.collider, at, origin, direction, first?.distance ?? maxDistance, normal);
    if (distance === Infinity || (solid && !object.kind.solid) || passes(scene, shot, shooter, object)) continue;
    const position = vec3.scaleAndAdd(newVec3(), origin, direction, distance) as Vec3;
    first = { player: null, part: null, object: object.view, distance, position, normal: newVec3(normal) };
  }
  return first;
}

/** What blocks stops even a shot that passes loose things. */
function shootBlockers<Item extends SceneObject>(
  { scene, shooter, displaced }: ShooterScene<Item>,
  { origin, direction, maxDistance, ignore }: Shot,
): ShotHit<never, Item['view']> | null {
  let first: ShotHit<never, Item['view']> | null = null;
  for (const object of scene.indexOf(byBlocking)) {
    if ((defenderOf(scene, object) ?? shooter) === shooter || ignore.includes(object.id)) continue;
    const [at, normal] = [displaced?.get(object) ?? object, newVec3()];
    const distance = rayToCollider(at.collider, at, origin, direction, first?.distance ?? maxDistance, normal);
    if (distance === Infinity) continue;
    const position = vec3.scaleAndAdd(newVec3(), origin, direction, distance) as Vec3;
    first = { player: null, part: null, object: object.view, distance, position, normal };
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
  return maxDistance > 0 && !!shootSeen(view, { ...shot, origin: surface, direction, maxDistance, solid: true });
}
