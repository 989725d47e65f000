// The navmesh is made of rectangles on a grid of cells, and is built one square tile at a time.

export const CELL = 0.1;
export const TILE_CELLS = 40;
/** No round coordinate lies on a line of the grid, where a wall would take up the cells on both sides. */
const OFFSET = 0.0137;
/** More than the tiles across the largest world. */
const KEYS_ACROSS = 2 ** 15;

/** 1.6 m, and a little for rounding. */
export const HEADROOM = 1.58;

/** Ground that a body can stand anywhere on, in metres. Its height varies from `low` to `high`. */
export interface Rectangle {
  readonly minX: number;
  readonly minZ: number;
  readonly maxX: number;
  readonly maxZ: number;
  readonly low: number;
  readonly high: number;
}

export function toCells(metres: number): number {
  return (metres - OFFSET) / CELL;
}

export function toMetres(cells: number): number {
  return cells * CELL + OFFSET;
}

export function tileOf(metres: number): number {
  return Math.floor(toCells(metres) / TILE_CELLS);
}

export function tileKey(tileX: number, tileZ: number): number {
  return tileX * KEYS_ACROSS + tileZ;
}

export function tileInKey(key: number): [tileX: number, tileZ: number] {
  const tileX = Math.round(key / KEYS_ACROSS);
  return [tileX, key - tileX * KEYS_ACROSS];
}

export function keyAt(x: number, z: number): number {
  return tileKey(tileOf(x), tileOf(z));
}

/** The tiles that a box on the ground reaches into. */
export function keysWithin(minX: number, minZ: number, maxX: number, maxZ: number): number[] {
  const keys: number[] = [];
  for (let x = tileOf(minX); x <= tileOf(maxX); x++)
    for (let z = tileOf(minZ); z <= tileOf(maxZ); z++) keys.push(tileKey(x, z));
  return keys;
}

/** How far a range of heights is above or below a rectangle's. Negative where they overlap. */
export function heightGap({ low, high }: Rectangle, from: number, to: number): number {
  return Math.max(low - to, from - high);
}
