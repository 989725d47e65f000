import * as vec3 from 'gl-matrix/esm/vec3.js';
import { rayToCollider } from '../../../../shared/math/collider.ts';
import type { Placement } from '../../../../shared/math/pose.ts';
import { pointToLocal, pointToRoom } from '../../../../shared/math/pose.ts';
import type { ReadonlyVec3, Vec3 } from '../../../../shared/math/vectors.ts';
import { newVec3 } from '../../../../shared/math/vectors.ts';
import type { Reached } from '../../../../shared/mechanics/grab/check.ts';
import { isFree } from '../../motion/carriers.ts';
import type { LiveObject } from '../../state/live-object.ts';
import type { GrabParts } from './parts.ts';

/** As far as a solid is swept in a tick. */
const NEARBY = 1.5;
/** A line ends this far short, since a body sinks a little into what it lies on. */
const SHORT = 0.003;

/**
 * Whether a moving solid, such as a shut drawer, is between a hand and a loose object. Reach is judged against where
 * solids are now, but the object is where it was seen or where the last tick left it, which they may have moved on from.
 */
export function isShielded(
  room: GrabParts,
  eyes: ReadonlyVec3,
  hand: ReadonlyVec3,
  object: LiveObject,
  { contact, at }: Reached,
): boolean {
  if (!room.world.limits.wallChecks || !isFree(object)) return false;
  const point = pointToRoom(newVec3(), object, pointToLocal(newVec3(), at, contact.point));
  return room.scene.solids.near(object.position, NEARBY).some((solid) => {
    if (!room.history.has(solid)) return false;
    const lastTick = room.moves.sweptFrom(solid) ?? solid;
    return crosses(solid, lastTick, eyes, hand) || crosses(solid, lastTick, hand, point);
  });
}

function crosses({ collider }: LiveObject, at: Placement, from: ReadonlyVec3, to: ReadonlyVec3): boolean {
  const length = vec3.distance(from, to) - SHORT;
  const direction = vec3.normalize(newVec3(), vec3.subtract(newVec3(), to, from)) as Vec3;
  return length > 0 && rayToCollider(collider, at, from, direction, length, newVec3()) < Infinity;
}
