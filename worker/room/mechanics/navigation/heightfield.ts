import * as vec3 from 'gl-matrix/esm/vec3.js';
import { pointToRoom } from '../../../../shared/math/pose.ts';
import type { Triangles } from '../../../../shared/math/triangles.ts';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import { MAX_SLOPE_COSINE } from '../../../../shared/world/limits.ts';
import { CELL, HEADROOM, TILE_CELLS, tileInKey, toCells, toMetres } from './grid.ts';
import { type Bounds, boundsOf, branchesIn, convexOf, leavesOf, overlap, type Placed } from './surfaces.ts';

/** What lies this many cells outside a tile still decides where a body can stand in it. */
export const BORDER = 4;
export const SIZE: number = TILE_CELLS + 2 * BORDER;
/** A loose body that is this tall is walked round, as if it were as tall as `WAIST`. */
const BULKY = 0.25;
const WAIST = 0.8;
/** In the units of `Work`. */
const COST = { triangle: 0.3, cell: 0.04, shape: 8 };

/** Says how much it has done at each point where it can be put off. A unit takes one or two microseconds. */
export type Work<Result> = Generator<number, Result, void>;

/** An obstacle, in the navmesh's frame. */
export interface Piece extends Placed {
  /** It is a body, which nobody stands on. */
  readonly isLoose: boolean;
}

/** Takes the heights between which a surface passes through a column, and how high it can be stood on there. */
type Sink = (column: number, low: number, high: number, floor: number) => void;

/**
 * What is solid in each column of cells, from the bottom up. Each span is three numbers: its bottom, its top, and its
 * highest surface that is level enough to stand on. Spans with no headroom between them are one.
 */
export type Heightfield = number[][];

/** Every empty column is this one, since a list that grows from nothing takes five times the memory. */
const NO_SPANS: number[] = [];

/** The part of the world that a tile is made from. */
export function surroundingsOf(key: number): Bounds {
  const [x, z] = tileInKey(key).map((tile) => tile * TILE_CELLS - BORDER) as [number, number];
  return { min: [toMetres(x), -Infinity, toMetres(z)], max: [toMetres(x + SIZE), Infinity, toMetres(z + SIZE)] };
}

export function addSpan(field: Heightfield, column: number, bottom: number, top: number, level: number): void {
  const spans = field[column]!;
  if (spans === NO_SPANS) {
    field[column] = [bottom, top, level];
    return;
  }
  let low = bottom;
  let high = top;
  let floor = level;
  let at = 0;
  while (at < spans.length && spans[at + 1]! + HEADROOM <= low) at += 3;
  let end = at;
  for (; end < spans.length && spans[end]! < high + HEADROOM; end += 3) {
    low = Math.min(low, spans[end]!);
    high = Math.max(high, spans[end + 1]!);
    floor = Math.max(floor, spans[end + 2]!);
  }
  if (end - at !== 3 && at < spans.length) return void spans.splice(at, end - at, low, high, floor);
  spans[at] = low;
  spans[at + 1] = high;
  spans[at + 2] = floor;
}

export function* rasterize(pieces: readonly Piece[], key: number): Work<Heightfield> {
  const field: number[][] = [];
  for (let column = 0; column < SIZE * SIZE; column++) field.push(NO_SPANS);
  const box = surroundingsOf(key);
  const scanner = new Scanner(box.min);
  const add: Sink = (column, low, high, floor) => addSpan(field, column, low, high, floor);
  for (const piece of pieces) {
    const whole = boundsOf(piece);
    const topY = piece.isLoose && whole.max[1] - whole.min[1] >= BULKY ? whole.min[1] + WAIST : -Infinity;
    const addLoose: Sink = (column, low, high) => add(column, low, Math.max(high, topY), -Infinity);
    for (const leaf of leavesOf(piece)) {
      const bounds = boundsOf(leaf);
      yield COST.shape;
      if (!overlap(bounds, box)) continue;
      [box.min[1], box.max[1]] = [bounds.min[1], bounds.max[1]];
      if (leaf.collider.shape.type === 'mesh') yield* scanMesh(scanner, leaf, box, add);
      else yield* scanConvex(scanner, leaf, piece.isLoose ? addLoose : add);
      [box.min[1], box.max[1]] = [-Infinity, Infinity];
    }
  }
  return field;
}

function* scanMesh(scanner: Scanner, mesh: Placed, box: Bounds, sink: Sink): Work<void> {
  const corners = [newVec3(), newVec3(), newVec3()] as const;
  for (const { start, end } of branchesIn(mesh, box)) {
    let work = 0;
    for (let slot = start; slot < end; slot++) {
      (mesh.collider.geometry as Triangles).read(slot, ...corners);
      for (const corner of corners) scanner.place(corner, mesh, corner);
      work += scanner.scan(...corners, sink);
    }
    yield work;
  }
}

/** Unlike a mesh, it is solid all the way through. */
function* scanConvex(scanner: Scanner, convex: Placed, sink: Sink): Work<void> {
  const { corners, indices } = convexOf(convex.collider);
  const placed = corners.map((corner) => scanner.place(newVec3(), convex, corner));
  const [lows, highs, floors] = [Infinity, -Infinity, -Infinity].map((value) =>
    new Float64Array(SIZE * SIZE).fill(value),
  ) as [Float64Array, Float64Array, Float64Array];
  const widen: Sink = (column, low, high, floor) => {
    lows[column] = Math.min(lows[column]!, low);
    highs[column] = Math.max(highs[column]!, high);
    floors[column] = Math.max(floors[column]!, floor);
  };
  for (let i = 0; i < indices.length; i += 3)
    yield scanner.scan(placed[indices[i]!]!, placed[indices[i + 1]!]!, placed[indices[i + 2]!]!, widen);
  for (let column = 0; column < SIZE * SIZE; column++)
    if (lows[column]! < Infinity) sink(column, lows[column]!, highs[column]!, floors[column]!);
  yield 3 * COST.shape;
}

const ab = newVec3();
const ac = newVec3();
const longStart = newVec3();
const longEnd = newVec3();
const shortStart = newVec3();
const shortEnd = newVec3();

/** Finds the heights at which a triangle passes through each cell, a row at a time. Its points are all in cells. */
class Scanner {
  readonly #x: number;
  readonly #z: number;
  readonly #lows = new Float64Array(SIZE).fill(Infinity);
  readonly #highs = new Float64Array(SIZE).fill(-Infinity);
  #first = SIZE;
  #last = -1;

  constructor([x, , z]: ReadonlyVec3) {
    this.#x = Math.round(toCells(x));
    this.#z = Math.round(toCells(z));
  }

  place(out: Vec3, shape: Placed, corner: ReadonlyVec3): Vec3 {
    pointToRoom(out, shape, corner, shape.scale);
    return vec3.set(out, toCells(out[0]) - this.#x, out[1] / CELL, toCells(out[2]) - this.#z) as Vec3;
  }

  /** Either face can be stood on, so winding does not matter. Returns the work done. */
  scan(p: ReadonlyVec3, q: ReadonlyVec3, r: ReadonlyVec3, sink: Sink): number {
    let work = COST.triangle;
    if (Math.max(p[0], q[0], r[0]) < 0 || Math.min(p[0], q[0], r[0]) >= SIZE) return work;
    if (q[2] < p[2]) return this.scan(q, p, r, sink);
    if (r[2] < q[2]) return this.scan(p, r, q, sink);
    vec3.cross(ab, vec3.subtract(ab, q, p), vec3.subtract(ac, r, p));
    const isLevel = Math.abs(ab[1]) > (MAX_SLOPE_COSINE - 1e-3) * vec3.length(ab);
    const [lows, highs] = [this.#lows, this.#highs];
    for (let row = Math.max(0, Math.floor(p[2])); row <= Math.min(SIZE - 1, r[2]); row++) {
      const start = Math.max(row, p[2]);
      const end = Math.min(row + 1, r[2]);
      cross(longStart, p, r, start, 0);
      cross(longEnd, p, r, end, 1);
      cross(shortStart, start <= q[2] ? p : q, start <= q[2] ? q : r, start, 0);
      cross(shortEnd, end >= q[2] ? q : p, end >= q[2] ? r : q, end, 1);
      // A flat shape is highest and lowest somewhere on its outline.
      const bend = start <= q[2] && q[2] <= end ? q : shortStart;
      this.#trace(longStart, longEnd);
      this.#trace(longEnd, shortEnd);
      this.#trace(shortEnd, bend);
      if (bend === q) this.#trace(q, shortStart);
      this.#trace(shortStart, longStart);
      for (let x = this.#first; x <= this.#last; x++) {
        sink(row * SIZE + x, lows[x]! * CELL, highs[x]! * CELL, isLevel ? highs[x]! * CELL : -Infinity);
        lows[x] = Infinity;
        highs[x] = -Infinity;
      }
      work += COST.cell * (4 + Math.max(0, this.#last - this.#first));
      this.#first = SIZE;
      this.#last = -1;
    }
    return work;
  }

  #trace(from: ReadonlyVec3, to: ReadonlyVec3): void {
    if (to[0] < from[0]) return this.#trace(to, from);
    const first = Math.max(0, Math.floor(from[0]));
    const last = Math.min(SIZE - 1, Math.floor(to[0]));
    if (first > last) return;
    const slope = (to[1] - from[1]) / (to[0] - from[0]);
    const [lows, highs] = [this.#lows, this.#highs];
    for (let x = first; x <= last; x++) {
      const enter = x > from[0] ? from[1] + (x - from[0]) * slope : from[1];
      const exit = x + 1 < to[0] ? from[1] + (x + 1 - from[0]) * slope : to[1];
      lows[x] = Math.min(lows[x]!, enter, exit);
      highs[x] = Math.max(highs[x]!, enter, exit);
    }
    this.#first = Math.min(this.#first, first);
    this.#last = Math.max(this.#last, last);
  }
}

/** Where an edge has this Z. One that has it all along gives the point at `share`. */
function cross(out: Vec3, from: ReadonlyVec3, to: ReadonlyVec3, z: number, share: number): void {
  vec3.lerp(out, from, to, to[2] > from[2] ? (z - from[2]) / (to[2] - from[2]) : share);
}
