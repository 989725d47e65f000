import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Placement } from '../../../../shared/math/pose.ts';
import { pointToLocal, pointToRoom } from '../../../../shared/math/pose.ts';
import type { ReadonlyVec3 } from '../../../../shared/math/vectors.ts';
import { clamp, newVec3 } from '../../../../shared/math/vectors.ts';
import { firstMeeting, isInside } from '../../../../shared/mechanics/zones/volumes.ts';
import type { SceneObject } from '../../../../shared/scene/state.ts';

/** A subject's places in the room, first to last. */
export type Path = readonly ReadonlyVec3[];

/** The path as it looks from a zone that has itself moved from `before` meanwhile. */
export function carried([start, ...rest]: Path, before: Placement, zone: Placement): Path {
  const local = pointToLocal(newVec3(), before, start as ReadonlyVec3, before.scale);
  return [pointToRoom(local, zone, local, zone.scale), ...rest];
}

/**
 * Each way in or out along a path, with how far along it is: 0 at its start and 1 more for each leg. A teleport to its
 * start comes before that, and exits go first, so that a teleport from one zone to another leaves before it arrives.
 */
export function* crossingsAlong(
  zone: SceneObject,
  path: Path,
  teleported: boolean,
  [firstHeight, height]: readonly [number, number],
  was: boolean,
): Iterable<[entered: boolean, at: number]> {
  // A player who stands up or crouches on the way must not reach below the floor.
  const least = Math.min(firstHeight, height);
  let inside = teleported ? isInside(zone, path[0] as ReadonlyVec3, height, was) : was;
  if (inside !== was) yield [inside, inside ? -1 : -2];
  for (let leg = 0; leg + 1 < path.length; leg++) {
    const [from, to] = [path[leg], path[leg + 1]] as [ReadonlyVec3, ReadonlyVec3];
    const met = inside ? null : firstMeeting(zone, from, to, least);
    const ends = isInside(zone, to, height, inside || met !== null);
    const entry = met ?? 1;
    if (!inside && (ends || met !== null)) yield [true, leg + entry];
    if (!ends && (inside || met !== null)) {
      yield [false, leg + Math.max(inside ? 0 : entry, 1 - (firstMeeting(zone, to, from, least) ?? 1))];
    }
    inside = ends;
  }
}

/** A place that `crossingsAlong` gave, as a share of the path's whole length. */
export function shareAlong(path: Path, at: number): number {
  let [before, whole] = [0, 0];
  for (let leg = 0; leg + 1 < path.length; leg++) {
    const length = vec3.distance(path[leg] as ReadonlyVec3, path[leg + 1] as ReadonlyVec3);
    before += length * clamp(at - leg, 0, 1);
    whole += length;
  }
  return whole > 0 ? before / whole : 1;
}
