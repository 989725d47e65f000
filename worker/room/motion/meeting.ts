import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type Collider, nearestOnCollider } from '../../../shared/math/collider.ts';
import { blendPoses, newPlacement, type Placement, pointToRoom, poseToRoom } from '../../../shared/math/pose.ts';
import { SLOP, type Sweep, timeOfImpact, travelOf } from '../../../shared/math/time-of-impact.ts';
import { newVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import { piecesOf } from '../../physics/colliders.ts';

const MAX_PROJECTIONS = 40;
const SETTLED = SLOP / 100;

type Placed = Placement & { readonly collider: Collider };

/** Where two moving shapes first touch. */
export interface Meeting {
  /** How far along the sweeps. */
  readonly share: number;
  /** They were in each other before those began. */
  readonly isOld: boolean;
  /** The first shape at that moment, and the second. */
  readonly at: Placement;
  readonly otherAt: Placement;
  /** On the second. */
  readonly position: Vec3;
  /** From the first to the second. Zero if they began in touch. */
  readonly normal: Vec3;
}

const [guess, first, second, next, last] = [newVec3(), newVec3(), newVec3(), newVec3(), newVec3()];

/** They count as touching from `margin` apart. */
export function firstMeeting(one: Sweep, other: Sweep, margin = 0): Meeting | null {
  const travel = travelOf(one) + travelOf(other);
  const reach = one.collider.radius * one.to.scale + other.collider.radius * other.to.scale + travel + margin;
  if (vec3.distance(one.to.position, other.to.position) > reach) return null;
  const at = { ...newPlacement(one.to), collider: one.collider };
  const otherAt = { ...newPlacement(other.to), collider: other.collider };
  const [position, normal] = [newVec3(), newVec3()];
  let gap = Infinity;
  const share = timeOfImpact((along) => {
    blendPoses(at, one.from, one.to, along);
    blendPoses(otherAt, other.from, other.to, along);
    gap = gapBetween(at, otherAt, position, normal) - margin;
    return gap;
  }, travel);
  return share === null ? null : { share, isOld: share === 0 && gap < -SLOP, at, otherAt, position, normal };
}

/** The gap between two shapes, with the nearest point of the second and the way to it. At most 0 if they overlap. */
export function gapBetween(one: Placed, other: Placed, position = newVec3(), normal = newVec3()): number {
  let least = Infinity;
  for (const a of placedPieces(one)) {
    for (const b of placedPieces(other)) {
      const gap = closeIn(a, b);
      if (gap >= least) continue;
      least = gap;
      vec3.copy(position, second);
      // At a touch the two points are one, and the way that was found before it stands.
      if (gap > 0) vec3.scale(normal, vec3.subtract(normal, second, next), 1 / gap);
    }
  }
  return least;
}

/**
 * Going back and forth between two convex pieces closes in on their nearest points, which are left in `next` and
 * `second`. Each guess runs on past the last, or a blade at a shallow angle to a face would take thousands of turns.
 */
function closeIn(a: Placed, b: Placed): number {
  let gap = Infinity;
  vec3.copy(last, pointToRoom(guess, a, a.collider.core, a.scale));
  for (let turn = 0; turn < MAX_PROJECTIONS; turn++) {
    if (nearestOnCollider(a.collider, a, guess, Infinity, first) <= 0) vec3.copy(first, guess);
    gap = nearestOnCollider(b.collider, b, first, Infinity, second);
    if (gap > 0) gap = nearestOnCollider(a.collider, a, second, Infinity, next);
    if (gap <= 0 || vec3.distance(next, last) < SETTLED) break;
    vec3.lerp(guess, last, next, 1 + turn / (turn + 3));
    vec3.copy(last, next);
  }
  return gap;
}

function placedPieces(whole: Placed): Placed[] {
  return piecesOf(whole.collider, whole.scale).map((piece) => {
    const placed = { ...newPlacement(whole), collider: piece.collider };
    poseToRoom(placed, whole, piece);
    return placed;
  });
}
