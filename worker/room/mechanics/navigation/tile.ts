import { STEP_HEIGHT } from '../../../../shared/world/limits.ts';
import { type Rectangle, TILE_CELLS, tileInKey, toMetres } from './grid.ts';
import { addSpan, BORDER, type Heightfield, type Piece, rasterize, SIZE, type Work } from './heightfield.ts';

/** A crack is stepped over if it leaves no more than this many cells without ground. */
const MAX_CRACK = 2;
/** A body is round at the knees and at the head, so it passes nearer to things at its edge than in its middle. */
const MIDDLE = { knees: STEP_HEIGHT, head: 1.56 };
const EDGE = { knees: 0.505, head: 1.5 };
/** So that two rectangles whose heights come within a step of each other cannot be on different floors. */
const MAX_RISE = 0.35;
const ROW_COST = 6;

const offsetsAt = (...squares: number[]): number[] =>
  [-2, -1, 0, 1, 2].flatMap((z) =>
    [-2, -1, 0, 1, 2].flatMap((x) => (squares.includes(x * x + z * z) ? z * SIZE + x : [])),
  );
/** The columns within a body's radius. */
const MIDDLE_COLUMNS = /* @__PURE__ */ offsetsAt(1, 2);
const EDGE_COLUMNS = /* @__PURE__ */ offsetsAt(4, 5);

/** Six whole numbers for each rectangle: its least and greatest X and Z in the tile's cells, and its heights in millimetres. */
export type Packed = readonly number[];

/** Finds where a body can stand in one tile. The result follows from the pieces alone. */
export function* buildTile(pieces: readonly Piece[], key: number): Work<Packed> {
  if (pieces.length === 0) return [];
  const field = yield* rasterize(pieces, key);
  if (isUniform(field)) return wholeFloors(field[0]!);
  yield* bridgeCracks(field);
  const free: number[][] = [];
  for (let z = 0; z < TILE_CELLS; z++) {
    for (let x = 0; x < TILE_CELLS; x++) free.push(standingHeights(field, (z + BORDER) * SIZE + x + BORDER));
    yield ROW_COST;
  }
  const packed: number[] = [];
  for (let z = 0; z < TILE_CELLS; z++) {
    for (let x = 0; x < TILE_CELLS; x++)
      while (free[z * TILE_CELLS + x]!.length > 0) packed.push(...takeRectangle(free, x, z));
    yield ROW_COST / 2;
  }
  return packed;
}

export function unpack(packed: Packed, key: number): Rectangle[] {
  const [x, z] = tileInKey(key).map((tile) => tile * TILE_CELLS) as [number, number];
  return Array.from({ length: packed.length / 6 }, (_, i) => ({
    minX: toMetres(x + packed[6 * i]!),
    minZ: toMetres(z + packed[6 * i + 1]!),
    maxX: toMetres(x + packed[6 * i + 2]!),
    maxZ: toMetres(z + packed[6 * i + 3]!),
    low: packed[6 * i + 4]! / 1000,
    high: packed[6 * i + 5]! / 1000,
  }));
}

/** Whether every column is like the first, to a millimetre. Most of a large level is so, and needs none of the rest. */
function isUniform(field: Heightfield): boolean {
  const first = field[0]!;
  return field.every(
    (spans) => spans.length === first.length && spans.every((y, at) => Math.abs(y - first[at]!) < 1e-3),
  );
}

function wholeFloors(spans: readonly number[]): Packed {
  const millimetres = spans.flatMap((_, at) =>
    at % 3 === 0 && isFloor(spans, at) ? Math.round(1000 * spans[at + 1]!) + 0 : [],
  );
  return millimetres.flatMap((y) => [0, 0, TILE_CELLS, TILE_CELLS, y, y]);
}

/** A steep lump on level ground can be stood on too, if it is no higher than a step. */
function isFloor(spans: readonly number[], at: number): boolean {
  return spans[at + 1]! - spans[at + 2]! <= STEP_HEIGHT;
}

/** The height of a floor that is within a step of `y`, or NaN. */
function floorNear(spans: readonly number[], y: number): number {
  for (let at = 0; at < spans.length; at += 3)
    if (Math.abs(spans[at + 1]! - y) <= STEP_HEIGHT && isFloor(spans, at)) return spans[at + 1]!;
  return Number.NaN;
}

function* bridgeCracks(field: Heightfield): Work<void> {
  const planks: [column: number, y: number][] = [];
  function bridge(column: number, y: number, step: number, room: number): void {
    for (let cells = 1; cells <= Math.min(MAX_CRACK + 1, room); cells++) {
      const far = floorNear(field[column + cells * step]!, y);
      if (Number.isNaN(far)) continue;
      for (let cell = 1; cell < cells; cell++) planks.push([column + cell * step, Math.max(y, far)]);
      return;
    }
  }
  for (let z = 0; z < SIZE; z++) {
    for (let x = 0; x < SIZE; x++) {
      const spans = field[z * SIZE + x]!;
      for (let at = 0; at < spans.length; at += 3) {
        if (!isFloor(spans, at)) continue;
        bridge(z * SIZE + x, spans[at + 1]!, 1, SIZE - 1 - x);
        bridge(z * SIZE + x, spans[at + 1]!, SIZE, SIZE - 1 - z);
      }
    }
    yield ROW_COST / 3;
  }
  for (const [column, y] of planks) addSpan(field, column, y, y, y);
}

function standingHeights(field: Heightfield, column: number): number[] {
  const spans = field[column]!;
  const heights: number[] = [];
  for (let at = 0; at < spans.length; at += 3)
    if (isFloor(spans, at) && fits(field, column, spans[at + 1]!)) heights.push(spans[at + 1]!);
  return heights;
}

/** Whether a body has room here, and is not at the very edge of a drop. */
function fits(field: Heightfield, column: number, y: number): boolean {
  for (const offset of MIDDLE_COLUMNS)
    if (!(groundUnder(field[column + offset]!, y + MIDDLE.knees, y + MIDDLE.head) >= y - STEP_HEIGHT)) return false;
  for (const offset of EDGE_COLUMNS)
    if (Number.isNaN(groundUnder(field[column + offset]!, y + EDGE.knees, y + EDGE.head))) return false;
  return true;
}

/** The top of whatever is below the knees. NaN if anything is between them and the head. */
function groundUnder(spans: readonly number[], knees: number, head: number): number {
  let ground = -Infinity;
  for (let at = 0; at < spans.length && spans[at]! < head; at += 3) ground = spans[at + 1]!;
  return ground > knees ? Number.NaN : ground;
}

/** Grows a rectangle from a corner, first along X and then along Z, and takes its cells out of `free`. */
function takeRectangle(free: readonly number[][], minX: number, minZ: number): number[] {
  let low = free[minZ * TILE_CELLS + minX]![0]!;
  let high = low;
  const placeIn = (heights: readonly number[]): number => {
    for (let at = 0; at < heights.length; at++)
      if (heights[at]! >= high - MAX_RISE && heights[at]! <= low + MAX_RISE) return at;
    return -1;
  };
  function take(z: number, fromX: number, toX: number): boolean {
    const before = [low, high] as const;
    for (let x = fromX; x < toX; x++) {
      const heights = free[z * TILE_CELLS + x]!;
      const at = placeIn(heights);
      if (at < 0) {
        [low, high] = before;
        return false;
      }
      low = Math.min(low, heights[at]!);
      high = Math.max(high, heights[at]!);
    }
    for (let x = fromX; x < toX; x++) {
      const heights = free[z * TILE_CELLS + x]!;
      // A cell's floors are over a metre apart, so only one is in the range.
      let at = 0;
      while (heights[at]! < low) at++;
      for (; at < heights.length - 1; at++) heights[at] = heights[at + 1]!;
      heights.pop();
    }
    return true;
  }
  let [maxX, maxZ] = [minX, minZ + 1];
  while (maxX < TILE_CELLS && take(minZ, maxX, maxX + 1)) maxX++;
  while (maxZ < TILE_CELLS && take(maxZ, minX, maxX)) maxZ++;
  return [minX, minZ, maxX, maxZ, Math.floor(low * 1000 + 0.5), Math.floor(high * 1000 + 0.5)];
}
