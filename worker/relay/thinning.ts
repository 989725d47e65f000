import { newSample } from '../../shared/math/history.ts';
import type { BitWriter } from '../../shared/wire/bits.ts';
import { MotionCoder } from '../../shared/wire/motion.ts';
import { PacketCoder } from '../../shared/wire/packets.ts';
import type { Frame, Mirror } from './mirror.ts';

/** One player's stream for one spectator, and what it has been spared since its last packet. */
interface Stream {
  readonly coder: PacketCoder;
  pending: boolean;
  gapMs: number;
  jumped: boolean;
}

const sample = newSample();

/** Ticks for one spectator whose link cannot take them all, coded afresh from the mirror as the room's thin stream is. */
export class Thinning {
  /** When the link last held a tick back, and how many it has since the last that it was free for. */
  skippedMs: number;
  skippedTicks = 0;
  readonly #mirror: Mirror;
  readonly #streams = new Map<number, Stream>();
  readonly #moving = new Map<number, MotionCoder>();

  /** The spectator must have been sent every frame that the mirror has read. */
  constructor(mirror: Mirror, nowMs: number) {
    this.#mirror = mirror;
    this.skippedMs = nowMs;
    for (const [index, coder] of mirror.moving)
      this.#moving.set(index, new MotionCoder(mirror.kindOf(index), coder.save()));
  }

  /** Call for every frame, sent or not. Forgets the coders that its records make the client forget. */
  follow({ records, speakers }: Frame): void {
    for (const next of records) {
      if ((next.type === 'object' && next.rest) || next.type === 'gone') this.#moving.delete(next.index);
      if ((next.type === 'player' && next.stream) || next.type === 'left') this.#streams.delete(next.number);
    }
    for (const { number, packet } of speakers) {
      const stream = this.#streams.get(number) ?? { coder: new PacketCoder(), pending: true, gapMs: 0, jumped: false };
      this.#streams.set(number, stream);
      stream.pending = true;
      stream.gapMs += packet.gapMs;
      stream.jumped ||= packet.jumped;
    }
  }

  /** Writes the latest of everything that has moved. */
  writeTick(writer: BitWriter): void {
    const mirror = this.#mirror;
    for (const { number, packet } of mirror.players) {
      const stream = this.#streams.get(number);
      writer.writeFlag(!!stream?.pending);
      if (!stream?.pending) continue;
      stream.coder.write(writer, { ...packet, gapMs: stream.gapMs, jumped: stream.jumped });
      Object.assign(stream, { pending: stream.coder.owesFingers(packet), gapMs: 0, jumped: false });
    }
    const write = (index: number, coder: MotionCoder): void => {
      (mirror.moving.get(index) as MotionCoder).get(sample);
      coder.write(writer, sample, sample.value);
    };
    for (const [index, coder] of this.#moving) write(index, coder);
    for (const index of mirror.moving.keys()) {
      if (this.#moving.has(index)) continue;
      const coder = new MotionCoder(mirror.kindOf(index));
      this.#moving.set(index, coder);
      writer.writeFlag(true);
      writer.writeUint(index);
      write(index, coder);
    }
    writer.writeFlag(false);
  }
}
