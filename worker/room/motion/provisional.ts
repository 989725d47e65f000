import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer } from '../state/live-player.ts';
import type { RoomState } from '../state/room-state.ts';

interface Consequence {
  readonly objects: readonly LiveObject[];
  readonly timeMs: number;
  dueMs: number;
  readonly run: () => void;
}

/**
 * Holds back the consequences of an object's motion, such as a goal, while a request that is still on its way could
 * undo that motion. Each then runs once, in order, or never.
 */
export class Provisional {
  readonly #room: RoomState;
  /** Until when each object's motion could be undone. */
  readonly #heldUntilMs = new WeakMap<LiveObject, number>();
  readonly #finalMs = new WeakMap<LiveObject, number>();
  /** In the order of their times. */
  #waiting: Consequence[] = [];

  constructor(room: RoomState) {
    this.#room = room;
  }

  get isEmpty(): boolean {
    return this.#waiting.length === 0;
  }

  /** What the object does from now on has no consequences before this time. */
  holdUntil(object: LiveObject, timeMs: number): void {
    this.#heldUntilMs.set(object, Math.max(timeMs, this.#heldUntilMs.get(object) ?? -Infinity));
  }

  /** Runs the consequence of what these objects did at `timeMs`: at once, unless that could still be undone. */
  after(objects: readonly LiveObject[], timeMs: number, run: () => void): void {
    const dueMs = Math.max(...objects.map((object) => this.#heldUntilMs.get(object) ?? -Infinity));
    const consequence = { objects, timeMs, dueMs, run };
    const queued = this.#waiting.some((earlier) => earlier.objects.some((object) => objects.includes(object)));
    if (dueMs < this.#room.tickMs && !queued) return this.#run(consequence);
    this.#waiting.splice(this.#waiting.findLastIndex((earlier) => earlier.timeMs <= timeMs) + 1, 0, consequence);
  }

  /** Whether nothing has yet come of what the object did after this time. */
  canUndo(object: LiveObject, timeMs: number): boolean {
    return timeMs >= (this.#finalMs.get(object) ?? -Infinity);
  }

  /** Runs the consequences of what the object did up to this time, which can then no longer be undone. */
  confirm(object: LiveObject, timeMs: number): void {
    for (const next of this.#take((each) => each.objects.includes(object) && each.timeMs <= timeMs)) this.#run(next);
  }

  /** Drops what is waiting for an object. Call after `confirm`, once a player has put it back. */
  undo(object: LiveObject, by: LivePlayer): void {
    this.#take(({ objects }) => objects.includes(object));
    this.#heldUntilMs.delete(object);
    for (const mechanic of this.#room.mechanics) mechanic.onUndo?.(object, by);
  }

  /** Nothing can undo what the object has done, so what is waiting runs with the next tick. */
  release(object: LiveObject): void {
    this.#heldUntilMs.delete(object);
    for (const consequence of this.#waiting) if (consequence.objects.includes(object)) consequence.dueMs = -Infinity;
  }

  tick(): void {
    for (const next of this.#take(({ dueMs }) => dueMs <= this.#room.tickMs)) this.#run(next);
  }

  #take(matches: (consequence: Consequence) => boolean): Consequence[] {
    const taken = this.#waiting.filter(matches);
    if (taken.length > 0) this.#waiting = this.#waiting.filter((each) => !matches(each));
    return taken;
  }

  #run({ objects, timeMs, run }: Consequence): void {
    for (const object of objects) this.#finalMs.set(object, Math.max(timeMs, this.#finalMs.get(object) ?? -Infinity));
    run();
  }
}
