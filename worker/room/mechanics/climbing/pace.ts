import { pointToRoom } from '../../../../shared/math/pose.ts';
import { newVec3, type ReadonlyVec3 } from '../../../../shared/math/vectors.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import type { Undo } from '../../state/undo.ts';

/** How fast arms can go from hold to hold, in m/s, and how much further they can go at once. */
const ARM_SPEED = 3;
const ARM_SPAN = 2.5;
/** After this long with no hold, a player has stood somewhere or fallen, and starts afresh. */
const RESTED_MS = 1500;

interface Spent {
  /** The way that was left of `ARM_SPAN` at the last hold, and its time stamp. */
  readonly left: number;
  readonly takenMs: number;
  /** Set once no hand holds on: where the last hold was then, when, and how fast it was carrying the player. */
  readonly flight?: { readonly from: ReadonlyVec3; readonly sinceMs: number; readonly speed: number };
}

/** Limits how quickly a player's holds can follow one another. Going down is free. */
export class Pace {
  readonly #undo: Undo;
  readonly #spent = new WeakMap<LivePlayer, Spent>();

  constructor(undo: Undo) {
    this.#undo = undo;
  }

  allows(player: LivePlayer, next: ReadonlyVec3): boolean {
    return this.#leftAfter(player, next) >= 0;
  }

  /** Call before the hold is taken. */
  spend(player: LivePlayer, next: ReadonlyVec3): void {
    this.#undo.keepEntry(this.#spent, player);
    this.#spent.set(player, { left: Math.min(ARM_SPAN, this.#leftAfter(player, next)), takenMs: player.stamps.nowMs });
  }

  /** Call while the last hold still carries the player. */
  letGo(player: LivePlayer, speed: number): void {
    const spent = this.#spent.get(player);
    const from = holdOf(player);
    this.#undo.keepEntry(this.#spent, player);
    if (spent && from) this.#spent.set(player, { ...spent, flight: { from, sinceMs: player.stamps.nowMs, speed } });
    else this.#spent.delete(player);
  }

  #leftAfter(player: LivePlayer, [x, y, z]: ReadonlyVec3): number {
    const { nowMs } = player.stamps;
    const spent = this.#spent.get(player);
    const flight = spent?.flight;
    const from = flight?.from ?? holdOf(player);
    const flownMs = nowMs - (flight?.sinceMs ?? nowMs);
    if (!spent || !from || flownMs > RESTED_MS) return ARM_SPAN;
    const way = Math.hypot(x - from[0], Math.max(0, y - from[1]), z - from[2]);
    return spent.left + (ARM_SPEED * (nowMs - spent.takenMs) + (flight?.speed ?? 0) * flownMs) / 1000 - way;
  }
}

function holdOf({ carrier }: LivePlayer): ReadonlyVec3 | null {
  return carrier && pointToRoom(newVec3(), carrier.object, carrier.point, carrier.object.scale);
}
