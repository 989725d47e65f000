import type { Room } from './core.ts';
import { BUSY, type BusyRow } from './host/storage-format.ts';

const WARN_AFTER_MS = 3_600_000;
/** A room with nothing to do for longer than this has rested. */
const REST_MS = 600_000;
const MAX_NAMED_TIMERS = 10;

/** Warns of a room that keeps running, and being billed, with nobody in it. */
export class BusyWatch {
  readonly #room: Room;
  #spell: BusyRow | undefined;
  #stored: BusyRow | undefined;

  constructor(room: Room, stored: BusyRow | undefined) {
    this.#room = room;
    this.#stored = stored;
    // A timer that is long overdue shows that the room was not running.
    this.#spell = room.nowMs - room.timers.nextDueMs > REST_MS ? undefined : stored;
  }

  update(ticking: boolean): void {
    const { hasCompany, timers, nowMs, journal, saver } = this.#room;
    const busy = !hasCompany && (ticking || timers.nextDueMs - nowMs <= REST_MS);
    let spell = busy ? (this.#spell ?? { sinceMs: nowMs, warned: false }) : undefined;
    if (spell && !spell.warned && nowMs - spell.sinceMs >= WARN_AFTER_MS) {
      spell = { ...spell, warned: true };
      journal.log('warn', 'busyWhileEmpty', { ticking, timers: [...timers.pending.keys()].slice(0, MAX_NAMED_TIMERS) });
    }
    this.#spell = spell;
    // A ticking room is not evicted, so the ticks that follow each last departure need cost no row.
    if (spell === this.#stored || (ticking && spell?.warned === false)) return;
    this.#stored = spell;
    saver.row(BUSY, () => spell);
  }
}
