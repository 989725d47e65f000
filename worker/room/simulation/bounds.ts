import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newVec3, type ReadonlyVec3 } from '../../../shared/math/vectors.ts';
import type { CompiledWorld } from '../../../shared/world/compiled.ts';

const BOUNDS_MARGIN = 50;

type Bounds = NonNullable<CompiledWorld['bounds']>;

const known = new WeakMap<CompiledWorld, Bounds>();

export function isOutOfBounds(world: CompiledWorld, position: ReadonlyVec3): boolean {
  const { min, max } = world.bounds ?? known.get(world) ?? defaultBounds(world);
  return position.some((value, axis) => value < (min[axis] as number) || value > (max[axis] as number));
}

/** A wide box round all that the world starts with. */
function defaultBounds(world: CompiledWorld): Bounds {
  const { starts, spawns } = world;
  const min = newVec3(spawns[0]?.position);
  const max = newVec3(spawns[0]?.position);
  const spheres = [
    ...spawns.map(({ position }) => ({ position, radius: 0 })),
    ...starts.map(({ position, kind, scale }) => ({ position, radius: kind.collider.radius * scale })),
  ];
  for (const { position, radius } of spheres) {
    vec3.min(min, min, vec3.scaleAndAdd(newVec3(), position, [1, 1, 1], -radius - BOUNDS_MARGIN));
    vec3.max(max, max, vec3.scaleAndAdd(newVec3(), position, [1, 1, 1], radius + BOUNDS_MARGIN));
  }
  known.set(world, { min, max });
  return { min, max };
}
