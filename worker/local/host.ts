import type { World } from '../../shared/api/definition.ts';
import type { Rules } from '../../shared/api/rules.ts';
import type { ServerRoom } from '../../shared/api/server.ts';
import type { Tasks } from '../../shared/api/tasks.ts';
import { closeText, FINAL_CLOSE_CODE, PING, PONG } from '../../shared/wire/closing.ts';
import { copyJson, type Json } from '../../shared/world/json.ts';
import type { Rapier } from '../physics/rapier.ts';
import type { Admission, LogEntry, RoomCore } from '../room/host/contract.ts';
import type { RelayId } from '../room/host/relay-protocol.ts';
import { StorageError } from '../room/host/storage-format.ts';
import { TaskRunner } from '../room/host/task-runner.ts';
import { type HandlerClock, TickTimer } from '../room/host/tick-timer.ts';
import { createRoom } from '../room/room.ts';
import { IndexedRows } from './rows.ts';

/** The room's end of one socket. */
export interface Peer {
  message(data: Uint8Array | string): void;
  close(code: number, reason: string): void;
}

/** A room's rows. A `Map` will do. */
export interface RowStore extends Iterable<readonly [string, string]> {
  set(key: string, value: string): unknown;
  delete(key: string): unknown;
}

export interface ReadableRows extends RowStore {
  get(key: string): string | undefined;
}

export interface Surroundings {
  readonly world: World;
  readonly rules: Rules | undefined;
  readonly tasks?: Tasks;
  /** For the tasks. */
  readonly env?: unknown;
  readonly roomName?: string;
  readonly rapier: Rapier;
  readonly rows: ReadableRows;
  /** Its timers run as handlers, with no need of `dispatch`. */
  readonly clock: HandlerClock;
  /** For alarms and keep-alives, which go on while `clock` is held back. */
  timeOfDay(): number;
  /** Returns a function that cancels the alarm. */
  setAlarm(delayMs: number, run: () => void): () => void;
  random(): number;
  log(entry: LogEntry): void;
  /** Only a host that has relays is asked to. */
  wakeRelay?(relay: RelayId): void;
  /** Runs a handler, now or later. */
  dispatch(handler: () => void): void;
}

/** Does for a room what a Durable Object does, in this process. */
export class Host {
  readonly totals = { calls: 0, rowsWritten: 0 };
  readonly #around: Surroundings;
  readonly #sockets = new Map<string, { peer: Peer; attachment: string | null; keptAliveMs: number | null }>();
  readonly #rows: IndexedRows;
  readonly #tick: TickTimer;
  readonly #tasks: TaskRunner;
  #alarm: { atMs: number; cancel: () => void } | null = null;
  #room: RoomCore | null = null;
  #roster: string | undefined;
  #nextSocket = 0;
  #opened = false;

  constructor(around: Surroundings) {
    this.#around = around;
    this.#rows = new IndexedRows(around.rows);
    this.#tasks = new TaskRunner(around.tasks, around.env);
    this.#tick = new TickTimer(around.clock, () => this.#handle(() => this.#advance()));
  }

  get asleep(): boolean {
    this.flush();
    return this.#tick.asleep;
  }

  start(): void {
    this.#wake().start(this.#around.clock.now());
    this.#drain();
  }

  /** The caller may change the room through this, so `flush` must follow. */
  open(): ServerRoom {
    this.flush();
    this.#opened = true;
    return this.#wake().open(this.#around.clock.now());
  }

  /** Runs a handler in `rules.calls`. */
  call(type: string, value: unknown = null): Promise<Json> {
    return new Promise((resolve, reject) => {
      const payload = copyJson(value, 'call payload');
      this.#call(() => {
        const outcome = this.#wake().call(type, payload, this.#around.clock.now());
        if ('problem' in outcome) reject(new Error(outcome.problem));
        else resolve(outcome.value);
      });
    });
  }

  /** Carries out what was done through `open`, or through a view that was kept from it. */
  flush(): void {
    if (this.#opened && this.#room) this.#drain();
  }

  /** Keeps a resting room's clock right for views that were kept from `open`. */
  touch(): void {
    if (this.#opened && this.#tick.asleep) this.#room?.open(this.#around.clock.now());
  }

  connect(peer: Peer, admission: Admission): string {
    const socket = String(this.#nextSocket++);
    this.#call(() => {
      try {
        const room = this.#wake();
        this.#sockets.set(socket, { peer, attachment: null, keptAliveMs: null });
        room.connect(socket, admission, this.#around.clock.now());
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
      return this.#call(
        () => this.#sockets.has(socket) && this.#wake().receive(socket, data, this.#around.clock.now()),
      );
    if (entry) entry.keptAliveMs = this.#around.timeOfDay();
    entry?.peer.message(PONG);
  }

  disconnect(socket: string): void {
    this.#call(() => {
      if (!this.#sockets.has(socket)) return;
      const room = this.#wake();
      this.#sockets.delete(socket);
      room.disconnect(socket, this.#around.clock.now());
    });
  }

  /** Forgets the room, but not its rows, sockets or alarm. */
  evict(): void {
    this.flush();
    this.#room?.dispose();
    this.#room = null;
    this.#opened = false;
    this.#tick.set(null);
    this.#tasks.abortAll();
  }

  closeSockets(code: number, reason: string): void {
    for (const { peer } of this.#sockets.values()) peer.close(code, reason);
    this.#sockets.clear();
  }

  /** Saves the last poses and ends for good. */
  stop(reason: string): void {
    const sockets = [...this.#sockets.keys()];
    this.flush();
    this.closeSockets(FINAL_CLOSE_CODE, reason);
    // Their seats run out from now, and not from whenever the room is next opened.
    for (const socket of sockets) this.#room?.disconnect(socket, this.#around.clock.now());
    this.#room?.checkpoint();
    if (this.#room) this.#drain();
    this.evict();
    this.#setAlarm(null);
  }

  /** A timer runs on a steady clock, but an alarm is set for a time of day. */
  clockJumped(): void {
    const atMs = this.#alarm?.atMs ?? null;
    this.#setAlarm(null);
    this.#setAlarm(atMs);
  }

  #wake(): RoomCore {
    const { world, rules, rapier, random } = this.#around;
    this.#room ??= createRoom({
      world,
      rules,
      name: this.#around.roomName,
      taskNames: this.#tasks.names,
      onLateChange: () => this.#lateChange(),
      rapier,
      rows: this.#rows.readForWaking(),
      readRow: (key) => this.#rows.get(key),
      random,
      roster: this.#roster,
      sockets: [...this.#sockets].map(([socket, { attachment }]) => [socket, attachment] as const),
      lastKeepAliveMs: (socket) => this.#sockets.get(socket)?.keptAliveMs ?? null,
      nowMs: this.#around.clock.now(),
    });
    return this.#room;
  }

  #lateChange(): void {
    this.#opened = true;
    this.#room?.open(this.#around.clock.now());
    queueMicrotask(() => this.flush());
  }

  #call(handler: () => void): void {
    this.#around.dispatch(() => this.#handle(handler));
  }

  #handle(handler: () => void): void {
    this.#tick.releaseClock();
    this.totals.calls++;
    handler();
    if (this.#room) this.#drain();
  }

  #advance(): void {
    this.#wake().advance(this.#around.clock.now());
  }

  #drain(): void {
    const { log } = this.#around;
    const room = this.#room as RoomCore;
    room.settle();
    const output = room.drain();
    this.#rows.write(output.saves);
    this.totals.rowsWritten += output.saves.size;
    if (output.roster !== undefined) {
      this.#roster = output.roster ?? undefined;
      this.totals.rowsWritten++;
    }
    for (const relay of output.wakes) this.#around.wakeRelay?.(relay);
    for (const [socket, attachment] of output.attachments)
      Object.assign(this.#sockets.get(socket) ?? {}, { attachment });
    for (const { socket, bytes } of output.sends) this.#sockets.get(socket)?.peer.message(bytes);
    for (const { socket, code, reason } of output.closes) {
      this.#sockets.get(socket)?.peer.close(code, reason);
      this.#sockets.delete(socket);
    }
    for (const entry of output.logs) log(entry);
    this.#tick.set(output.nextTickMs);
    this.#setAlarm(output.nextWakeMs);
    this.#tasks.carryOut(output, (run, outcome) =>
      // A stalled room may be evicted before it gets to this.
      this.#call(() => this.#room === room && room.finishTask(run, outcome, this.#around.clock.now())),
    );
  }

  #setAlarm(atMs: number | null): void {
    if (this.#alarm?.atMs === atMs) return;
    this.#alarm?.cancel();
    this.#alarm = null;
    if (atMs === null) return;
    const cancel = this.#around.setAlarm(Math.max(0, atMs - this.#around.timeOfDay()), () =>
      this.#call(() => {
        if (this.#alarm?.cancel !== cancel) return;
        this.#alarm = null;
        this.#advance();
      }),
    );
    this.#alarm = { atMs, cancel };
  }
}
