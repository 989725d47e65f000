import { BitWriter } from '../../shared/wire/bits.ts';
import type { DownRecord } from '../../shared/wire/downstream.ts';
import type { CompiledWorld } from '../../shared/world/compiled.ts';
import type { RoomOutput } from '../room/host/contract.ts';
import {
  endRecords,
  isBareTick,
  isSnapshot,
  startFrame,
  toMessages,
  writeRecords,
} from '../room/replication/framing.ts';
import { Thinner } from '../room/state/thinner.ts';
import { type Frame, Mirror } from './mirror.ts';
import type { Spectator } from './spectator.ts';

/** With no frame for this long, no tick is coming to bring a thin stream its last poses. */
const STILL_MS = 500;
/** In a still room a snapshot's time is a guess. It stays this far behind, so that a frame on its way is seldom older. */
const GUESS_MARGIN_MS = 200;

/** Nearly all of a relay's work is for each message, whatever its size. With more than this, it sends ticks in pairs. */
const PAIRING_SPECTATORS = 50;
const MAX_HOLD_MS = 60;

const writer = new BitWriter();

/** Passes the room's frames on to a relay's spectators, and writes frames for those who cannot take them as they are. */
export class FanOut {
  readonly sends: RoomOutput['sends'][number][] = [];
  readonly #world: CompiledWorld;
  readonly #spectators: ReadonlyMap<string, Spectator>;
  #mirror: Mirror | null = null;
  /** A tick that waits for the next. */
  #held: { readonly bytes: Uint8Array; readonly dueMs: number } | null = null;

  constructor(world: CompiledWorld, spectators: ReadonlyMap<string, Spectator>) {
    this.#world = world;
    this.#spectators = spectators;
  }

  get hasState(): boolean {
    return this.#mirror !== null;
  }

  /** When `catchUp` must next be called. */
  get dueMs(): number {
    let dueMs = this.#held?.dueMs ?? Infinity;
    const stillMs = (this.#mirror?.heardMs ?? Infinity) + STILL_MS;
    // A thin stream is owed its last poses, and no frame or acknowledgement may come to prompt them.
    for (const { thin, backlog } of this.#spectators.values()) {
      if (thin && !backlog.isBlocked)
        dueMs = Math.min(dueMs, Math.max(stillMs, Math.ceil(backlog.budget?.freeMs ?? 0)));
    }
    return dueMs;
  }

  /** Frames have been lost, so everyone needs a snapshot. */
  reset(): void {
    this.#mirror = this.#held = null;
    for (const spectator of this.#spectators.values()) Object.assign(spectator, { inStep: false, thin: null });
  }

  /** Takes a snapshot that the spectators who are in step have no need of. */
  takeState(bytes: Uint8Array, nowMs: number): void {
    this.flush(nowMs);
    // A thin stream takes its samples from the mirror that it began with.
    for (const spectator of this.#spectators.values())
      if (spectator.thin) Object.assign(spectator, { inStep: false, thin: null });
    this.#mirror = new Mirror(this.#world);
    this.#mirror.read(bytes, nowMs);
  }

  takeFrame(bytes: Uint8Array, nowMs: number): void {
    const held = this.#held;
    if (!isBareTick(bytes) || this.#spectators.size <= PAIRING_SPECTATORS) {
      this.flush(nowMs);
      this.#pass([bytes], nowMs);
    } else if (held) {
      this.#held = null;
      this.#pass([held.bytes, bytes], nowMs);
    } else {
      this.#held = { bytes, dueMs: nowMs + MAX_HOLD_MS };
    }
  }

  /** Sends the tick that is being held, without waiting for another. */
  flush(nowMs: number): void {
    const held = this.#held;
    this.#held = null;
    if (held) this.#pass([held.bytes], nowMs);
  }

  /** Sends the snapshots that are due, and the last poses that thin streams were spared. */
  catchUp(nowMs: number): void {
    if (nowMs >= (this.#held?.dueMs ?? Infinity)) this.flush(nowMs);
    const mirror = this.#mirror;
    if (!mirror) return;
    const stillMs = nowMs - mirror.heardMs;
    const timeMs = mirror.timeMs + Math.max(0, Math.round(stillMs) - GUESS_MARGIN_MS);
    let snapshot: Uint8Array[] | undefined;
    for (const spectator of this.#spectators.values()) {
      if (spectator.isSnapshotDue) {
        snapshot ??= write(timeMs, mirror.snapshot(timeMs));
        spectator.snapshotMs = timeMs;
        this.#send(spectator, snapshot, true, nowMs);
      } else if (spectator.thin && !spectator.backlog.isBusy(nowMs)) {
        const recovered = spectator.thin.hasRecovered(nowMs);
        if (!recovered && stillMs < STILL_MS) continue;
        if (recovered) spectator.backlog.budget = null;
        spectator.thin = null;
        this.#send(spectator, write(mirror.timeMs, mirror.coders()), false, nowMs);
      }
    }
  }

  /** Takes one frame, or two bare ticks that are to share a message. */
  #pass(frames: readonly [Uint8Array, Uint8Array?], nowMs: number): void {
    const [first, second] = frames;
    const whole = isSnapshot(first);
    if (whole) {
      this.reset();
      this.takeState(first, nowMs);
    } else {
      this.#read(first, nowMs);
      if (second) this.#read(second, nowMs);
    }
    const mirror = this.#mirror;
    const messages = toMessages(second ? Uint8Array.from([...first, ...second]) : first);
    for (const spectator of this.#spectators.values()) {
      if (spectator.thin || !(whole ? spectator.isSnapshotDue : spectator.inStep)) continue;
      this.#send(spectator, messages, whole, nowMs);
      const { backlog } = spectator;
      if (mirror && (backlog.isBlocked || backlog.budget))
        spectator.thin = new Thinner(mirror, mirror.moving, mirror.players, nowMs);
    }
  }

  /** Brings the mirror and the thin streams up to a frame. */
  #read(bytes: Uint8Array, nowMs: number): void {
    const mirror = this.#mirror;
    // After an eviction, the frames that woke the relay come before its state.
    if (!mirror) return;
    const frame = mirror.read(bytes, nowMs);
    let records: BitWriter | undefined;
    for (const spectator of this.#spectators.values()) {
      // A client would take a step back in time for a minute forwards.
      if (spectator.snapshotMs > mirror.timeMs) spectator.inStep = false;
      spectator.snapshotMs = 0;
      if (!spectator.thin) continue;
      records ??= writeRecords(new BitWriter(), frame.records);
      this.#sendThin(spectator, spectator.thin, frame, records, nowMs);
    }
  }

  #sendThin(spectator: Spectator, thin: Thinner<number>, frame: Frame, records: BitWriter, nowMs: number): void {
    const { timeMs, players } = this.#mirror as Mirror;
    thin.follow(frame.records, frame.speakers);
    const ticks = !thin.skips(spectator.backlog, frame.isTick, nowMs) && frame.isTick;
    if (!ticks && records.length === 0) return;
    startFrame(writer, timeMs).append(records);
    if (ticks) writeRecords(writer, thin.takeSkipped());
    endRecords(writer, ticks);
    if (ticks) thin.writeTick(writer, players);
    this.#send(spectator, toMessages(writer.toBytes()), false, nowMs);
  }

  #send(spectator: Spectator, messages: readonly Uint8Array[], whole: boolean, nowMs: number): void {
    spectator.inStep = true;
    for (const bytes of messages) {
      spectator.backlog.sent(bytes.length, whole, nowMs);
      this.sends.push({ socket: spectator.socket, bytes });
    }
  }
}

function write(timeMs: number, records: Iterable<DownRecord>): Uint8Array[] {
  return toMessages(endRecords(writeRecords(startFrame(writer, timeMs), records), false).toBytes());
}
