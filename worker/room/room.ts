import type { ServerRoom } from '../../shared/api/server.ts';
import { describe, type Json } from '../../shared/world/json.ts';
import type { AssembledRoom } from './assembly.ts';
import { assemble } from './assembly.ts';
import type { BusyWatch } from './busy-watch.ts';
import { Clock } from './clock.ts';
import { closeRetryable } from './connections/closing.ts';
import { closeSilent, closeSlowReaders, socketClosed, socketOpened } from './connections/lifetime.ts';
import { Outbox } from './connections/outbox.ts';
import { isPoseAlone, receive } from './connections/receiving.ts';
import type {
  Admission,
  HandlerOutcome,
  RoomCore,
  RoomOptions,
  RoomOutput,
  SocketId,
  TaskOutcome,
  TaskRun,
} from './host/contract.ts';
import type { Errand, ErrandOutcome } from './host/post.ts';
import type { Upload } from './host/recordings.ts';
import type { RelayId } from './host/relay-protocol.ts';
import type { RoomStatus } from './host/status.ts';
import { ADDRESSES } from './host/storage-format.ts';
import { START_FAILED, startOnce } from './loading/opening.ts';
import { freeExpiredSeats, nextSeatExpiryMs, seatsHeld } from './players/presence.ts';
import type { Feed } from './relays/feed.ts';
import { statusOf, timeLinks } from './status.ts';
import { needsTicks, settleWithoutTick, tick } from './tick.ts';

const SILENCE_CHECK_MS = 500;
/** Nearer to its rest than this, a room has to look at whether a pose should keep it awake. */
const SURELY_AWAKE_MS = 800;
const NO_WORK: RoomOutput = {
  nextTickMs: null,
  nextWakeMs: null,
  roster: undefined,
  saves: new Map(),
  attachments: new Map(),
  sends: [],
  closes: [],
  wakes: [],
  logs: [],
  timedOut: [],
  taskRuns: [],
  errands: [],
};

/** Throws a `StorageError` if the stored rows cannot be read. */
export function createRoom(options: RoomOptions): RoomCore {
  return new HostedRoom(options);
}

/** Orders what the room's parts do for each of a host's calls. */
class HostedRoom implements RoomCore {
  readonly #room: AssembledRoom;
  readonly #busyWatch: BusyWatch;
  readonly #feed: Feed;
  readonly #wakes: RelayId[] = [];
  readonly #clock: Clock;
  readonly #outbox: Outbox;
  readonly #keptAliveMs: (socket: SocketId) => number;
  #silenceCheckedMs = -Infinity;
  #restedRevision = -1;
  /** The last call left nothing that the host must do before the next tick. */
  #canWait = false;
  #wakeMs: number | null = null;
  /** What a call that can wait gives. It changes once a tick. */
  #waiting = NO_WORK;

  constructor(options: RoomOptions) {
    const { lastKeepAliveMs } = options;
    ({ room: this.#room, busyWatch: this.#busyWatch, feed: this.#feed } = assemble(options));
    this.#clock = new Clock(this.#room, options.nowMs);
    this.#outbox = new Outbox(this.#room);
    this.#keptAliveMs = (socket) => this.#clock.fromHost(lastKeepAliveMs(socket) ?? -Infinity);
  }

  get headCount(): number {
    return seatsHeld(this.#room);
  }

  get spectatorCount(): number {
    return this.#room.spectatorCount;
  }

  get counters(): Readonly<Record<string, number>> {
    return this.#room.journal.counters;
  }

  status(nowMs: number): RoomStatus {
    return statusOf(this.#room, Math.max(this.#room.nowMs, this.#clock.fromHost(nowMs)), this.#keptAliveMs);
  }

  timeLinks(nowMs: number): void {
    timeLinks(this.#enter(nowMs), this.#clock.ticking);
  }

  connect(socket: SocketId, admission: Admission, nowMs: number): void {
    const room = this.#enter(nowMs);
    if (admission.relay) return this.#feed.connect(socket, admission.relay);
    socketOpened(room, socket, admission);
    this.#outbox.touch(socket);
  }

  receive(socket: SocketId, message: Uint8Array | string, nowMs: number): void {
    const room = this.#enter(nowMs, socket);
    if (this.#feed.has(socket)) return this.#feed.receive(socket, message as string);
    const outbox = this.#outbox;
    const connection = room.connections.get(socket);
    if (!connection || connection.closing) return;
    // A departure must be told before the same player's return, which may be this message.
    if (room.changes.removals.size > 0) outbox.writeFrames(false);
    outbox.touch(socket);
    const excess = connection.player && room.allowances.heardFrom(connection.player, connection.admission?.address);
    if (excess) return closeRetryable(room, connection, excess.reason, excess.message);
    // Poses are small, and their number has its own limit.
    if (connection.player && !isPoseAlone(message)) outbox.blame(connection.player, message.length);
    receive(room, connection, message);
    // Nearly every message is a pose, which leaves nothing to do that the coming tick will not.
    const ticksOn = this.#clock.ticking && room.awakeUntilMs - room.nowMs > SURELY_AWAKE_MS;
    this.#canWait = ticksOn && isPoseAlone(message) && room.changes.isEmpty && !outbox.hasFrames && !connection.closing;
  }

  disconnect(socket: SocketId, nowMs: number): void {
    const room = this.#enter(nowMs, socket);
    if (this.#feed.has(socket)) this.#feed.disconnect(socket);
    else socketClosed(room, socket);
  }

  advance(nowMs: number): void {
    const room = this.#enter(nowMs);
    for (let timeMs = this.#clock.takeTick(); timeMs !== null; timeMs = this.#clock.takeTick()) {
      tick(room, timeMs);
      this.#outbox.writeFrames(true);
      this.#feed.ticked();
    }
  }

  start(nowMs: number): void {
    const room = this.#enter(nowMs);
    if (startOnce(room)) room.saver.started = true;
  }

  open(nowMs: number): ServerRoom {
    return this.#enter(nowMs).views.room;
  }

  call(type: string, payload: Json, nowMs: number): HandlerOutcome {
    const room = this.#room;
    if (!room.rules.handles('calls', type)) return { problem: `rules.calls has no handler called ${describe(type)}` };
    this.start(nowMs);
    if (!room.saver.started) return { problem: START_FAILED };
    if (room.rules.has('onTick')) room.stayAwake();
    return room.rules.respond('calls', type, { payload });
  }

  finishTask(run: TaskRun, outcome: TaskOutcome, nowMs: number): void {
    this.#enter(nowMs).tasks.finish(run, outcome);
  }

  answer(message: string, seal: string, nowMs: number): string {
    const room = this.#enter(nowMs);
    // A departure must be told before the same player's return.
    if (room.changes.removals.size > 0) this.#outbox.writeFrames(false);
    return room.parts.transfers.answer(message, seal);
  }

  finishErrand(errand: Errand, outcome: ErrandOutcome, nowMs: number): void {
    const { transfers } = this.#enter(nowMs).parts;
    transfers.expire();
    transfers.finish(errand, outcome);
  }

  finishUpload(upload: Upload, error: string | null, nowMs: number): void {
    this.#enter(nowMs).parts.recorder.finishUpload(upload, error);
  }

  get isUploading(): boolean {
    return !this.#room.parts.recorder.uploads.isIdle;
  }

  discardRecording(id: string, nowMs: number): void {
    this.#enter(nowMs).parts.recorder.discard(id);
  }

  closeRecordings(nowMs: number): Upload[] {
    this.#clock.set(nowMs);
    return this.#room.parts.recorder.close();
  }

  checkpoint(): void {
    this.#room.saver.checkpoint();
  }

  settle(): void {
    if (this.#canWait) return;
    const room = this.#room;
    const clock = this.#clock;
    room.phase = 'called';
    closeSlowReaders(room);
    this.finishChanges();
    const changed = room.changes.revision !== this.#restedRevision;
    this.#outbox.writeFrames(false);

    const wasTicking = clock.ticking;
    clock.ticking = needsTicks(room) || (room.saver.started && !room.moves.isEmpty);
    this.#wakes.push(...this.#feed.settle(clock.ticking));
    room.parts.recorder.settle(clock.ticking);
    if (!clock.ticking && (wasTicking || changed)) this.#rest(wasTicking);
    if (room.nowMs >= (room.saver.checkpointDueMs ?? Infinity)) room.saver.checkpoint();
    if (room.saver.started) this.#busyWatch.update(clock.ticking);
    const { players, addresses } = room.allowances.takeUnsaved();
    for (const player of players) room.savePlayer(player);
    if (addresses) room.saver.row(ADDRESSES, () => addresses);
    if (room.saver.started) {
      room.tasks.runDue();
      room.parts.transfers.sendDue();
    }
    this.#wakeMs = this.#nextWakeMs();
  }

  drain(): RoomOutput {
    const { saver, journal, tasks, nowMs } = this.#room;
    this.#room.phase = 'idle';
    const { nextTickMs } = this.#clock;
    const nextWakeMs = this.#wakeMs;
    if (!this.#canWait) {
      const { attachments, sends, closes } = this.#outbox.take(this.#clock.ticking);
      const relayed = this.#feed.take();
      const recorded = this.#room.parts.recorder.take();
      const saves = saver.collect();
      const logs = journal.drain(nowMs);
      const { timedOut, taskRuns } = tasks.take();
      return {
        nextTickMs,
        nextWakeMs,
        roster: relayed.roster,
        recordings: recorded?.recordings,
        upload: recorded?.upload,
        saves,
        attachments,
        // The players first, so that an audience never delays them.
        sends: [...sends, ...relayed.sends],
        closes: [...closes, ...relayed.closes],
        wakes: this.#wakes.splice(0),
        logs,
        timedOut,
        taskRuns,
        errands: this.#room.parts.transfers.exchanges.take().filter(() => this.#room.hasPost),
      };
    }
    this.#canWait = false;
    if (this.#waiting.nextTickMs !== nextTickMs || this.#waiting.nextWakeMs !== nextWakeMs)
      this.#waiting = { ...NO_WORK, nextTickMs, nextWakeMs };
    return this.#waiting;
  }

  dispose(): void {
    this.#room.phase = 'disposed';
    this.#room.simulation.free();
  }

  /** Brings the clock up to date and does what has come due, other than ticks. `alive` has just been heard from. */
  #enter(hostMs: number, alive?: SocketId): AssembledRoom {
    const room = this.#room;
    this.#canWait = false;
    room.phase = 'called';
    room.allowances.payer = undefined;
    const { tickMs } = room;
    this.#clock.set(hostMs);
    if (room.tickMs !== tickMs) for (const mechanic of room.mechanicsWith('onTime')) mechanic.onTime?.();
    if (room.nowMs - this.#silenceCheckedMs >= SILENCE_CHECK_MS) {
      this.#silenceCheckedMs = room.nowMs;
      closeSilent(room, alive, this.#keptAliveMs);
    }
    freeExpiredSeats(room);
    // A ticking room looks as it settles, and not for every pose.
    if (!this.#clock.ticking) room.parts.recorder.enforceLimits();
    room.rules.flush();
    if (room.saver.started) room.timers.fireDue();
    room.tasks.expire();
    return room;
  }

  finishChanges(): void {
    const room = this.#room;
    room.motion.settle();
    room.rules.flush();
    room.parts.transfers.expire();
    room.parts.recorder.enforceLimits();
    room.rules.flush();
    const changed = this.#clock.ticking || room.changes.revision !== this.#restedRevision;
    if (!needsTicks(room)) settleWithoutTick(room, changed);
    room.rules.flush();
  }

  /** Saves in-memory state before hibernation. */
  #rest(wasTicking: boolean): void {
    const { saver, simulation, changes } = this.#room;
    if (wasTicking) saver.checkpoint();
    simulation.free();
    saver.saveTransients();
    this.#restedRevision = changes.revision;
  }

  #nextWakeMs(): number | null {
    const { timers, tasks, saver, parts } = this.#room;
    // A ticking room writes its own checkpoints, and an alarm for each would double their cost.
    const checkpointMs = this.#clock.ticking ? Infinity : (saver.checkpointDueMs ?? Infinity);
    let ownMs = Math.min(
      timers.nextDueMs,
      tasks.nextDueMs,
      parts.transfers.nextDueMs,
      checkpointMs,
      nextSeatExpiryMs(this.#room),
    );
    if (!this.#clock.ticking)
      for (const mechanic of this.#room.mechanicsWith('wakeMs')) ownMs = Math.min(ownMs, mechanic.wakeMs?.() ?? ownMs);
    const next = Math.min(saver.started ? ownMs : Infinity, this.#clock.ticking ? Infinity : this.#feed.nextWakeMs);
    return next === Infinity ? null : Math.ceil(this.#clock.toHost(next));
  }
}
