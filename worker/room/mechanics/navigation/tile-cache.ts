import type { Navmesh } from '../../../../shared/api/npc.ts';
import type { Collider } from '../../../../shared/math/collider.ts';
import type { CompiledWorld } from '../../../../shared/world/compiled.ts';
import { bakedTile } from './baking.ts';
import type { Rectangle } from './grid.ts';
import type { Piece, Work } from './heightfield.ts';
import { nameOf } from './obstacles.ts';
import { buildTile, type Packed, unpack } from './tile.ts';

/** For one world, in all of an isolate's rooms. Past it, the tiles that were used longest ago are dropped. */
const MAX_BYTES = 16e6;
const BYTES = { tile: 250, rectangle: 180 };
/** Work on a tile is reported in portions of this size, so that it can be put off in the middle. */
const PORTION = 200;

export interface BuiltTile {
  readonly rectangles: readonly Rectangle[];
  /** What it took to build. */
  readonly portions: number;
}

const caches = new WeakMap<CompiledWorld, TileCache>();

export function cacheOf(world: CompiledWorld): TileCache {
  if (!caches.has(world)) caches.set(world, new TileCache());
  return caches.get(world) as TileCache;
}

/** Keeps each tile under a name that says all that it was made from. So rooms share tiles, but only where they are alike. */
export class TileCache {
  readonly #tiles = new Map<string, BuiltTile>();
  readonly #ids = new Map<Collider, number>();
  #bytes = 0;

  nameOf(key: number, pieces: readonly Piece[]): string {
    return [key, ...pieces.map((piece) => nameOf(piece, this.#idOf))].join(';');
  }

  /**
   * `paid` has the tiles that this room has used before. Any other is reported as the work that it took, whoever did that,
   * so that a room's walks begin on the same tick whatever other rooms have built.
   */
  *get(
    name: string,
    key: number,
    pieces: readonly Piece[],
    paid: WeakSet<BuiltTile>,
    baked?: Navmesh,
  ): Work<BuiltTile> {
    let tile = this.#tiles.get(name);
    if (tile) {
      for (let left = paid.has(tile) ? 0 : tile.portions; left > 0; left--) yield PORTION;
    } else {
      const ready = bakedTile(baked, key, pieces);
      const [packed, portions] = ready ? [ready, 0] : yield* inPortions(buildTile(pieces, key));
      tile = this.#tiles.get(name) ?? { rectangles: unpack(packed, key), portions };
    }
    this.#keep(name, tile);
    paid.add(tile);
    return tile;
  }

  #keep(name: string, tile: BuiltTile): void {
    const tiles = this.#tiles;
    if (!tiles.delete(name)) this.#bytes += bytesOf(name, tile);
    tiles.set(name, tile);
    if (this.#bytes <= MAX_BYTES) return;
    for (const [oldName, old] of tiles) {
      if (this.#bytes <= MAX_BYTES) break;
      tiles.delete(oldName);
      this.#bytes -= bytesOf(oldName, old);
    }
  }

  readonly #idOf = (collider: Collider): number => {
    if (!this.#ids.has(collider)) this.#ids.set(collider, this.#ids.size);
    return this.#ids.get(collider) as number;
  };
}

function bytesOf(name: string, { rectangles }: BuiltTile): number {
  return BYTES.tile + name.length + BYTES.rectangle * rectangles.length;
}

function* inPortions(building: Work<Packed>): Work<[Packed, portions: number]> {
  let portions = 0;
  for (let work = 0; ; ) {
    const step = building.next();
    if (step.done) return [step.value, portions];
    for (work += step.value; work >= PORTION; work -= PORTION, portions++) yield PORTION;
  }
}
