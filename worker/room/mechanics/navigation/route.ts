import { clamp, type ReadonlyVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import { STEP_HEIGHT } from '../../../../shared/world/limits.ts';
import type { Tile, Tiles } from './chart.ts';
import { CELL, heightGap, keyAt, type Rectangle } from './grid.ts';
import type { Work } from './heightfield.ts';

export interface Route {
  /** Its start, its corners and its end. Their heights are the navmesh's, which may be a step out. */
  readonly points: readonly ReadonlyVec3[];
  /** Those that it crosses. */
  readonly tiles: Tiles;
  /** It leads only to a view of the goal. */
  readonly isToView?: boolean;
}

/** Keeps a point off a rectangle's edges, so that it is in only one. */
const INSET = 1e-4;
/** A body may stand this far off the navmesh, which keeps farther from walls than a body must. */
const MAX_STRAY = 0.25;
const SHORTCUT_COST = 5;
/** How many corners ahead a shortcut is looked for. */
const MAX_SKIPPED = 6;

export function flatDistance(a: ReadonlyVec3, b: ReadonlyVec3): number {
  return Math.sqrt((a[0] - b[0]) ** 2 + (a[2] - b[2]) ** 2);
}

export function nearestIn({ minX, minZ, maxX, maxZ, low, high }: Rectangle, point: ReadonlyVec3): Vec3 {
  return [
    clamp(point[0], minX + INSET, maxX - INSET),
    clamp(point[1], low, high),
    clamp(point[2], minZ + INSET, maxZ - INSET),
  ];
}

/** Whether two rectangles that touch are no more than a step apart, allowing for the rounding of their heights. */
export function areLevel(a: Rectangle, b: Rectangle): boolean {
  return heightGap(a, b.low, b.high) <= STEP_HEIGHT + 0.001;
}

/** The shortest way through a chain of rectangles, less any corners that it can do without. */
export function* routeThrough(
  corridor: readonly Rectangle[],
  from: ReadonlyVec3,
  to: ReadonlyVec3,
  known: Tiles,
): Work<Route> {
  const corners = pullTight(corridor, from, to);
  yield corridor.length;
  const tiles = new Map<number, Tile>();
  const keep = ({ minX, minZ }: Rectangle): void => {
    const key = keyAt(minX + INSET, minZ + INSET);
    tiles.set(key, known.get(key) as Tile);
  };
  const points = [from];
  for (let at = 0; at < corners.length - 1; ) {
    let next = Math.min(corners.length - 1, at + MAX_SKIPPED);
    for (; next > at + 1; next--) {
      const crossed: Rectangle[] = [];
      const isShorter = isStraight(known, corners[at]!, corners[next]!, crossed);
      yield SHORTCUT_COST + crossed.length;
      if (!isShorter) continue;
      crossed.forEach(keep);
      break;
    }
    points.push(corners[next]!);
    at = next;
  }
  corridor.forEach(keep);
  return { points, tiles };
}

/** Whether a body can walk straight between two points, within these tiles. `crossed` is given the rectangles on the way. */
export function isStraight(tiles: Tiles, start: ReadonlyVec3, to: ReadonlyVec3, crossed?: Rectangle[]): boolean {
  let rectangle = rectangleUnder(tiles, start);
  if (!rectangle) return false;
  const [fromX, , fromZ] = nearestIn(rectangle, start);
  const [wayX, wayZ] = [to[0] - fromX, to[2] - fromZ];
  const past = INSET / Math.sqrt(wayX * wayX + wayZ * wayZ);
  while (rectangle) {
    const last: Rectangle = rectangle;
    crossed?.push(last);
    const shareX = wayX === 0 ? Infinity : ((wayX > 0 ? last.maxX : last.minX) - fromX) / wayX;
    const shareZ = wayZ === 0 ? Infinity : ((wayZ > 0 ? last.maxZ : last.minZ) - fromZ) / wayZ;
    const share = Math.min(shareX, shareZ) + past;
    if (share >= 1) return heightGap(last, to[1], to[1]) <= STEP_HEIGHT + 0.001;
    const [x, z] = [fromX + wayX * share, fromZ + wayZ * share];
    rectangle = tiles
      .get(keyAt(x, z))
      ?.rectangles.find(
        (next) =>
          next !== last && x >= next.minX && x <= next.maxX && z >= next.minZ && z <= next.maxZ && areLevel(last, next),
      );
  }
  return false;
}

function rectangleUnder(tiles: Tiles, [x, y, z]: ReadonlyVec3): Rectangle | undefined {
  let nearest: Rectangle | undefined;
  let least = MAX_STRAY ** 2;
  for (const rectangle of tiles.get(keyAt(x, z))?.rectangles ?? []) {
    const { minX, minZ, maxX, maxZ } = rectangle;
    const gap = Math.max(minX - x, 0, x - maxX) ** 2 + Math.max(minZ - z, 0, z - maxZ) ** 2;
    if (gap >= least || heightGap(rectangle, y, y) > STEP_HEIGHT) continue;
    nearest = rectangle;
    least = gap;
  }
  return nearest;
}

/** The funnel algorithm. */
function pullTight(corridor: readonly Rectangle[], from: ReadonlyVec3, to: ReadonlyVec3): ReadonlyVec3[] {
  const gates = [...corridor.slice(1).map((next, i) => gateBetween(corridor[i]!, next)), [to, to] as const];
  const corners = [from];
  let apex = from;
  // Each side of the funnel, and the gate that it is from.
  const sides = [from, from];
  const sideGates = [-1, -1];
  for (let at = 0; at < gates.length; at++) {
    for (let side = 0; side < 2; side++) {
      const point = gates[at]![side]!;
      const inwards = side === 0 ? 1 : -1;
      if (inwards * turn(apex, sides[side]!, point) < 0) continue;
      if (inwards * turn(apex, sides[1 - side]!, point) <= 0) {
        sides[side] = point;
        sideGates[side] = at;
        continue;
      }
      apex = sides[1 - side]!;
      at = sideGates[1 - side]!;
      corners.push(apex);
      sides.fill(apex);
      sideGates.fill(at);
      break;
    }
  }
  return [...corners, to];
}

/** The ends of the edge that two rectangles share, each half a cell in. `turn` is positive from the first to the second. */
function gateBetween(last: Rectangle, next: Rectangle): readonly [ReadonlyVec3, ReadonlyVec3] {
  const [minX, maxX] = [Math.max(next.minX, last.minX), Math.min(next.maxX, last.maxX)];
  const [minZ, maxZ] = [Math.max(next.minZ, last.minZ), Math.min(next.maxZ, last.maxZ)];
  const y = (Math.max(next.low, last.low) + Math.min(next.high, last.high)) / 2;
  const [alongX, alongZ] = minX === maxX ? [0, 0.49 * CELL] : [0.49 * CELL, 0];
  const least: Vec3 = [minX + alongX, y, minZ + alongZ];
  const most: Vec3 = [maxX - alongX, y, maxZ - alongZ];
  return (minX === maxX ? next.minX === minX : next.maxZ === maxZ) ? [least, most] : [most, least];
}

function turn(apex: ReadonlyVec3, from: ReadonlyVec3, to: ReadonlyVec3): number {
  return (from[0] - apex[0]) * (to[2] - apex[2]) - (from[2] - apex[2]) * (to[0] - apex[0]);
}
