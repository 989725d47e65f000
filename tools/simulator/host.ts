import type { Rules } from '../../shared/api/rules.ts';
import type { ServerRoom } from '../../shared/api/server.ts';
import { closeText, FINAL_CLOSE_CODE, PING, PONG } from '../../shared/wire/closing.ts';
import type { World } from '../../shared/world/definition.ts';
import type { Rapier } from '../../worker/physics/rapier.ts';
import type { Admission, LogEntry, RoomCore } from '../../worker/room/host.ts';
import { createRoom } from '../../worker/room/room.ts';
import { StorageError } from '../../worker/room/saving/format.ts';
import type { VirtualClock } from './clock.ts';

/** A realistic wall clock, so that code which takes time for a small number shows up. */
const EPOCH_MS = 1_800_000_000_000;
const MAX_LOGS = 10_000;

/** The room's end of one socket. */
export interface Peer {
  message(data: Uint8Array | string): void;
  close(code: number, reason: string): void;
}

/** Does for a room what a Durable Object does, on a virtual clock. */
export class SimulatedHost {
  readonly rows: Map<string, string>;
  readonly logs: LogEntry[] = [];
  readonly totals = { calls: 0, rowsWritten: 0 };
  game: { readonly world: World; readonly rules: Rules | undefined };
  /** Added to the room's wall clock. */
  offsetMs = EPOCH_MS;
  /** No code runs before this. */
  frozenUntilMs = 0;
  readonly #clock: VirtualClock;
  readonly #rapier: Rapier;
  readonly #random: () => number;
  readonly #sockets = new Map<string, { peer: Peer; attachment: string | null; keptAliveMs: number | null }>();
  readonly #timers = { tick: null, wake: null } as Record<'tick' | 'wake', { atMs: number; cancel: () => void } | null>;
  #room: RoomCore | null = null;
  #nextSocket = 0;
  #opened = false;

  constructor(
    clock: VirtualClock,
    rapier: Rapier,
    random: () => number,
    game: SimulatedHost['game'],
    rows: Iterable<readonly [string, string]>,
  ) {
    this.#clock = clock;
    this.#rapier = rapier;
    this.#random = random;
    this.game = game;
    this.rows = new Map(rows);
  }

  get asleep(): boolean {
    this.flush();
    return this.#timers.tick === null;
  }

  start(): void {
    this.#wake().start(this.#now());
    this.#drain();
  }

  /** The caller may change the room through this, so `flush` follows. */
  open(): ServerRoom {
    this.flush();
    this.#opened = true;
    return this.#wake().open(this.#now());
  }

  /** Carries out what was done through `open`, or through a view that was kept from it. */
  flush(): void {
    if (this.#opened && this.#room) this.#drain();
  }

  /** Keeps the clock right for views that were kept from `open`. */
  touch(): void {
    if (this.#opened && this.#room && this.#timers.tick === null) this.#room.open(this.#now());
  }

  connect(peer: Peer, admission: Admission): string {
    const socket = String(this.#nextSocket++);
    this.#call(() => {
      try {
        const room = this.#wake();
        this.#sockets.set(socket, { peer, attachment: null, keptAliveMs: null });
        room.connect(socket, admission, this.#now());
      } catch (error) {
        if (!(error instanceof StorageError)) throw error;
        peer.close(FINAL_CLOSE_CODE, closeText('StorageUnreadable', error.message));
      }
    });
    return socket;
  }

  receive(socket: string, data: Uint8Array | string): void {
    const entry = this.#sockets.get(socket);
    if (data !== PING)
      return this.#call(() => this.#sockets.has(socket) && this.#wake().receive(socket, data, this.#now()));
    if (entry) entry.keptAliveMs = this.#now();
    entry?.peer.message(PONG);
  }

  disconnect(socket: string): void {
    this.#call(() => {
      if (!this.#sockets.has(socket)) return;
      const room = this.#wake();
      this.#sockets.delete(socket);
      room.disconnect(socket, this.#now());
    });
  }

  evict(): void {
    this.flush();
    this.#room?.dispose();
    this.#room = null;
    this.#opened = false;
    this.#schedule('tick', null);
  }

  crash(): void {
    this.evict();
    for (const { peer } of this.#sockets.values()) peer.close(1006, '');
    this.#sockets.clear();
  }

  /** A timer runs on a steady clock, but an alarm is set for a time of day. */
  jumpClock(byMs: number): void {
    const { tick, wake } = this.#timers;
    this.offsetMs += byMs;
    if (tick) tick.atMs += byMs;
    this.#schedule('wake', null);
    this.#schedule('wake', wake?.atMs ?? null);
  }

  #now(): number {
    return Math.round((this.#clock.nowMs + this.offsetMs) * 8) / 8;
  }

  #wake(): RoomCore {
    this.#room ??= createRoom({
      ...this.game,
      rapier: this.#rapier,
      rows: this.rows,
      sockets: [...this.#sockets].map(([socket, { attachment }]) => [socket, attachment] as const),
      lastKeepAliveMs: (socket) => this.#sockets.get(socket)?.keptAliveMs ?? null,
      random: this.#random,
      nowMs: this.#now(),
    });
    return this.#room;
  }

  #call(handler: () => void): void {
    if (this.#clock.nowMs < this.frozenUntilMs) {
      this.#clock.at(this.frozenUntilMs, () => this.#call(handler));
      return;
    }
    this.totals.calls++;
    handler();
    if (this.#room) this.#drain();
  }

  #drain(): void {
    const output = (this.#room as RoomCore).drain();
    for (const [key, value] of output.saves) {
      if (value === null) this.rows.delete(key);
      else this.rows.set(key, value);
    }
    this.totals.rowsWritten += output.saves.size;
    for (const [socket, attachment] of output.attachments)
      Object.assign(this.#sockets.get(socket) ?? {}, { attachment });
    for (const { socket, bytes } of output.sends) this.#sockets.get(socket)?.peer.message(bytes);
    for (const { socket, code, reason } of output.closes) {
      this.#sockets.get(socket)?.peer.close(code, reason);
      this.#sockets.delete(socket);
    }
    this.logs.splice(0, this.logs.push(...output.logs) - MAX_LOGS);
    this.#schedule('tick', output.nextTickMs);
    this.#schedule('wake', output.nextWakeMs);
  }

  #schedule(name: 'tick' | 'wake', atMs: number | null): void {
    const timer = this.#timers[name];
    if (timer?.atMs === atMs) return;
    timer?.cancel();
    this.#timers[name] = null;
    if (atMs === null) return;
    const cancel = this.#clock.at(atMs - this.offsetMs, () =>
      this.#call(() => {
        if (this.#timers[name]?.cancel === cancel) this.#timers[name] = null;
        this.#wake().advance(this.#now());
      }),
    );
    this.#timers[name] = { atMs, cancel };
  }
}
