import type { World } from '../../shared/api/definition.ts';
import type { Rules } from '../../shared/api/rules.ts';
import type { ServerRoom } from '../../shared/api/server.ts';
import type { Tasks } from '../../shared/api/tasks.ts';
import { closeText } from '../../shared/wire/close-text.ts';
import { FINAL_CLOSE_CODE } from '../../shared/wire/closing.ts';
import { copyJson, type Json } from '../../shared/world/json.ts';
/** @internal */
import type { Rapier } from '../physics/rapier.ts';
import type { Admission, LogEntry, RoomCore } from '../room/host/contract.ts';
import type { Outcome } from '../room/host/driver.ts';
import type { Post } from '../room/host/post.ts';
import type { Bucket } from '../room/host/recordings.ts';
import type { RelayId } from '../room/host/relay-protocol.ts';
import type { RoomStatus } from '../room/host/status.ts';
import { StorageError } from '../room/host/storage-format.ts';
import { TaskRunner } from '../room/host/task-runner.ts';
import type { HandlerClock } from '../room/host/tick-timer.ts';
import { advance, RoomDriver } from '../room/room-driver.ts';
import { IndexedRows } from './rows.ts';
import { LocalSockets, type SocketEnd } from './sockets.ts';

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
  readonly closesWithHost?: boolean;
  /** @internal Left out of the declarations, so that a game's compiler never reads Rapier's. */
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
  /** Only a host that has other rooms has one. */
  readonly post?: Post | undefined;
  /** For recordings. */
  readonly bucket?: Bucket;
  /** Only a host that has relays is asked to. */
  wakeRelay?(relay: RelayId): void;
  /** Runs a handler, now or later. */
  dispatch(handler: () => void): void;
}

/** Does for a room what a Durable Object does, in this process. */
export class Host {
  readonly totals = { calls: 0, rowsWritten: 0 };
  /** Stored apart from the rows. */
  recordingState: string | undefined;
  readonly #around: Surroundings;
  readonly #sockets = new LocalSockets();
  readonly #driver: RoomDriver;
  #alarm: { atMs: number; cancel: () => void } | null = null;
  #nextSocket = 0;
  #opened = false;

  constructor(around: Surroundings) {
    const { clock, log, dispatch, roomName: name, rapier, random, closesWithHost } = around;
    const rows = new IndexedRows(around.rows);
    let roster: string | undefined;
    this.#around = around;
    this.#driver = new RoomDriver({
      options: () => ({ world: around.world, rules: around.rules, name, rapier, random, closesWithHost }),
      tasks: new TaskRunner(around.tasks, around.env),
      post: around.post,
      clock,
      sockets: this.#sockets,
      rows,
      roster: {
        read: () => roster,
        carryOut: (output) => {
          this.totals.rowsWritten += output.saves.size + (output.roster === undefined ? 0 : 1);
          if (output.roster !== undefined) roster = output.roster ?? undefined;
          for (const relay of output.wakes) around.wakeRelay?.(relay);
        },
      },
      recordings: around.bucket && {
        bucket: around.bucket,
        read: () => this.recordingState,
        write: (state) => {
          this.totals.rowsWritten++;
          this.recordingState = state ?? undefined;
        },
      },
      alarm: { set: (atMs) => this.#setAlarm(atMs) },
      log,
      dispatch,
      called: () => this.totals.calls++,
      failed(error): void {
        // Clients are told of unreadable rows. Anything else may be a test's own assertion, which must not be lost.
        if (!(error instanceof StorageError)) throw error;
      },
      beforeLateChange: () => {
        this.#opened = true;
      },
    });
  }

  get asleep(): boolean {
    this.flush();
    return this.#driver.timer.asleep;
  }

  get isUploading(): boolean {
    this.flush();
    return !!this.#driver.core?.isUploading;
  }

  discardRecording(id: string): void {
    this.#driver.run((core, nowMs) => core.discardRecording(id, nowMs));
  }

  /** Null while the room is not in memory. */
  status(): RoomStatus | null {
    return this.#driver.core?.status(this.#around.clock.now()) ?? null;
  }

  timeLinks(): void {
    this.#around.dispatch(() => this.#driver.run((core, nowMs) => core.timeLinks(nowMs)));
  }

  start(): void {
    this.#driver.wake().start(this.#around.clock.now());
    this.#driver.flush();
  }

  /** The caller may change the room through this, so `flush` must follow. Until then nothing is sent, as in one rule. */
  open(): ServerRoom {
    const core = this.#driver.wake();
    const room = core.open(this.#around.clock.now());
    if (this.#opened) core.finishChanges();
    this.#opened = true;
    return room;
  }

  /** Runs a handler in `rules.calls`. */
  call(type: string, value: unknown = null): Promise<Json> {
    return new Promise((resolve, reject) => {
      const payload = copyJson(value, 'call payload');
      this.#around.dispatch(() => {
        const ran = this.#driver.run((core, nowMs) => core.call(type, payload, nowMs));
        const outcome = 'value' in ran ? ran.value : ran;
        if ('problem' in outcome) reject(new Error(outcome.problem));
        else resolve(outcome.value);
      });
    });
  }

  /** Takes another room's message. `reply` is called once its saves are made. */
  answer(message: string, reply: (outcome: Outcome<string>) => void): void {
    this.#around.dispatch(() => reply(this.#driver.answer(message)));
  }

  /** Carries out what was done through `open`, or through a view that was kept from it. */
  flush(): void {
    if (this.#opened) this.#driver.flush();
  }

  /** Keeps a resting room's clock right for views that were kept from `open`. */
  touch(): void {
    if (this.#opened && this.#driver.timer.asleep) this.#driver.core?.open(this.#around.clock.now());
  }

  connect(end: SocketEnd, admission: Admission): string {
    const socket = String(this.#nextSocket++);
    this.#around.dispatch(() => {
      const outcome = this.#driver.run((core, nowMs) => {
        this.#sockets.accept(socket, end);
        core.connect(socket, admission, nowMs);
      });
      if ('problem' in outcome) end.close(FINAL_CLOSE_CODE, closeText('StorageUnreadable', outcome.problem));
    });
    return socket;
  }

  receive(socket: string, data: Uint8Array | string): void {
    if (this.#sockets.answerKeepAlive(socket, data, this.#around.timeOfDay())) return;
    this.#whileOpen(socket, (core, nowMs) => core.receive(socket, data, nowMs));
  }

  disconnect(socket: string): void {
    this.#whileOpen(socket, (core, nowMs) => {
      this.#sockets.open.delete(socket);
      core.disconnect(socket, nowMs);
    });
  }

  /** Forgets the room, but not its rows, sockets or alarm. */
  evict(): void {
    this.flush();
    this.#opened = false;
    this.#driver.evict();
  }

  closeSockets(code: number, reason: string): void {
    this.#sockets.closeAll(code, reason);
  }

  /** Saves the last poses and ends for good. Resolves once the bucket has the last of any recording. */
  stop(reason: string): Promise<void> {
    const sockets = [...this.#sockets.open.keys()];
    this.flush();
    this.closeSockets(FINAL_CLOSE_CODE, reason);
    // Their seats run out from now, and not from whenever the room is next opened.
    for (const socket of sockets) this.#driver.core?.disconnect(socket, this.#around.clock.now());
    this.#driver.core?.checkpoint();
    this.#driver.flush();
    const closing = this.#driver.closeRecordings();
    this.#opened = false;
    this.evict();
    this.#setAlarm(null);
    return closing;
  }

  /** A timer runs on a steady clock, but an alarm is set for a time of day. */
  clockJumped(): void {
    const atMs = this.#alarm?.atMs ?? null;
    this.#setAlarm(null);
    this.#setAlarm(atMs);
  }

  #whileOpen(socket: string, step: (core: RoomCore, nowMs: number) => void): void {
    this.#around.dispatch(() => this.#sockets.open.has(socket) && this.#driver.run(step));
  }

  #setAlarm(atMs: number | null): void {
    if (this.#alarm?.atMs === atMs) return;
    this.#alarm?.cancel();
    this.#alarm = null;
    if (atMs === null) return;
    const cancel = this.#around.setAlarm(Math.max(0, atMs - this.#around.timeOfDay()), () =>
      this.#around.dispatch(() => {
        if (this.#alarm?.cancel !== cancel) return;
        this.#alarm = null;
        this.#driver.run(advance);
      }),
    );
    this.#alarm = { atMs, cancel };
  }
}
