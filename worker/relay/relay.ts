import type { World } from '../../shared/api/definition.ts';
import { BitReader, MalformedError } from '../../shared/wire/bits.ts';
import { closeText, FINAL_CLOSE_CODE, RETRY_CLOSE_CODE } from '../../shared/wire/closing.ts';
import { readFromSpectator } from '../../shared/wire/upstream.ts';
import { type CompiledWorld, compiled } from '../../shared/world/compiled.ts';
import { BURST_SECONDS, DEAD_CONNECTION_MS, MAX_MESSAGE_BYTES } from '../../shared/world/limits.ts';
import { buildOf, readHello } from '../room/connections/greeting.ts';
import type { RoomOptions, RoomOutput, SocketId } from '../room/host/contract.ts';
import { ASLEEP, RELAY_SPECTATORS, type RelayId, unpackItems } from '../room/host/relay-protocol.ts';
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
    this.#world = compiled(options.world);
    this.#build = buildOf(this.#world);
    this.#fanOut = new FanOut(this.#world, this.#spectators);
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
    }
  }

  get spectatorCount(): number {
    let count = 0;
    for (const { greeted } of this.#spectators.values()) if (greeted) count++;
    return count;
  }

  /** Null if there is space. Otherwise the number of the relay to try next. */
  redirect(nowMs: number): number | null {
    this.#closeLost(nowMs);
    return this.#spectators.size < RELAY_SPECTATORS ? null : Math.max(this.#options.id.number + 1, this.#vacancy);
  }

  connect(socket: SocketId, nowMs: number): void {
    const spectator = new Spectator(socket, nowMs);
    this.#spectators.set(socket, spectator);
    this.#touched.add(spectator);
  }

  /** Whatever is wrong with a message harms only its own connection. */
  receive(socket: SocketId, message: Uint8Array | string, nowMs: number): void {
    const spectator = this.#spectators.get(socket);
    if (!spectator) return;
    const end = (reason: string, why: string): void => this.#close(spectator, FINAL_CLOSE_CODE, reason, why);
    const { maxMessagesPerSecond } = this.#world.limits;
    const drained = (Math.max(0, nowMs - spectator.heardMs) / 1000) * maxMessagesPerSecond;
    spectator.recentMessages = Math.max(0, spectator.recentMessages - drained) + 1;
    spectator.heardMs = nowMs;
    if (spectator.recentMessages > maxMessagesPerSecond * BURST_SECONDS)
      return end('TooManyMessages', `the limit is ${maxMessagesPerSecond} a second`);
    if (message.length > MAX_MESSAGE_BYTES)
      return end('MessageTooLarge', `${message.length} bytes, and the limit is ${MAX_MESSAGE_BYTES}`);
    if (!spectator.greeted || this.#savedAsleep) this.#touched.add(spectator);
    try {
      if (typeof message === 'string') throw new MalformedError('messages are binary');
      const reader = new BitReader(message);
      if (spectator.greeted) {
        const ack = readFromSpectator(reader);
        if (ack) spectator.backlog.acknowledged(ack, nowMs);
        else end('Left', 'the spectator left');
      } else {
        const hello = readHello(reader, { worldHash: this.#world.hash, spectator: true, knewWorld: () => false });
        if ('reason' in hello) end(hello.reason, hello.message);
        else spectator.greeted = true;
      }
    } catch (error) {
      if (!(error instanceof MalformedError)) throw error;
      end('Malformed', error.message);
    }
  }

  disconnect(socket: SocketId): void {
    this.#spectators.delete(socket);
  }

  /** The room has frames for this relay. */
  wake(): void {
    this.#uplink.woken = true;
  }

  receiveFromRoom(message: Uint8Array, nowMs: number): void {
    this.#uplink.heard(this.#spectators.size > 0, nowMs);
    for (const { kind, bytes } of unpackItems(message)) {
      if (kind === 'frame') this.#fanOut.takeFrame(bytes, nowMs);
      else if (kind === 'state') this.#fanOut.takeState(bytes, nowMs);
      else this.#vacancy = bytes[0] as number;
    }
  }

  /** For a close, an error, or a dial that failed. */
  roomClosed(code: number, text: string, nowMs: number): void {
    this.#fanOut.flush(nowMs);
    if (text.startsWith(ASLEEP)) return this.#uplink.slept();
    this.#fanOut.reset();
    const triesAgain = this.#uplink.failed(nowMs);
    if (code === FINAL_CLOSE_CODE) this.#closeAll(code, text);
    // Their clients then say that they are reconnecting, which is truer than a picture that stands still.
    else if (!triesAgain) this.#closeAll(RETRY_CLOSE_CODE, closeText('Unavailable', 'the relay cannot reach the room'));
  }

  /** Does what has come due, and hands over the work that has gathered for the host. */
  drain(nowMs: number): RelayOutput {
    const uplink = this.#uplink;
    const fanOut = this.#fanOut;
    if (uplink.isOverdue(nowMs)) this.roomClosed(RETRY_CLOSE_CODE, 'the room did not answer', nowMs);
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
      nextTimerMs: nextMs === Infinity ? null : nextMs,
    };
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
    for (const spectator of this.#spectators.values()) {
      if (spectator.backlog.hasOverflowed(nowMs))
        this.#close(spectator, RETRY_CLOSE_CODE, 'TooSlow', 'the client is too far behind in its reading');
      if (nowMs - spectator.heardMs < DEAD_CONNECTION_MS) continue;
      // Keep-alives never reach the relay, so it asks the host.
      if (spectator.greeted)
        spectator.heardMs = Math.max(spectator.heardMs, this.#options.lastKeepAliveMs(spectator.socket) ?? 0);
      if (nowMs - spectator.heardMs >= DEAD_CONNECTION_MS)
        this.#close(spectator, RETRY_CLOSE_CODE, 'Silent', 'nothing has been heard from the client');
    }
  }

  #close({ socket }: Spectator, code: number, reason: string, message: string): void {
    if (this.#spectators.delete(socket)) this.#closes.push({ socket, code, reason: closeText(reason, message) });
  }

  #closeAll(code: number, reason: string): void {
    for (const socket of this.#spectators.keys()) this.#closes.push({ socket, code, reason });
    this.#spectators.clear();
  }
}
