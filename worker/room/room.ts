import type { ServerRoom } from '../../shared/api/server.ts';
import { assemble } from './assembly.ts';
import { Clock } from './clock.ts';
import { closeRetryable } from './connections/closing.ts';
import { closeSilent, closeSlowReaders, socketClosed, socketOpened } from './connections/lifetime.ts';
import { Outbox } from './connections/outbox.ts';
import { isPoseAlone, receive } from './connections/receiving.ts';
import type { Admission, RoomCore, RoomOptions, RoomOutput, SocketId } from './host.ts';
import { startOnce } from './opening.ts';
import { freeExpiredSeats, nextSeatExpiryMs, seatsHeld } from './players/presence.ts';
import type { Room } from './state.ts';
import { needsTicks, tick } from './tick.ts';

const SILENCE_CHECK_MS = 500;
/** Nearer to its rest than this, a room has to look at whether a pose should keep it awake. */
const SURELY_AWAKE_MS = 800;
const NO_WORK: Omit<RoomOutput, 'nextTickMs' | 'nextWakeMs'> = {
  saves: new Map(),
  attachments: new Map(),
  sends: [],
  closes: [],
  logs: [],
};

/** Throws a `StorageError` if the stored rows cannot be read. */
export function createRoom(options: RoomOptions): RoomCore {
  return new Core(options);
}

/** Orders what the room's parts do for each of a host's calls. */
class Core implements RoomCore {
  readonly #room: Room;
  readonly #clock: Clock;
  readonly #outbox: Outbox;
  readonly #keptAliveMs: (socket: SocketId) => number;
  #silenceCheckedMs = -Infinity;
  #restedRevision = -1;
  /** The last call left nothing that the host must do before the next tick. */
  #canWait = false;
  #wakeMs: number | null = null;

  constructor(options: RoomOptions) {
    const { lastKeepAliveMs } = options;
    this.#room = assemble(options);
    this.#clock = new Clock(this.#room, options.nowMs);
    this.#outbox = new Outbox(this.#room);
    this.#keptAliveMs = (socket) => this.#clock.toRoom(lastKeepAliveMs(socket) ?? -Infinity);
  }

  get headCount(): number {
    return seatsHeld(this.#room);
  }

  get counters(): Readonly<Record<string, number>> {
    return this.#room.journal.counters;
  }

  connect(socket: SocketId, admission: Admission, nowMs: number): void {
    socketOpened(this.#enter(nowMs), socket, admission);
    this.#outbox.touch(socket);
  }

  receive(socket: SocketId, message: Uint8Array | string, nowMs: number): void {
    const room = this.#enter(nowMs, socket);
    const outbox = this.#outbox;
    const connection = room.connections.get(socket);
    if (!connection || connection.closing) return;
    // A departure must be told before the same player's return, which may be this message.
    if (room.changes.removals.length > 0) outbox.writeFrames(false);
    outbox.touch(socket);
    const excess = connection.player && room.allowances.heardFrom(connection.player, connection.admission?.address);
    if (excess) return closeRetryable(room, connection, excess.reason, excess.message);
    receive(room, connection, message);
    // Nearly every message is a pose, which leaves nothing to do that the coming tick will not.
    const ticksOn = this.#clock.ticking && room.awakeUntilMs - room.nowMs > SURELY_AWAKE_MS;
    this.#canWait = ticksOn && isPoseAlone(message) && room.changes.isEmpty && !outbox.hasFrames && !connection.closing;
  }

  disconnect(socket: SocketId, nowMs: number): void {
    socketClosed(this.#enter(nowMs, socket), socket);
  }

  advance(nowMs: number): void {
    const room = this.#enter(nowMs);
    for (let timeMs = this.#clock.takeTick(); timeMs !== null; timeMs = this.#clock.takeTick()) {
      tick(room, timeMs);
      this.#outbox.writeFrames(true);
    }
  }

  start(nowMs: number): void {
    const room = this.#enter(nowMs);
    startOnce(room);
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
    const clock = this.#clock;
    if (this.#canWait) {
      this.#canWait = false;
      return { ...NO_WORK, nextTickMs: clock.nextTickMs, nextWakeMs: this.#wakeMs };
    }
    closeSlowReaders(room);
    this.#finishChanges();
    const changed = room.changes.roomData || room.changes.revision !== this.#restedRevision;
    this.#outbox.writeFrames(false);

    const wasTicking = clock.ticking;
    clock.ticking = needsTicks(room);
    if (!clock.ticking && (wasTicking || changed)) this.#rest(wasTicking);
    if (room.nowMs >= (room.saver.checkpointDueMs ?? Infinity)) room.saver.checkpoint();
    if (room.saver.started) room.busyWatch.update(clock.ticking);
    this.#wakeMs = this.#nextWakeMs();
    return {
      ...this.#outbox.take(wasTicking, clock.ticking),
      saves: room.saver.collect(),
      logs: room.journal.drain(room.nowMs),
      nextTickMs: clock.nextTickMs,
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
    room.allowances.payer = undefined;
    this.#clock.set(hostMs);
    if (room.nowMs - this.#silenceCheckedMs >= SILENCE_CHECK_MS) {
      this.#silenceCheckedMs = room.nowMs;
      closeSilent(room, alive, this.#keptAliveMs);
    }
    freeExpiredSeats(room);
    room.rules.flush();
    if (room.saver.started) room.timers.fireDue();
    return room;
  }

  /** Lets the rules hear of everything. With no tick to come, locks and pools are brought up to date too. */
  #finishChanges(): void {
    const room = this.#room;
    room.rules.flush();
    const stale = room.locks.stale || this.#clock.ticking || room.changes.revision !== this.#restedRevision;
    if (!needsTicks(room) && stale) room.locks.update(true);
    room.rules.flush();
  }

  /** Leaves nothing in memory alone, since the room may now be evicted. */
  #rest(wasTicking: boolean): void {
    const { saver, simulation, changes } = this.#room;
    if (wasTicking) saver.checkpoint();
    simulation.free();
    saver.saveTransients();
    this.#restedRevision = changes.revision;
  }

  #nextWakeMs(): number | null {
    const { timers, saver } = this.#room;
    // A ticking room writes its own checkpoints, and an alarm for each would double their cost.
    const checkpointMs = this.#clock.ticking ? Infinity : (saver.checkpointDueMs ?? Infinity);
    const next = Math.min(timers.nextDueMs, checkpointMs, nextSeatExpiryMs(this.#room));
    return next === Infinity || !saver.started ? null : Math.ceil(this.#clock.toHost(next));
  }
}
