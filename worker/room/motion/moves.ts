import { newPlacement, type Placement } from '../../../shared/math/pose.ts';
import type { ReadonlyVec3 } from '../../../shared/math/vectors.ts';
import { TICK_MS } from '../../../shared/world/limits.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer } from '../state/live-player.ts';
import type { Undo } from '../state/undo.ts';

/** A client's clock must not make a swing much harder than the room saw it. */
const MIN_TOOK_MS = TICK_MS / 2;

/** How an object has got to where it is, since the last tick. */
export interface Move {
  /** Where it was, or where its last teleport put it. */
  readonly from: Placement;
  readonly teleported: boolean;
  /** Whether it has gone on from there, through whatever lies on the way. */
  readonly swept: boolean;
  /** How long a hand took over the sweep, by its own clock. Its samples do not come one to a tick. */
  tookMs?: number;
}

export interface TickMoves {
  readonly objects: ReadonlyMap<LiveObject, Move>;
  /** Players who have been carried or shoved, with where their eyes were. A player's own steps are told as they come. */
  readonly players: ReadonlyMap<LivePlayer, ReadonlyVec3>;
}

/** The one record of what has moved since the last tick. `Motion` writes it. */
export class Moves implements TickMoves {
  objects = new Map<LiveObject, Move>();
  players = new Map<LivePlayer, ReadonlyVec3>();

  readonly #undo: Undo;

  constructor(undo: Undo) {
    this.#undo = undo;
  }

  get isEmpty(): boolean {
    return this.objects.size + this.players.size === 0;
  }

  /** Where its sweep began, if it has made one. */
  sweptFrom(object: LiveObject): Placement | undefined {
    const move = this.objects.get(object);
    return move?.swept ? move.from : undefined;
  }

  /** Call before the pose changes. */
  sweeping(object: LiveObject): void {
    const move = this.objects.get(object);
    if (move?.swept) return;
    this.#undo.keepEntry(this.objects, object);
    this.objects.set(object, { from: move?.from ?? newPlacement(object), teleported: !!move?.teleported, swept: true });
  }

  /** Call after the pose has changed. */
  teleported(object: LiveObject): void {
    this.#undo.keepEntry(this.objects, object);
    this.objects.set(object, { from: newPlacement(object), teleported: true, swept: false });
  }

  /** Hands this tick's moves over. Any that follow belong to the next. */
  take(): TickMoves {
    const { objects, players } = this;
    this.objects = new Map();
    this.players = new Map();
    return { objects, players };
  }
}

/** What turns the speed of a sweep over one tick into its true speed. */
export function speedScaleOf(move: Pick<Move, 'tookMs'> | undefined): number | undefined {
  return move?.tookMs && TICK_MS / Math.max(move.tookMs, MIN_TOOK_MS);
}
