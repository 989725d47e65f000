import { KEEP_ALIVE_MS, TICK_MS } from '../../shared/world/limits.ts';
import { allowForStall } from './connections/receiving.ts';
import type { Room } from './core.ts';
import { postponeDeadlines } from './poses/deadlines.ts';

/** A room that is later than this skips the time instead of simulating it. */
const MAX_CATCH_UP_MS = 3 * TICK_MS;

/** Keeps the room's time, which never runs backwards whatever the host's does, and says when ticks are due. */
export class Clock {
  readonly #room: Room;
  /** The room's time less the host's. It grows when the host's jumps back. */
  #skewMs: number;
  #nextTickMs: number | null = null;

  constructor(room: Room, hostMs: number) {
    this.#room = room;
    this.#skewMs = room.nowMs - hostMs;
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

  toHost(roomMs: number): number {
    return roomMs - this.#skewMs;
  }

  toRoom(hostMs: number): number {
    return hostMs + this.#skewMs;
  }

  set(hostMs: number): void {
    const room = this.#room;
    // Once the clock has been set back, the times of earlier keep-alives are lost, so silence counts from now.
    if (room.nowMs - hostMs > this.#skewMs + KEEP_ALIVE_MS)
      for (const each of room.connections.values()) each.heardMs = room.nowMs;
    this.#skewMs = Math.max(this.#skewMs, room.nowMs - hostMs);
    room.nowMs = this.toRoom(hostMs);
    if (this.#nextTickMs === null) {
      room.tickMs = room.nowMs;
      return;
    }
    const lostMs = room.nowMs - this.#nextTickMs - MAX_CATCH_UP_MS;
    if (lostMs <= 0) return;
    this.#nextTickMs += lostMs;
    room.tickMs += lostMs;
    for (const player of room.players.values()) postponeDeadlines(player, lostMs);
    for (const connection of room.connections.values()) allowForStall(room, connection, lostMs);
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
