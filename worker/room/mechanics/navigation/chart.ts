import type { Navmesh } from '../../../../shared/api/npc.ts';
import { pointToLocal, pointToRoom } from '../../../../shared/math/pose.ts';
import { newVec3, type ReadonlyVec3, UP, type Vec3 } from '../../../../shared/math/vectors.ts';
import { MAX_COORDINATE } from '../../../../shared/world/limits.ts';
import type { Parts } from '../../core.ts';
import { deckOf } from '../../motion/carriers.ts';
import type { LiveObject } from '../../state/live-object.ts';
import { CELL, type Rectangle } from './grid.ts';
import { type Piece, SIZE, surroundingsOf, type Work } from './heightfield.ts';
import { byObstacle, frameOn, isMoving, isObstacle, type ObstacleParts, pieceOf } from './obstacles.ts';
import { boundsOf, overlap } from './surfaces.ts';
import { type BuiltTile, cacheOf } from './tile-cache.ts';

export type ChartParts = ObstacleParts & Parts<'world'>;

/** What is in one tile of one room, at one time. */
interface Survey {
  readonly name: string;
  readonly pieces: readonly Piece[];
  /** Something in it is moving, so a way may yet open. */
  readonly isChanging: boolean;
}

export interface Tile extends Omit<Survey, 'pieces'> {
  readonly rectangles: readonly Rectangle[];
}

/** By their keys. */
export type Tiles = ReadonlyMap<number, Tile>;

const PIECE_COST = 6;

/** The navmesh of one room, or in its own frame that of a moving deck. It looks at each tile once, so it is not kept for long. */
export class Chart {
  readonly deck: LiveObject | null;
  readonly #room: ChartParts;
  readonly #paid: WeakSet<BuiltTile>;
  readonly #baked: Navmesh | undefined;
  readonly #surveys = new Map<number, Survey>();

  constructor(room: ChartParts, deck: LiveObject | null, paid: WeakSet<BuiltTile>, baked: Navmesh | undefined) {
    this.deck = deck;
    this.#room = room;
    this.#paid = paid;
    this.#baked = baked;
  }

  *tile(key: number): Work<Tile> {
    const { name, pieces, isChanging } = this.#survey(key);
    yield PIECE_COST * (1 + pieces.length);
    const { rectangles } = yield* cacheOf(this.#room.world).get(name, key, pieces, this.#paid, this.#baked);
    return { name, isChanging, rectangles };
  }

  /** Whether a tile from an earlier chart is as this one would have it. */
  isCurrent(key: number, { name }: Pick<Tile, 'name'>): boolean {
    return this.#survey(key).name === name;
  }

  isChanging(key: number): boolean {
    return this.#survey(key).isChanging;
  }

  #survey(key: number): Survey {
    let survey = this.#surveys.get(key);
    if (survey) return survey;
    const { deck } = this;
    const room = this.#room;
    const box = surroundingsOf(key);
    const bottom = toRoom(deck, [(box.min[0] + box.max[0]) / 2, -2 * MAX_COORDINATE, (box.min[2] + box.max[2]) / 2]);
    const pieces: Piece[] = [];
    let isChanging = false;
    for (const object of room.scene.indexOf(byObstacle).along(bottom, UP, Infinity, SIZE * CELL * Math.SQRT1_2)) {
      if (!isObstacle(room, object) || (deck && !room.scene.isWithin(object, deck) && deckOf(room, object) !== deck))
        continue;
      const piece = pieceOf(object, !object.kind.solid, deck && frameOn(deck));
      if (!overlap(boundsOf(piece), box)) continue;
      pieces.push(piece);
      isChanging ||= isMoving(room, object);
    }
    survey = { name: cacheOf(room.world).nameOf(key, pieces), pieces, isChanging };
    this.#surveys.set(key, survey);
    return survey;
  }
}

/** From the frame of a deck's chart, or with null of the room's. */
export function toRoom(deck: LiveObject | null, point: ReadonlyVec3): Vec3 {
  return deck ? pointToRoom(newVec3(), frameOn(deck), point) : newVec3(point);
}

export function toChart(deck: LiveObject | null, point: ReadonlyVec3): Vec3 {
  return deck ? pointToLocal(newVec3(), frameOn(deck), point) : newVec3(point);
}
