import type { World } from '../../shared/api/definition.ts';
import type { BitReader } from '../../shared/wire/bits.ts';
import { closeText } from '../../shared/wire/close-text.ts';
import { FINAL_CLOSE_CODE, RETRY_CLOSE_CODE } from '../../shared/wire/closing.ts';
import { readFromSpectator } from '../../shared/wire/upstream.ts';
import type { CompiledWorld } from '../../shared/world/compiled.ts';
import { completeForRoom } from '../../shared/world/define.ts';
import { buildOf, readHello } from '../room/connections/greeting.ts';
import type { RoomOptions, RoomOutput, SocketId } from '../room/host/contract.ts';
import { ASLEEP, RELAY_SPECTATORS, type RelayId, unpackItems } from '../room/host/relay-protocol.ts';
import { type Ending, SILENT, TOO_SLOW } from '../room/state/peer.ts';
import { SteadyClock } from '../room/state/steady-clock.ts';
import { FanOut } from './fan-out.ts';
import { type SavedSpectator, Spectator } from './spectator.ts';
import { type LinkAction, Uplink } from './uplink.ts';

/** What a relay is rebuilt from. It has no storage. */
export interface RelayOptions extends Pick<RoomOptions, 'sockets' | 'lastKeepAliveMs' | 'nowMs'> {
  readonly world: World;
  readonly id: RelayId;
}

/** What the host must do, in the order of these fields. */
export interface RelayOutput extends Pick<RoomOutput, 'attachments' | 'sends' | 'closes'> {
  readonly link: readonly LinkAction[];
  /** When to call `drain` from a timer. Null lets the relay hibernate. */
  readonly nextTimerMs: number | null;
}

/** Serves a room's spectators. It reads no clock and does no I/O: after any call, the host carries out `drain`. */
export class RelayCore {
  readonly #options: RelayOptions;
  readonly #world: CompiledWorld;
  readonly #build: string;
  readonly #spectators = new Map<SocketId, Spectator>();
  readonly #clock: SteadyClock;
  readonly #fanOut: FanOut;
  readonly #uplink = new Uplink();
  readonly #closes: RoomOutput['closes'][number][] = [];
  /** Those whose attachments are behind. */
  readonly #touched = new Set<Spectator>();
  #savedAsleep = true;
  /** The first relay in this region with space, as the room last said. */
  #vacancy = 0;

  constructor(options: RelayOptions) {
    this.#options = options;
    this.#world = completeForRoom(options.world);
    this.#build = buildOf(this.#world);
    this.#fanOut = new FanOut(this.#world, this.#spectators);
    let nowMs = options.nowMs;
    for (const [socket, text] of options.sockets) {
      const saved = text ? (JSON.parse(text) as SavedSpectator) : null;
      const spectator = new Spectator(socket, options.nowMs);
      this.#spectators.set(socket, spectator);
      if (saved?.build !== this.#build) {
        this.#close(spectator, RETRY_CLOSE_CODE, 'Restarted', 'the relay has restarted');
        continue;
      }
      spectator.restore(saved);
      this.#uplink.reported = saved.reported;
      nowMs = Math.max(nowMs, saved.heardMs);
    }
    this.#clock = new SteadyClock(this.#spectators, nowMs, options.nowMs);
  }

  get spectatorCount(): number {
    let count = 0;
    for (const { greeted } of this.#spectators.values()) if (greeted) count++;
    return count;
  }

  /** Null if there is space. Otherwise the number of the relay to try next. */
  redirect(hostMs: number): number | null {
    this.#closeLost(this.#clock.read(hostMs));
    return this.#spectators.size < RELAY_SPECTATORS ? null : Math.max(this.#options.id.number + 1, this.#vacancy);
  }

  connect(socket: SocketId, hostMs: number): void {
    const spectator = new Spectator(socket, this.#clock.read(hostMs));
    this.#spectators.set(socket, spectator);
    this.#touched.add(spectator);
  }

  receive(socket: SocketId, message: Uint8Array | string, hostMs: number): void {
    const nowMs = this.#clock.read(hostMs);
    const spectator = this.#spectators.get(socket);
    if (!spectator) return;
    if (!spectator.greeted || this.#savedAsleep) this.#touched.add(spectator);
    const read = (reader: BitReader): void => this.#read(spectator, reader, nowMs);
    const ending = spectator.receive(message, nowMs, this.#world.limits.maxMessagesPerSecond, read);
    if (ending) this.#end(spectator, ending);
  }

  disconnect(socket: SocketId): void {
    this.#spectators.delete(socket);
  }

  /** The room has frames for this relay. */
  wake(): void {
    this.#uplink.woken = true;
  }

  receiveFromRoom(message: Uint8Array, hostMs: number): void {
    const nowMs = this.#clock.read(hostMs);
    this.#uplink.heard(this.#spectators.size > 0, nowMs);
    for (const { kind, bytes } of unpackItems(message)) {
      if (kind === 'frame') this.#fanOut.takeFrame(bytes, nowMs);
      else if (kind === 'state') this.#fanOut.takeState(bytes, nowMs);
      else this.#vacancy = bytes[0] as number;
    }
  }

  /** For a close, an error, or a dial that failed. */
  roomClosed(code: number, text: string, hostMs: number): void {
    const nowMs = this.#clock.read(hostMs);
    this.#fanOut.flush(nowMs);
    if (text.startsWith(ASLEEP)) return this.#uplink.slept();
    this.#fanOut.reset();
    const triesAgain = this.#uplink.failed(nowMs);
    if (code === FINAL_CLOSE_CODE) this.#closeAll(code, text);
    // Their clients then say that they are reconnecting, which is truer than a picture that stands still.
    else if (!triesAgain) this.#closeAll(RETRY_CLOSE_CODE, closeText('Unavailable', 'the relay cannot reach the room'));
  }

  /** Does what has come due, and hands over the work that has gathered for the host. */
  drain(hostMs: number): RelayOutput {
    const nowMs = this.#clock.read(hostMs);
    const uplink = this.#uplink;
    const fanOut = this.#fanOut;
    if (uplink.isOverdue(nowMs)) this.roomClosed(RETRY_CLOSE_CODE, 'the room did not answer', hostMs);
    this.#closeLost(nowMs);
    fanOut.catchUp(nowMs);
    const needsState = !fanOut.hasState;
    const waiting = needsState && [...this.#spectators.values()].some(({ isSnapshotDue }) => isSnapshotDue);
    const hello = { ...this.#options.id, build: this.#build, spectators: this.spectatorCount, needsState };
    uplink.update(hello, waiting, nowMs);
    const nextMs = Math.min(uplink.nextTimerMs(nowMs), fanOut.dueMs);
    return {
      attachments: this.#takeAttachments(uplink.phase === 'asleep'),
      sends: fanOut.sends.splice(0),
      closes: this.#closes.splice(0),
      link: uplink.actions.splice(0),
      nextTimerMs: nextMs === Infinity ? null : this.#clock.toHost(nextMs),
    };
  }

  #read(spectator: Spectator, reader: BitReader, nowMs: number): void {
    if (spectator.greeted) {
      const ack = readFromSpectator(reader);
      if (ack) spectator.backlog.acknowledged(ack, nowMs);
      else this.#end(spectator, { reason: 'Left', message: 'the spectator left' });
    } else {
      const hello = readHello(reader, { worldHash: this.#world.hash, spectator: true, knewWorld: () => false });
      if ('reason' in hello) this.#end(spectator, hello);
      else spectator.greeted = true;
    }
  }

  #takeAttachments(asleep: boolean): Map<SocketId, string> {
    const attachments = new Map<SocketId, string>();
    for (const spectator of asleep === this.#savedAsleep ? this.#touched : this.#spectators.values()) {
      if (this.#spectators.has(spectator.socket))
        attachments.set(spectator.socket, spectator.save(this.#build, this.#uplink.reported, asleep));
    }
    this.#touched.clear();
    this.#savedAsleep = asleep;
    return attachments;
  }

  #closeLost(nowMs: number): void {
    const keptAliveMs = (socket: SocketId): number =>
      this.#clock.fromHost(this.#options.lastKeepAliveMs(socket) ?? -Infinity);
    for (const spectator of this.#spectators.values()) {
      if (spectator.backlog.hasOverflowed(nowMs)) this.#close(spectator, RETRY_CLOSE_CODE, ...TOO_SLOW);
      if (spectator.lostMs(nowMs, spectator.greeted, keptAliveMs) !== null)
        this.#close(spectator, RETRY_CLOSE_CODE, ...SILENT);
    }
  }

  #end(spectator: Spectator, { reason, message }: Ending): void {
    this.#close(spectator, FINAL_CLOSE_CODE, reason, message);
  }

  #close({ socket }: Spectator, code: number, reason: string, message: string): void {
    if (this.#spectators.delete(socket)) this.#closes.push({ socket, code, reason: closeText(reason, message) });
  }

  #closeAll(code: number, reason: string): void {
    for (const socket of this.#spectators.keys()) this.#closes.push({ socket, code, reason });
    this.#spectators.clear();
  }
}
