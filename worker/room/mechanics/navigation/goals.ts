import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import { firstHit } from '../../../../shared/scene/rays.ts';
import type { Scene } from '../../../../shared/scene/scene.ts';
import { EYE_HEIGHT, STEP_HEIGHT } from '../../../../shared/world/limits.ts';
import type { LiveObject } from '../../state/live-object.ts';
import { toChart, toRoom } from './chart.ts';

/** One end of a search: where a body may stand, and count as being at a point. All is in the chart's frame. */
export interface Goal {
  readonly point: ReadonlyVec3;
  /** How far to the side it may be, and between which heights. */
  readonly reach: number;
  readonly low: number;
  readonly high: number;
  /** How much farther than the nearest such place. */
  readonly slack: number;
  /** For a goal that is only to be seen. Points this far apart are tried, and none is better for being nearer. */
  readonly spacing?: number;
  sees(feet: ReadonlyVec3): boolean;
}

/** A place is on the ground that is up to this far below it, so that the position of a head will do. */
export const MAX_DEPTH = 3;
/** A body cannot stand against a wall or at the very edge of a drop, but is near enough. */
const PLACE_REACH = 0.6;
export const KNEES = STEP_HEIGHT + 0.1;
/** How far a hand goes from the body, and how much of a large object's size is added to that. */
const ARM = 1.2;
const MAX_RADIUS = 3;
/** How far from a target a place to see it from is looked for. */
const MAX_VIEW = 32;
const DOWN: ReadonlyVec3 = [0, -1, 0];

/** The point of the ground under a place, which may itself be sunk in it. Null if there is none. */
export function groundAt(scene: Scene<LiveObject>, [x, y, z]: ReadonlyVec3, depth: number = MAX_DEPTH): Vec3 | null {
  const hit = firstHit(scene.solids, [x, y + KNEES, z], DOWN, KNEES + depth, () => false);
  return hit && hit.distance > 0 ? hit.position : null;
}

/** For a point of the ground, in the room's frame. */
export function placeGoal(
  scene: Scene<LiveObject>,
  deck: LiveObject | null,
  ground: ReadonlyVec3,
  reach = PLACE_REACH,
): Goal {
  const point = toChart(deck, ground);
  const sees = (feet: ReadonlyVec3): boolean =>
    isClear(scene, toRoom(deck, raised(feet, KNEES)), toRoom(deck, raised(point, KNEES)));
  return { point, reach, low: point[1] - STEP_HEIGHT, high: point[1] + STEP_HEIGHT, slack: 0.15, sees };
}

/** An object may be on a table or a shelf, so anywhere within reach and sight of it will do. The nearest is best. */
export function objectGoal(
  scene: Scene<LiveObject>,
  deck: LiveObject | null,
  object: LiveObject,
  at: ReadonlyVec3,
): Goal {
  const point = toChart(deck, at);
  const radius = Math.min(object.collider.radius * object.scale, MAX_RADIUS);
  const isOwn = partsOf(scene, object);
  return {
    point,
    reach: ARM + radius,
    low: point[1] - radius - EYE_HEIGHT - ARM,
    high: point[1] + radius + KNEES,
    slack: Infinity,
    sees: (feet) => isClear(scene, toRoom(deck, raised(feet, EYE_HEIGHT - 0.1)), toRoom(deck, point), isOwn),
  };
}

/** Anywhere from which a body sees `at`, and is no farther than `range` from it, or from the `depth` below it. */
export function viewGoal(
  scene: Scene<LiveObject>,
  deck: LiveObject | null,
  object: LiveObject | null,
  at: ReadonlyVec3,
  depth: number,
  range: number,
): Goal {
  const point = toChart(deck, at);
  const [low, high] = [point[1] - depth - EYE_HEIGHT, point[1]];
  const reach = Math.min(range, MAX_VIEW);
  function sees(feet: ReadonlyVec3): boolean {
    const gap = Math.hypot(feet[0] - point[0], Math.max(low - feet[1], 0, feet[1] - high), feet[2] - point[2]);
    const isOwn = object ? partsOf(scene, object) : undefined;
    return gap <= range && isClear(scene, toRoom(deck, raised(feet, EYE_HEIGHT - 0.1)), toRoom(deck, point), isOwn);
  }
  const spacing = Math.max(0.25, reach / 12);
  return { point, reach, low: low - range, high: high + range, slack: Infinity, spacing, sees };
}

/** What does not hide an object. A part of the scenery is hidden by that scenery like anything else. */
function partsOf(scene: Scene<LiveObject>, object: LiveObject): (solid: LiveObject) => boolean {
  const whole = scene.rootOf(object);
  return (solid) => scene.isWithin(solid, whole.kind.solid ? object : whole);
}

function raised([x, y, z]: ReadonlyVec3, by: number): Vec3 {
  return [x, y + by, z];
}

/** It stops a little short, since a marker or a switch may have its middle in the surface that it is on. */
function isClear(
  scene: Scene<LiveObject>,
  from: ReadonlyVec3,
  to: ReadonlyVec3,
  skip: (solid: LiveObject) => boolean = () => false,
): boolean {
  const way = vec3.subtract(newVec3(), to, from) as Vec3;
  const length = vec3.length(way) - 0.02;
  return length <= 0 || !firstHit(scene.solids, from, vec3.normalize(way, way) as Vec3, length, skip);
}
