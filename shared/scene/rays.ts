import * as vec3 from 'gl-matrix/esm/vec3.js';
import { rayToCollider } from '../math/collider.ts';
import { type Numbers, newVec3, type ReadonlyVec3, type Vec3 } from '../math/vectors.ts';
import * as field from '../world/basic-fields.ts';
import type { Scene } from './scene.ts';
import type { SpatialIndex } from './spatial-index.ts';
import type { SceneObject } from './state.ts';

export interface Hit<Item> {
  readonly object: Item;
  readonly distance: number;
  readonly position: Vec3;
  readonly normal: Vec3;
}

export function firstHit<Item extends SceneObject>(
  index: SpatialIndex<Item>,
  origin: ReadonlyVec3,
  direction: ReadonlyVec3,
  max: number,
  skip: (object: Item) => boolean,
): Hit<Item> | null {
  const normal = newVec3();
  const found = newVec3();
  let first: Item | null = null;
  let distance = max;
  for (const object of index.along(origin, direction, max)) {
    const hit = rayToCollider(object.collider, object, origin, direction, distance, found);
    if (hit === Infinity || skip(object)) continue;
    first = object;
    distance = hit;
    vec3.copy(normal, found);
  }
  return (
    first && { object: first, distance, position: vec3.scaleAndAdd(found, origin, direction, distance) as Vec3, normal }
  );
}

/** The public ray query of both sides. */
export function castRay<Item extends SceneObject>(
  scene: Scene<Item>,
  origin: Numbers,
  direction: Numbers,
  options: { maxDistance?: number; solid?: boolean; ignore?: readonly string[] } = {},
): Hit<Item['view']> | null {
  const hit = firstHit(
    options.solid ? scene.solids : scene.shapes,
    field.vector(origin, 'castRay origin'),
    field.direction(direction, 'castRay direction'),
    options.maxDistance ?? 100,
    (object) => options.ignore?.includes(object.id) ?? false,
  );
  return hit && { ...hit, object: hit.object.view };
}
