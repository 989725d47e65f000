import type { Json } from '../../../shared/world/json.ts';
import { TIMER, type TimerRow } from '../host/storage-format.ts';
import type { Saver } from '../saving/saver.ts';
import type { RoomState } from '../state/room-state.ts';
import { UndoMap } from '../state/undo.ts';
import type { RuleRunner } from './runner.ts';

const MAX_TIMERS = 1000;

/** The game's timers. One fires in the same transaction that deletes it, so it fires exactly once. */
export class Timers {
  readonly pending: Map<string, TimerRow>;
  readonly #room: RoomState;
  readonly #saver: Saver;
  readonly #rules: RuleRunner;

  constructor(room: RoomState, saver: Saver, rules: RuleRunner) {
    this.pending = new UndoMap(room.undo);
    this.#room = room;
    this.#saver = saver;
    this.#rules = rules;
  }

  get nextDueMs(): number {
    let next = Infinity;
    for (const { dueMs } of this.pending.values()) next = Math.min(next, dueMs);
    return next;
  }

  set(name: string, delayMs: number, data: Json): void {
    if (!this.pending.has(name) && this.pending.size >= MAX_TIMERS)
      throw new RangeError(`TooManyTimers: the limit is ${MAX_TIMERS}`);
    // Never in the past or present, or a timer that sets itself again would spin.
    this.pending.set(name, { dueMs: Math.ceil(this.#room.nowMs + Math.max(1, delayMs)), data });
    this.#save(name);
  }

  clear(name: string): void {
    if (this.pending.delete(name)) this.#save(name);
  }

  fireDue(): void {
    const room = this.#room;
    if (this.nextDueMs > room.nowMs) return;
    const due = [...this.pending].filter(([, timer]) => timer.dueMs <= room.nowMs);
    for (const [name, timer] of due.sort(([, a], [, b]) => a.dueMs - b.dueMs)) {
      // An earlier one may have cleared or replaced it.
      if (this.pending.get(name) !== timer) continue;
      this.clear(name);
      this.#rules.notify('onTimer', { name, data: timer.data });
      this.#rules.flush();
    }
    if (this.#rules.has('onTick')) room.stayAwake();
  }

  #save(name: string): void {
    this.#saver.row(TIMER + name, () => this.pending.get(name));
  }
}
