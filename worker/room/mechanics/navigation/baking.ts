import type { Navmesh } from '../../../../shared/api/npc.ts';
import type { Collider } from '../../../../shared/math/collider.ts';
import { colliderIn } from '../../../../shared/scene/state.ts';
import type { CompiledWorld, Start } from '../../../../shared/world/compiled.ts';
import { hashData } from '../../../../shared/world/hash.ts';
import { CELL, keysWithin } from './grid.ts';
import { BORDER, type Piece, surroundingsOf, type Work } from './heightfield.ts';
import { isSmall, nameOf, pieceOf } from './obstacles.ts';
import { boundsOf, overlap } from './surfaces.ts';
import { buildTile, type Packed } from './tile.ts';

/** Raise it with any change to how tiles are built. */
const BAKE_VERSION = 1;
export const MAX_BAKED_TILES = 100_000;

const shapeHashes = new WeakMap<Collider, number>();

/** Runs work to its end at once. */
export function finish<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** Builds every tile of a world as it starts. Null if there would be too many. */
export function bake(world: CompiledWorld): Navmesh | null {
  const pieces = piecesOf(world.starts);
  const byTile = new Map<number, Piece[]>();
  for (const piece of pieces) {
    const bounds = boundsOf(piece);
    const { min, max } = bounds;
    if ((max[0] - min[0]) * (max[2] - min[2]) > 16 * MAX_BAKED_TILES) return null;
    const margin = (BORDER + 1) * CELL;
    for (const key of keysWithin(min[0] - margin, min[2] - margin, max[0] + margin, max[2] + margin))
      if (overlap(bounds, surroundingsOf(key))) byTile.set(key, [...(byTile.get(key) ?? []), piece]);
  }
  if (byTile.size > MAX_BAKED_TILES) return null;
  const tiles = [...byTile].map(([key, within]) => [bakedName(key, within), finish(buildTile(within, key)).join()]);
  return { version: BAKE_VERSION, scenery: sceneryOf(world), tiles: Object.fromEntries(tiles) };
}

/** A tile is found by what it was made from, so one that is out of date is never used. */
export function bakedTile(baked: Navmesh | undefined, key: number, pieces: readonly Piece[]): Packed | undefined {
  const text = baked?.version === BAKE_VERSION ? baked.tiles[bakedName(key, pieces)] : undefined;
  return text === undefined ? undefined : JSON.parse(`[${text}]`);
}

export function isStale({ version, scenery }: Navmesh, world: CompiledWorld): boolean {
  if (version !== BAKE_VERSION) return true;
  const present = new Set(sceneryOf(world));
  return !scenery.every((hash) => present.has(hash));
}

function sceneryOf({ starts }: CompiledWorld): number[] {
  return piecesOf(starts.filter(({ kind }) => kind.shape.type === 'mesh')).map(hashOf);
}

function piecesOf(starts: readonly Start[]): Piece[] {
  return starts.flatMap((start) => {
    const { kind, state, scale } = start;
    const collider = colliderIn(kind, state);
    const counts = kind.solid || (kind.body && !isSmall(collider, scale));
    return counts ? pieceOf({ ...start, collider }, !kind.solid, null) : [];
  });
}

function bakedName(key: number, pieces: readonly Piece[]): string {
  return `${key} ${hashData(pieces.map(hashOf).sort().join()).toString(36)}`;
}

function hashOf(piece: Piece): number {
  return hashData(nameOf(piece, shapeHashOf));
}

function shapeHashOf(collider: Collider): number {
  if (!shapeHashes.has(collider)) shapeHashes.set(collider, hashData(collider.shape));
  return shapeHashes.get(collider) as number;
}
