import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { ReadonlyVec3 } from '../../../shared/math/vectors.ts';
import { TICK_MS } from '../../../shared/world/limits.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { RoomState } from '../state/room-state.ts';

type Parts = Pick<RoomState, 'scene' | 'awake' | 'tickMs' | 'undo'>;

/** How far a player may have stepped since the poses that the room has. */
export const UNSEEN_STEP = 0.5;
/** How far a fast body goes in a tick. */
const MAX_TRAVEL = 1;
/** Up to this many awake bodies are quicker to look through than the index, which has the resting ones too. */
const FEW_AWAKE = 64;

interface Consequence {
  readonly objects: readonly LiveObject[];
  readonly timeMs: number;
  dueMs: number;
  readonly end: (happened: boolean) => void;
}

/**
 * Holds back the consequences of a body's motion, such as a goal, while a strike, a catch or a save that is still on
 * its way could undo that motion. Each then happens once, in order, or never.
 */
export class Provisional {
  readonly #room: Parts;
  /** Until when each object's motion could be undone. */
  readonly #heldUntilMs = new WeakMap<LiveObject, number>();
  readonly #finalMs = new WeakMap<LiveObject, number>();
  readonly #undoneMs = new WeakMap<LiveObject, number>();
  /** In the order of their times. */
  readonly #waiting: Consequence[] = [];
  /** The time of each object's first in that list. Null when it has to be worked out again. */
  #earliestMs: Map<LiveObject, number> | null = null;

  constructor(room: Parts) {
    this.#room = room;
  }

  get isEmpty(): boolean {
    return this.#waiting.length === 0;
  }

  /** What the `wanted` bodies do after passing within `reach` of a point has no consequences for `waitMs`. */
  holdNear(point: ReadonlyVec3, reach: number, waitMs: number, wanted: (body: LiveObject) => boolean): void {
    const { scene, awake, tickMs } = this.#room;
    for (const body of awake.size <= FEW_AWAKE ? awake.keys() : scene.shapes.near(point, reach + MAX_TRAVEL)) {
      if (!awake.has(body)) continue;
      const travel = Math.min(MAX_TRAVEL, (vec3.length(body.linear) * TICK_MS) / 1000);
      if (vec3.distance(body.position, point) <= reach + body.collider.radius * body.scale + travel && wanted(body))
        this.#heldUntilMs.set(body, Math.max(tickMs + waitMs, this.#dueMs(body)));
    }
  }

  isHeld(object: LiveObject): boolean {
    return this.#dueMs(object) >= this.#room.tickMs;
  }

  /** Calls `end` for a consequence of what these objects did at `timeMs`: at once, unless that could still be undone. */
  after(objects: readonly LiveObject[], timeMs: number, end: Consequence['end']): void {
    const dueMs = Math.max(...objects.map((object) => this.#dueMs(object)));
    const consequence = { objects, timeMs, dueMs, end };
    const queued = objects.some((object) => this.waitingSince(object) !== undefined);
    if (dueMs < this.#room.tickMs && !queued) return this.#run(consequence);
    this.#waiting.splice(this.#waiting.findLastIndex((earlier) => earlier.timeMs <= timeMs) + 1, 0, consequence);
    for (const object of objects) this.#earliestMs?.set(object, Math.min(timeMs, this.waitingSince(object) ?? timeMs));
  }

  /** The time of the earliest consequence that waits on an object. */
  waitingSince(object: LiveObject): number | undefined {
    this.#earliestMs ??= new Map(
      this.#waiting.flatMap(({ objects, timeMs }) => objects.map((each) => [each, timeMs] as const)).reverse(),
    );
    return this.#earliestMs.get(object);
  }

  /** Whether nothing has yet come of what the object did after this time. */
  canUndo(object: LiveObject, timeMs: number): boolean {
    return timeMs >= (this.#finalMs.get(object) ?? -Infinity);
  }

  /** Runs the consequences of what the object did up to this time, which can then no longer be undone. */
  confirm(object: LiveObject, timeMs: number): void {
    for (const next of this.#take((each) => each.objects.includes(object) && each.timeMs <= timeMs)) this.#run(next);
  }

  /** Drops what is waiting for an object. Call after `confirm`, once a player has stopped or turned it. */
  undo(object: LiveObject): void {
    this.#keep(object);
    this.#heldUntilMs.delete(object);
    this.#undoneMs.set(object, this.#room.tickMs);
    for (const { end } of this.#take(({ objects }) => objects.includes(object))) end(false);
  }

  /** Whether a player has stopped or turned the object since this time. */
  isUndone(object: LiveObject, timeMs: number): boolean {
    return timeMs <= (this.#undoneMs.get(object) ?? -Infinity);
  }

  /** Nothing can undo what the object has done, so what is waiting runs with the next tick. */
  release(object: LiveObject): void {
    this.#keep(object);
    this.#heldUntilMs.delete(object);
    for (const consequence of this.#waiting.filter(({ objects }) => objects.includes(object))) {
      this.#room.undo.keep(consequence);
      consequence.dueMs = -Infinity;
    }
  }

  tick(): void {
    for (const next of this.#take(({ dueMs }) => dueMs <= this.#room.tickMs)) this.#run(next);
  }

  #keep(object: LiveObject): void {
    for (const times of [this.#heldUntilMs, this.#finalMs, this.#undoneMs]) this.#room.undo.keepEntry(times, object);
  }

  #dueMs(object: LiveObject): number {
    return this.#heldUntilMs.get(this.#room.scene.rootOf(object)) ?? -Infinity;
  }

  #take(matches: (consequence: Consequence) => boolean): Consequence[] {
    const taken = this.#waiting.filter(matches);
    if (taken.length === 0) return taken;
    const others = this.#waiting.filter((each) => !matches(each));
    this.#room.undo.keep(this.#waiting);
    Object.assign(this.#waiting, others, { length: others.length });
    this.#earliestMs = null;
    this.#room.undo.afterFailure(() => (this.#earliestMs = null));
    return taken;
  }

  #run({ objects, timeMs, end }: Consequence): void {
    for (const object of objects) {
      this.#keep(object);
      this.#finalMs.set(object, Math.max(timeMs, this.#finalMs.get(object) ?? -Infinity));
    }
    end(true);
  }
}
