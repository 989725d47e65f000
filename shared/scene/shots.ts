import type { ShotHit, ShotOptions } from '../api/shots.ts';
import type { Ray } from '../math/pose.ts';
import type { Numbers } from '../math/vectors.ts';
import * as field from '../world/basic-fields.ts';
import { withDefaults } from '../world/defaults.ts';
import { firstHit } from './rays.ts';
import type { Scene } from './scene.ts';
import { shareOf } from './shares.ts';
import { isHeld, type SceneObject } from './state.ts';

export type Shot = Ray & Required<ShotOptions>;

export function readShot(origin: Numbers, direction: Numbers, options?: ShotOptions): Shot {
  return {
    origin: field.vector(origin, 'castShot origin'),
    direction: field.direction(direction, 'castShot direction'),
    ...withDefaults(options, { maxDistance: 100, solid: false, ignore: [] }),
  };
}

/** The first object that a shot meets, of those that are not skipped. */
export function shootObjects<Item extends SceneObject>(
  scene: Scene<Item>,
  { origin, direction, maxDistance, solid }: Shot,
  skip: (object: Item) => boolean,
): ShotHit<never, Item['view']> | null {
  const first = firstHit(solid ? scene.solids : scene.shapes, origin, direction, maxDistance, skip);
  return first && { ...first, player: null, part: null, object: first.object.view };
}

/** A shot passes what it ignores, and what the shooter holds or wears, as they do the gun. A door in their hand is still a wall. */
export function passes(scene: Scene, { ignore }: Shot, shooter: number, object: SceneObject): boolean {
  if (ignore.includes(object.id)) return true;
  const root = scene.rootOf(object);
  return !object.kind.solid && (root.mount?.player === shooter || (isHeld(root) && !!shareOf(root.claim, shooter)));
}
