import type { ServerRoom } from '../../shared/api/server.ts';
import { jsonBytes } from '../../shared/world/json.ts';
import { DEAD_CONNECTION_MS, TICK_MS } from '../../shared/world/limits.ts';
import { assemble, prepare } from './assembly.ts';
import { OUT_OF_DATE, writeAttachment } from './connections/attachments.ts';
import { interrupt, refuse, release } from './connections/closing.ts';
import { newConnection } from './connections/connection.ts';
import { allowForStall, isPoseAlone, receive } from './connections/receiving.ts';
import type { Admission, RoomCore, RoomOptions, RoomOutput, SocketId } from './host.ts';
import { dropPlayer, removePlayer, seatsTaken } from './players.ts';
import { postponeDeadlines } from './poses/deadlines.ts';
import { sendFrames } from './replication/frames.ts';
import type { Room } from './state.ts';
import { needsTicks, tick } from './tick.ts';

/** A room that is later than this skips the time instead of simulating it. */
const MAX_CATCH_UP_MS = 3 * TICK_MS;
const SWEEP_MS = 500;
/** Nearer to its rest than this, a room has to look at whether a pose should keep it awake. */
const SURELY_AWAKE_MS = 800;
const NO_WORK: Omit<RoomOutput, 'nextTickMs' | 'nextWakeMs'> = {
  saves: new Map(),
  attachments: new Map(),
  sends: [],
  closes: [],
  logs: [],
};
const MAX_UNGREETED = 64;
const MAX_TICKET_DATA_BYTES = 8192;

/** Throws a `StorageError` if the stored rows cannot be read. */
export function createRoom(options: RoomOptions): RoomCore {
  return new Core(options);
}

/** Turns a host's calls into the room's time, and the room's changes into work for the host. */
class Core implements RoomCore {
  readonly #room: Room;
  readonly #lastKeepAliveMs: RoomOptions['lastKeepAliveMs'];
  /** The room's clock less the host's. It grows when the host's jumps back. */
  #skewMs = 0;
  #nextTickMs: number | null = null;
  #sweptMs = -Infinity;
  #restedRevision = -1;
  /** The last call left nothing that the host must do before the next tick. */
  #canWait = false;
  #wakeMs: number | null = null;
  #sends: RoomOutput['sends'][number][] = [];
  /** Sockets whose attachments are behind. */
  readonly #touched = new Set<SocketId>();

  constructor(options: RoomOptions) {
    this.#room = assemble(options);
    this.#lastKeepAliveMs = options.lastKeepAliveMs;
    this.#skewMs = this.#room.nowMs - options.nowMs;
  }

  get headCount(): number {
    return seatsTaken(this.#room);
  }

  get counters(): Readonly<Record<string, number>> {
    return this.#room.journal.counters;
  }

  connect(socket: SocketId, admission: Admission, nowMs: number): void {
    const room = this.#enter(nowMs);
    const connection = newConnection(socket, admission, room.nowMs);
    room.connections.set(socket, connection);
    this.#touched.add(socket);
    if (jsonBytes(admission) > MAX_TICKET_DATA_BYTES) {
      refuse(room, connection, 'Unauthorized', `a ticket may carry at most ${MAX_TICKET_DATA_BYTES} bytes`);
    }
    const ungreeted = [...room.connections.values()].filter(({ player, closing }) => !player && !closing);
    for (const oldest of ungreeted.slice(0, -MAX_UNGREETED))
      interrupt(room, oldest, 'Busy', 'too many sockets have sent no hello');
  }

  receive(socket: SocketId, message: Uint8Array | string, nowMs: number): void {
    const room = this.#enter(nowMs, socket);
    const connection = room.connections.get(socket);
    if (!connection || connection.closing) return;
    // A departure must be told before the same player's return, which may be this message.
    if (room.changes.removals.length > 0) this.#send(false);
    this.#touched.add(socket);
    receive(room, connection, message, () => prepare(room));
    // Nearly every message is a pose, which leaves nothing to do that the coming tick will not.
    const ticksOn = this.#nextTickMs !== null && room.awakeUntilMs - room.nowMs > SURELY_AWAKE_MS;
    this.#canWait =
      ticksOn && isPoseAlone(message) && room.changes.isEmpty && this.#sends.length === 0 && !connection.closing;
  }

  disconnect(socket: SocketId, nowMs: number): void {
    const room = this.#enter(nowMs, socket);
    const connection = room.connections.get(socket);
    if (!connection) return;
    const { player } = connection;
    release(connection);
    room.connections.delete(socket);
    if (player) dropPlayer(room, player, room.nowMs);
  }

  advance(nowMs: number): void {
    const room = this.#enter(nowMs);
    // Timers may fire a fraction early.
    while (this.#nextTickMs !== null && this.#nextTickMs <= room.nowMs + 1) {
      tick(room, this.#nextTickMs);
      this.#nextTickMs += TICK_MS;
      this.#send(true);
    }
  }

  start(nowMs: number): void {
    const room = this.#enter(nowMs);
    prepare(room);
    room.saver.started = true;
  }

  open(nowMs: number): ServerRoom {
    return this.#enter(nowMs).rules.views.room;
  }

  checkpoint(): void {
    this.#room.saver.checkpoint();
  }

  drain(): RoomOutput {
    const room = this.#room;
    const canWait = this.#canWait;
    this.#canWait = false;
    if (canWait)
      return { ...NO_WORK, nextTickMs: (this.#nextTickMs as number) - this.#skewMs, nextWakeMs: this.#wakeMs };
    for (const connection of room.connections.values()) {
      if (connection.backlog.hasOverflowed(room.nowMs))
        interrupt(room, connection, 'TooSlow', 'the client is too far behind in its reading');
    }
    room.rules.flush();
    // A ticking room looks at its locks anyway.
    const settling =
      !needsTicks(room) &&
      (room.locks.stale || this.#nextTickMs !== null || room.changes.revision !== this.#restedRevision);
    if (settling) room.locks.update(true);
    room.rules.flush();
    const changed = room.changes.roomData || room.changes.revision !== this.#restedRevision;
    this.#send(false);

    const wasTicking = this.#nextTickMs !== null;
    const ticking = needsTicks(room);
    this.#nextTickMs = ticking ? (this.#nextTickMs ?? room.tickMs + TICK_MS) : null;
    if (wasTicking !== ticking) for (const socket of room.connections.keys()) this.#touched.add(socket);
    if ((wasTicking && !ticking) || room.nowMs >= (room.saver.checkpointDueMs ?? Infinity)) room.saver.checkpoint();
    if (!ticking && (wasTicking || changed)) this.#rest();

    const closes = [...room.connections.values()].flatMap(({ socket, closing }) =>
      closing ? [{ socket, ...closing }] : [],
    );
    for (const { socket } of closes) {
      room.connections.delete(socket);
      this.#touched.add(socket);
    }
    const attachments = new Map<SocketId, string>();
    for (const socket of ticking && wasTicking ? closes.map((close) => close.socket) : this.#touched) {
      attachments.set(socket, ticking ? OUT_OF_DATE : writeAttachment(room, socket));
    }
    this.#touched.clear();
    const sends = this.#sends;
    this.#sends = [];
    this.#wakeMs = this.#nextWakeMs(ticking);
    return {
      saves: room.saver.collect(),
      attachments,
      sends,
      closes,
      logs: room.journal.drain(room.nowMs),
      nextTickMs: this.#nextTickMs === null ? null : this.#nextTickMs - this.#skewMs,
      nextWakeMs: this.#wakeMs,
    };
  }

  dispose(): void {
    this.#room.simulation.free();
  }

  /** Brings the clock up to date and does what has come due, other than ticks. `alive` has just been heard from. */
  #enter(hostMs: number, alive?: SocketId): Room {
    const room = this.#room;
    this.#canWait = false;
    this.#skewMs = Math.max(this.#skewMs, room.nowMs - hostMs);
    room.nowMs = hostMs + this.#skewMs;
    const lostMs = this.#nextTickMs === null ? 0 : room.nowMs - this.#nextTickMs - MAX_CATCH_UP_MS;
    if (this.#nextTickMs === null) {
      room.tickMs = room.nowMs;
    } else if (lostMs > 0) {
      this.#nextTickMs += lostMs;
      room.tickMs += lostMs;
      for (const player of room.players.values()) postponeDeadlines(player, lostMs);
      for (const connection of room.connections.values()) allowForStall(room, connection, lostMs);
    }
    if (room.nowMs - this.#sweptMs >= SWEEP_MS) this.#sweep(alive);
    for (const player of room.players.values()) {
      if (player.awayUntilMs !== null && player.awayUntilMs <= room.nowMs) removePlayer(room, player, false);
    }
    room.rules.flush();
    if (room.saver.started) room.timers.fireDue();
    return room;
  }

  #sweep(alive: SocketId | undefined): void {
    const room = this.#room;
    this.#sweptMs = room.nowMs;
    for (const connection of room.connections.values()) {
      if (
        connection.socket === alive ||
        connection.player?.local ||
        room.nowMs - connection.heardMs < DEAD_CONNECTION_MS
      )
        continue;
      const keptAliveMs = connection.player
        ? (this.#lastKeepAliveMs(connection.socket) ?? -Infinity) + this.#skewMs
        : -Infinity;
      const deadMs = Math.max(connection.heardMs, keptAliveMs) + DEAD_CONNECTION_MS;
      if (deadMs <= room.nowMs) interrupt(room, connection, 'Silent', 'nothing has been heard from the client', deadMs);
    }
  }

  #send(isTick: boolean): void {
    const { journal } = this.#room;
    sendFrames(this.#room, isTick, ({ socket }, bytes) => {
      this.#sends.push({ socket, bytes });
      this.#touched.add(socket);
      journal.count('messagesOut');
      journal.count('bytesOut', bytes.length);
    });
  }

  #rest(): void {
    this.#room.simulation.free();
    this.#room.saver.saveTransients();
    this.#restedRevision = this.#room.changes.revision;
  }

  #nextWakeMs(ticking: boolean): number | null {
    const room = this.#room;
    // A ticking room writes its own checkpoints, and an alarm for each would double their cost.
    let next = Math.min(room.timers.nextDueMs, ticking ? Infinity : (room.saver.checkpointDueMs ?? Infinity));
    for (const { awayUntilMs } of room.players.values()) next = Math.min(next, awayUntilMs ?? Infinity);
    return next === Infinity || !room.saver.started ? null : Math.ceil(next - this.#skewMs);
  }
}
