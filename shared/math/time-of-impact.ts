import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Collider } from './collider.ts';
import { type Placement, pointToLocal, pointToRoom } from './pose.ts';
import { angleBetween, newVec3, type ReadonlyVec3, type Vec3 } from './vectors.ts';

/** Two things that are this near are touching. One that is further in than this was touching before. */
export const SLOP = 0.001;
/** After this many probes, a long graze goes on in steps of at least `GRAZE`. */
const MAX_PROBES = 200;
export const GRAZE: number = 10 * SLOP;

/**
 * The share of a sweep after which two things first touch, or null if they never do. `gapAt` was last called for that
 * share. `travel` is at least how far they can close in the whole sweep, so no step can pass a contact.
 */
export function timeOfImpact(gapAt: (share: number) => number, travel: number, firstShare = 0): number | null {
  for (let share = firstShare, probes = 0; share <= 1; probes++) {
    const gap = gapAt(share);
    if (gap <= SLOP) return share;
    share += Math.max(gap, probes < MAX_PROBES ? 0 : GRAZE) / travel;
  }
  return null;
}

/** A shape's way from one place to another. */
export interface Sweep {
  readonly collider: Collider;
  readonly from: Placement;
  readonly to: Placement;
}

/** At least how far any point of the shape goes. */
export function travelOf({ collider, from, to }: Sweep): number {
  const turn = angleBetween(from.rotation, to.rotation);
  return vec3.distance(from.position, to.position) + collider.radius * to.scale * turn;
}

/** How far a point of the shape goes in the whole sweep. The point is given with the shape `at` some place on its way. */
export function travelAt({ from, to }: Sweep, at: Placement, point: ReadonlyVec3): Vec3 {
  const local = pointToLocal(newVec3(), at, point, at.scale);
  const end = pointToRoom(newVec3(), to, local, to.scale);
  return vec3.subtract(end, end, pointToRoom(local, from, local, from.scale)) as Vec3;
}
