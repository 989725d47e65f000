import * as vec3 from 'gl-matrix/esm/vec3.js';
import { rayToCollider } from '../math/collider.ts';
import { AXIS_DIRECTIONS, newVec3, type ReadonlyVec3, type Vec3 } from '../math/vectors.ts';
import type { Scene } from './scene.ts';
import type { SceneObject } from './state.ts';

/** Where a line was stopped. Callers keep one and reuse it. */
export interface Block {
  distance: number;
  readonly point: Vec3;
  readonly normal: Vec3;
}

export function newBlock(): Block {
  return { distance: 0, point: newVec3(), normal: newVec3() };
}

/** For a line that is no holding hand's, and so leaves out nothing that is held. */
export const NOBODY = null;

/** A point exactly on a sheet counts as past it, or rounding could put it in sight of both sides. */
export const OVERSHOOT = 1e-7;

const CLOSE_BY = 3;

const direction = newVec3();
const unused = newBlock();

/**
 * The first solid between two points, leaving out `except`, and `held` with whatever follows it.
 * Only the line of the hand that holds a solid may leave it out. To the holder's eyes and other hand it is a wall.
 */
export function firstSolid<Item extends SceneObject>(
  scene: Scene<Item>,
  from: ReadonlyVec3,
  to: ReadonlyVec3,
  held: SceneObject | null,
  except: SceneObject | null,
  block: Block = unused,
): Item | null {
  let distance = vec3.distance(from, to);
  if (distance < 1e-9) return null;
  vec3.scale(direction, vec3.subtract(direction, to, from), 1 / distance);
  distance += OVERSHOOT;
  let first: Item | null = null;
  for (const solid of scene.solids.along(from, direction, distance)) {
    if (solid === except || (held && scene.isWithin(solid, held))) continue;
    const hit = rayToCollider(solid.collider, solid, from, direction, distance, block.normal);
    if (hit === Infinity) continue;
    distance = hit;
    first = solid;
  }
  block.distance = distance;
  vec3.scaleAndAdd(block.point, from, direction, distance);
  return first;
}

/** Whether a point is in a solid, or has one close by on every side, as it has inside a mesh. */
export function isShutIn(scene: Scene, point: ReadonlyVec3): boolean {
  const isClosed = (way: ReadonlyVec3): boolean =>
    way[1] < 0 ||
    firstSolid(scene, point, vec3.scaleAndAdd(newVec3(), point, way, CLOSE_BY) as Vec3, NOBODY, null) !== null;
  return AXIS_DIRECTIONS.every(isClosed);
}

/** Whether a player's line is stopped, in a world that checks walls. */
export function isWalledOff(
  scene: Scene,
  from: ReadonlyVec3,
  to: ReadonlyVec3,
  held: SceneObject | null,
  except: SceneObject | null,
  block?: Block,
): boolean {
  return scene.world.limits.wallChecks && firstSolid(scene, from, to, held, except, block) !== null;
}
