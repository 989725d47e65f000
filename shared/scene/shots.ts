import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { ShotHit, ShotOptions } from '../api/shots.ts';
import { type Collider, rayToCollider } from '../math/collider.ts';
import type { Placement, Ray } from '../math/pose.ts';
import { type Numbers, newVec3, type Vec3 } from '../math/vectors.ts';
import * as field from '../world/basic-fields.ts';
import { withDefaults } from '../world/defaults.ts';
import { firstHit } from './rays.ts';
import type { Scene } from './scene.ts';
import { shareOf } from './shares.ts';
import { isHeld, type SceneObject } from './state.ts';

export type Shot = Ray & Required<ShotOptions>;

/** The objects as a shooter sees them. */
export interface ShooterScene<Item extends SceneObject> {
  readonly scene: Scene<Item>;
  readonly shooter: number;
  /** The objects that are seen in another place or shape than the scene has them in, or that it no longer has. */
  readonly displaced?: ReadonlyMap<Item, Placement & { readonly collider: Collider }>;
}

export function readShot(origin: Numbers, direction: Numbers, options?: ShotOptions): Shot {
  return {
    origin: field.vector(origin, 'castShot origin'),
    direction: field.direction(direction, 'castShot direction'),
    ...withDefaults(options, { maxDistance: 100, solid: false, ignore: [] }),
  };
}

/** The first object that a shot meets. */
export function shootObjects<Item extends SceneObject>(
  { scene, shooter, displaced }: ShooterScene<Item>,
  { origin, direction, maxDistance, solid, ignore }: Shot,
): ShotHit<never, Item['view']> | null {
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
  return first && { ...first, player: null, part: null, object: first.object.view };
}

/** Whether the player holds or wears it, as they do the gun. A door in their hand is still a wall. */
function isOnPerson<Item extends SceneObject>(scene: Scene<Item>, object: Item, player: number): boolean {
  const root = scene.rootOf(object);
  return !object.kind.solid && (root.mount?.player === player || (isHeld(root) && !!shareOf(root.claim, player)));
}
