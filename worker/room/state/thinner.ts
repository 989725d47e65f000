import type { BitWriter } from '../../../shared/wire/bits.ts';
import { type DownRecord, MAX_SKIPPED_TICKS } from '../../../shared/wire/downstream.ts';
import type { Packet } from '../../../shared/wire/packets.ts';
import { RoomMotionCoder } from '../../../shared/wire/room-motion.ts';
import { RoomPacketCoder } from '../../../shared/wire/room-packets.ts';
import type { Backlog } from './backlog.ts';
import { type SampleSource, writeMotion } from './motion-samples.ts';

/** A link that has taken every tick for this long goes back to the shared stream, which costs the server less. */
const RECOVERED_MS = 15_000;

/** A player in the stream that viewers share, with the last packet in it. */
export interface Speaker {
  readonly number: number;
  readonly stream: { readonly coder: RoomPacketCoder; readonly packet: Packet };
}

/** One player's stream for one viewer, and what the viewer has been spared since its last packet. */
interface Stream {
  readonly coder: RoomPacketCoder;
  pending: boolean;
  gapMs: number;
  jumped: boolean;
}

const SENT = { pending: false, gapMs: 0, jumped: false };

/**
 * Poses and motion for one viewer whose link cannot take every tick. Each sample is coded against the one before, so
 * leaving ticks out takes coders of the viewer's own. The client reads them just as it does the shared ones.
 */
export class Thinner<Thing> {
  /** When a tick was last left out. */
  leftOutMs: number = -Infinity;
  readonly #source: SampleSource<Thing>;
  readonly #shared: ReadonlyMap<Thing, RoomMotionCoder>;
  readonly #moving = new Map<Thing, RoomMotionCoder>();
  readonly #streams = new Map<number, Stream>();
  /** When the link last held a tick back, and how many it has since the last that it was free for. */
  #skippedMs: number;
  #skippedTicks = 0;

  /** The viewer must have been sent everything that the players' coders and the `shared` ones have coded. */
  constructor(
    source: SampleSource<Thing>,
    shared: ReadonlyMap<Thing, RoomMotionCoder>,
    players: Iterable<Speaker>,
    nowMs: number,
  ) {
    this.#source = source;
    this.#shared = shared;
    this.#skippedMs = nowMs;
    for (const { number, stream } of players) this.#streams.set(number, { ...SENT, coder: stream.coder.fork() });
    for (const [thing, coder] of shared)
      this.#moving.set(thing, new RoomMotionCoder(source.kindOf(thing), coder.save()));
  }

  /** Whether some player has moved since the last tick that was sent. */
  get isBehind(): boolean {
    for (const stream of this.#streams.values()) if (stream.pending) return true;
    return false;
  }

  hasRecovered(nowMs: number): boolean {
    return nowMs - this.#skippedMs >= RECOVERED_MS;
  }

  /** Call for every frame, sent or not. Forgets the coders that its records make the client forget. */
  follow(records: readonly DownRecord[], speakers: readonly Speaker[]): void {
    const stopped = new Set<number>();
    for (const next of records) {
      if ((next.type === 'object' && next.rest) || next.type === 'gone') stopped.add(next.index);
      if ((next.type === 'player' && next.stream) || next.type === 'left') this.#streams.delete(next.number);
    }
    for (const thing of this.#moving.keys()) if (stopped.has(this.#source.indexOf(thing))) this.#moving.delete(thing);
    for (const { number, stream: shared } of speakers) {
      const stream = this.#streams.get(number) ?? { ...SENT, coder: new RoomPacketCoder() };
      this.#streams.set(number, stream);
      stream.pending = true;
      stream.gapMs += shared.packet.gapMs;
      stream.jumped ||= shared.packet.jumped;
    }
  }

  /** Whether the link is too busy for this frame's tick, which then counts as skipped. */
  skips(backlog: Backlog, isTick: boolean, nowMs: number): boolean {
    if (!backlog.isBusy(nowMs)) return false;
    this.#skippedMs = nowMs;
    if (isTick) this.leftOutMs = nowMs;
    if (isTick) this.#skippedTicks = Math.min(this.#skippedTicks + 1, MAX_SKIPPED_TICKS);
    return true;
  }

  /** What the frame of the next tick says of the ticks that were left out before it. */
  takeSkipped(): DownRecord[] {
    const ticks = this.#skippedTicks;
    this.#skippedTicks = 0;
    return ticks > 0 ? [{ type: 'skipped', ticks }] : [];
  }

  /** Writes the latest of everything that has moved. Returns whether there was anything. */
  writeTick(writer: BitWriter, players: readonly Speaker[]): boolean {
    const spoke = this.isBehind;
    for (const { number, stream: shared } of players) {
      const stream = this.#streams.get(number);
      writer.writeFlag(!!stream?.pending);
      if (!stream?.pending) continue;
      stream.coder.write(writer, { ...shared.packet, gapMs: stream.gapMs, jumped: stream.jumped });
      Object.assign(stream, SENT, { pending: stream.coder.owesFingers(shared.packet) });
    }
    const starting = [...this.#shared.keys()].filter((thing) => !this.#moving.has(thing));
    writeMotion(writer, this.#source, this.#moving, starting);
    return spoke || this.#moving.size > 0;
  }
}
