import * as vec3 from 'gl-matrix/esm/vec3.js';
import { clamp, type ReadonlyVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import type { Tile, Tiles } from './chart.ts';
import type { Goal } from './goals.ts';
import { CELL, heightGap, keyAt, keysWithin, type Rectangle } from './grid.ts';
import { Heap } from './heap.ts';
import type { Work } from './heightfield.ts';
import { areLevel, flatDistance, nearestIn, type Route, routeThrough } from './route.ts';

/** How many rectangles one search may visit. Open ground has one for every 16 square metres. */
export const MAX_VISITS = 50_000;
/** A metre nearer to the goal is worth this many of walking. */
const NEARNESS = 4;
/** Over 1, the search heads for the goal more, and may find a way that is this much longer than the best. */
const GREED = 1.05;
/** A goal that is shut in is found to be so from the inside, long before a large level has been searched. */
const FLOOD = { after: 32, every: 2 };
const COST = { visit: 3, rectangle: 0.01, sight: 4 };

/** Why there is no route. */
export interface Failure {
  /** It passed `MAX_VISITS`, so there may be one after all. */
  readonly isTooLarge: boolean;
  /** Those of the side that is shut in. Unless one of them changes, there will be no route. */
  readonly tiles: Tiles;
}

interface Visit {
  readonly rectangle: Rectangle;
  /** Where it is entered. */
  readonly point: ReadonlyVec3;
  readonly before: Visit | null;
  readonly length: number;
  readonly priority: number;
  /** `point` is the end of a route. */
  readonly isEnd: boolean;
}

/** Where a body may stand for a goal, in each rectangle that has such a place. */
type Places = Map<Rectangle, Vec3>;

/**
 * A* over rectangles. It asks for each tile as it comes to it, so those nearest to the route are built first. If there is
 * no way to the goal, it looks for one to `view`.
 */
export function* search(load: (key: number) => Work<Tile>, from: Goal, to: Goal, view?: Goal): Work<Route | Failure> {
  const first = yield* new Search(load).run(from, to);
  if (!view || 'points' in first || first.isTooLarge) return first;
  const second = yield* new Search(load).run(from, view);
  if ('points' in second) return { ...second, isToView: true };
  return { ...second, tiles: new Map([...first.tiles, ...second.tiles]) };
}

class Search {
  readonly #load: (key: number) => Work<Tile>;
  readonly #tiles = new Map<number, Tile>();

  constructor(load: (key: number) => Work<Tile>) {
    this.#load = load;
  }

  *run(from: Goal, to: Goal): Work<Route | Failure> {
    const starts = yield* this.#placesFor(from);
    const ends = yield* this.#placesFor(to);
    // What the goal can be reached from, and the tiles that were looked at for that.
    const flooded = new Set(ends.keys());
    const floodTiles = new Map(this.#tiles);
    let flood: Iterator<Rectangle> | null = flooded.values();
    if (ends.size === 0) return { isTooLarge: false, tiles: floodTiles };

    const open = new Heap<Visit>();
    const best = new Map<Rectangle, number>();
    const reach = (rectangle: Rectangle, point: ReadonlyVec3, before: Visit | null, length: number): void => {
      const priority = length + GREED * vec3.distance(point, to.point);
      if (priority >= (best.get(rectangle) ?? Infinity)) return;
      best.set(rectangle, priority);
      open.push({ rectangle, point, before, length, priority, isEnd: false });
    };
    for (const [rectangle, point] of starts) reach(rectangle, point, null, NEARNESS * flatDistance(point, from.point));

    for (let visit = open.pop(), visits = 0; visit; visit = open.pop()) {
      const { rectangle, point, length } = visit;
      if (visit.isEnd) return yield* this.#routeTo(visit);
      if (best.get(rectangle) !== visit.priority) continue;
      if (++visits > MAX_VISITS) return { isTooLarge: true, tiles: new Map() };
      best.set(rectangle, -Infinity);
      const end = ends.get(rectangle);
      if (end) {
        const priority =
          length + vec3.distance(point, end) + (to.spacing ? GREED : NEARNESS) * flatDistance(end, to.point);
        open.push({ rectangle, point: end, before: visit, length, priority, isEnd: true });
      }
      for (const next of yield* this.#neighboursOf(rectangle)) {
        const entry = entryTo(next, rectangle, point, to.point);
        reach(next, entry, visit, length + vec3.distance(point, entry));
      }

      if (flooded.has(rectangle)) flood = null;
      if (!flood || visits < FLOOD.after || visits % FLOOD.every !== 0) continue;
      const inside: Rectangle | undefined = flood.next().value;
      if (!inside) return { isTooLarge: false, tiles: floodTiles };
      for (const next of yield* this.#neighboursOf(inside, floodTiles)) flooded.add(next);
      if (best.has(inside)) flood = null;
    }
    return { isTooLarge: false, tiles: this.#tiles };
  }

  *#tileAt(key: number): Work<Tile> {
    const tile = yield* this.#load(key);
    this.#tiles.set(key, tile);
    return tile;
  }

  *#placesFor({ point, reach, low, high, slack, spacing, sees }: Goal): Work<Places> {
    const [x, , z] = point;
    const found: { rectangle: Rectangle; feet: Vec3; gap: number }[] = [];
    for (const key of keysWithin(x - reach, z - reach, x + reach, z + reach)) {
      for (const rectangle of (this.#tiles.get(key) ?? (yield* this.#tileAt(key))).rectangles) {
        if (heightGap(rectangle, low, high) > 0) continue;
        for (const near of spacing ? [point, ...spreadOver(rectangle, spacing)] : [point]) {
          const feet = nearestIn(rectangle, near);
          const gap = flatDistance(feet, point);
          if (gap <= reach) found.push({ rectangle, feet, gap });
        }
      }
    }
    const places: Places = new Map();
    let farthest = Infinity;
    for (const { rectangle, feet, gap } of found.sort((a, b) => a.gap - b.gap)) {
      if (gap > farthest) break;
      if (places.has(rectangle)) continue;
      yield COST.sight;
      if (!sees(feet)) continue;
      places.set(rectangle, feet);
      farthest = Math.min(farthest, gap + slack);
    }
    return places;
  }

  /** Those that share an edge with it. `seen` is given the tiles that this took. */
  *#neighboursOf(from: Rectangle, seen?: Map<number, Tile>): Work<Rectangle[]> {
    const { minX, minZ, maxX, maxZ } = from;
    const [x, z] = [(minX + maxX) / 2, (minZ + maxZ) / 2];
    const past = CELL / 2;
    const keys = [
      keyAt(x, z),
      keyAt(minX - past, z),
      keyAt(maxX + past, z),
      keyAt(x, minZ - past),
      keyAt(x, maxZ + past),
    ];
    const found: Rectangle[] = [];
    let work = COST.visit;
    for (const [side, key] of keys.entries()) {
      if (side > 0 && key === keys[0]) continue;
      const tile = this.#tiles.get(key) ?? (yield* this.#tileAt(key));
      seen?.set(key, tile);
      work += COST.rectangle * tile.rectangles.length;
      collectNeighbours(found, from, tile.rectangles);
    }
    yield work;
    return found;
  }

  #routeTo(end: Visit): Work<Route> {
    const visits: Visit[] = [];
    for (let visit = end.before; visit; visit = visit.before) visits.push(visit);
    const corridor = visits.reverse().map(({ rectangle }) => rectangle);
    return routeThrough(corridor, (visits[0] as Visit).point, end.point, this.#tiles);
  }
}

/** The points of a square grid that are in a rectangle. */
function spreadOver({ minX, minZ, maxX, maxZ, low }: Rectangle, spacing: number): Vec3[] {
  const points: Vec3[] = [];
  for (let i = Math.ceil(minX / spacing); i * spacing < maxX; i++)
    for (let j = Math.ceil(minZ / spacing); j * spacing < maxZ; j++) points.push([i * spacing, low, j * spacing]);
  return points;
}

function collectNeighbours(found: Rectangle[], from: Rectangle, others: readonly Rectangle[]): void {
  for (const other of others) {
    const width = Math.min(from.maxX, other.maxX) - Math.max(from.minX, other.minX);
    const depth = Math.min(from.maxZ, other.maxZ) - Math.max(from.minZ, other.minZ);
    if (((width === 0 && depth > 0) || (depth === 0 && width > 0)) && areLevel(from, other)) found.push(other);
  }
}

/** The point of the shared edge that makes the shortest way from one point to another. */
function entryTo(next: Rectangle, last: Rectangle, from: ReadonlyVec3, to: ReadonlyVec3): Vec3 {
  const [minX, maxX] = [Math.max(next.minX, last.minX), Math.min(next.maxX, last.maxX)];
  const [minZ, maxZ] = [Math.max(next.minZ, last.minZ), Math.min(next.maxZ, last.maxZ)];
  const near = Math.abs(minX === maxX ? from[0] - minX : from[2] - minZ);
  const far = Math.abs(minX === maxX ? to[0] - minX : to[2] - minZ);
  const share = near / (near + far) || 0;
  return [
    clamp(from[0] + (to[0] - from[0]) * share, minX, maxX),
    clamp(from[1], next.low, next.high),
    clamp(from[2] + (to[2] - from[2]) * share, minZ, maxZ),
  ];
}
