import { TICK_MS } from '../../shared/world/limits.ts';
import type { Room } from './core.ts';
import { postponeDeadlines } from './poses/deadlines.ts';
import { SteadyClock } from './state/steady-clock.ts';

/** A room that is later than this skips the time instead of simulating it. */
const MAX_CATCH_UP_MS = 3 * TICK_MS;

/** Keeps the room's time, and says when ticks are due. */
export class Clock extends SteadyClock {
  readonly #room: Room;
  #nextTickMs: number | null = null;

  constructor(room: Room, hostMs: number) {
    super(room.connections, room.nowMs, hostMs);
    this.#room = room;
  }

  get ticking(): boolean {
    return this.#nextTickMs !== null;
  }

  set ticking(ticking: boolean) {
    this.#nextTickMs = ticking ? (this.#nextTickMs ?? this.#room.tickMs + TICK_MS) : null;
  }

  /** On the host's clock. */
  get nextTickMs(): number | null {
    return this.#nextTickMs === null ? null : this.toHost(this.#nextTickMs);
  }

  set(hostMs: number): void {
    const room = this.#room;
    room.nowMs = this.read(hostMs);
    room.skewMs = this.fromHost(0);
    if (this.#nextTickMs === null) {
      room.tickMs = room.nowMs;
      return;
    }
    const lostMs = room.nowMs - this.#nextTickMs - MAX_CATCH_UP_MS;
    if (lostMs <= 0) return;
    this.#nextTickMs += lostMs;
    room.tickMs += lostMs;
    for (const player of room.players.values()) postponeDeadlines(player, lostMs);
    for (const connection of room.connections.values())
      connection.allowForStall(lostMs, room.world.limits.maxMessagesPerSecond);
  }

  /** The time of a tick that is due, which then counts as run. */
  takeTick(): number | null {
    const dueMs = this.#nextTickMs;
    // Timers may fire a fraction early.
    if (dueMs === null || dueMs > this.#room.nowMs + 1) return null;
    this.#nextTickMs = dueMs + TICK_MS;
    return dueMs;
  }
}
