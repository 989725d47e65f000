import { HEADING_BITS } from '../math/heading.ts';
import { type MutablePose, newPose } from '../math/pose.ts';
import { MAX_SOURCES } from '../world/limits.ts';
import { type BitReader, type BitWriter, MalformedError } from './bits.ts';
import { index, nullable } from './codecs.ts';
import type { FingerCoder } from './fingers.ts';
import { POSE_CHANNELS, Track } from './track.ts';

/** The head comes after the sources, in poses and in masks. */
export const HEAD: number = MAX_SOURCES;
/** Then comes the offset of each source's aim, which is in the source's frame and not the packet's. */
export const AIMS: number = HEAD + 1;
export const SLOTS: number = AIMS + MAX_SOURCES;
/** A word for each fingertip, then one for each joint of the palm and each finger's bone lengths. */
export const HAND_WORDS = 20;
const MAX_GAP_MS = 2 ** 28;
const frameCodec = nullable(index);

/** One player's samples at one moment. */
export interface Packet {
  /** Since the packet before, on the sender's clock. Time stamps cannot fall, because only gaps travel. */
  gapMs: number;
  /** Of the last `moved` that the sender knew of. */
  epoch: number;
  /** The index of the object that the poses are measured from. Null is the room. */
  frame: number | null;
  /** The poses were not reached by moving. */
  jumped: boolean;
  /** One bit for each source that is turned on. */
  active: number;
  /** One bit for each source, the head and each aim that has a pose here. */
  tracked: number;
  readonly poses: readonly MutablePose[];
  /** The body's, packed. */
  heading: number;
  /** One bit for each of the two hands that has words in `fingers`. */
  fingered: number;
  readonly fingers: readonly Int32Array[];
}

export function newPacket(): Packet {
  return {
    gapMs: 0,
    epoch: 0,
    frame: null,
    jumped: false,
    active: 0,
    tracked: 0,
    heading: 0,
    fingered: 0,
    fingers: [new Int32Array(HAND_WORDS), new Int32Array(HAND_WORDS)],
    poses: Array.from({ length: SLOTS }, () => newPose()),
  };
}

export function hasSlot(mask: number, slot: number): boolean {
  return (mask & (1 << slot)) !== 0;
}

/** A `stream` record lists the head first, then the sources, then any aims. */
export function slotInRecord(index: number): number {
  return index > HEAD ? index : (index || AIMS) - 1;
}

/** Codes one player's packets, in either direction. */
export class PacketCoder {
  protected epoch = 0;
  protected frame: number | null = null;
  protected active = 0;
  protected tracked = 0;
  protected fingered = 0;
  protected heading = 0;
  /** For each hand that is tracked joint by joint. */
  readonly hands: (FingerCoder | null)[] = [null, null];
  /** The next packet written tells its readers to forget everything. */
  protected restarts = true;
  protected readonly gap = new Track(1);
  protected readonly tracks = Array.from({ length: SLOTS }, () => new Track(POSE_CHANNELS));
  readonly #Fingers: typeof FingerCoder | undefined;

  /** A page has `Fingers` only in a world with fingers. In any other, no packet that it meets has them. */
  constructor(Fingers?: typeof FingerCoder) {
    this.#Fingers = Fingers;
  }

  write(writer: BitWriter, packet: Packet): void {
    const { epoch, frame, active, tracked, fingered, jumped } = packet;
    const usual =
      !this.restarts &&
      !jumped &&
      epoch === this.epoch &&
      frame === this.frame &&
      active === this.active &&
      tracked === this.tracked &&
      fingered === this.fingered;
    // Most packets change neither the heading nor anything else, and say so in one bit.
    const turned = !usual || packet.heading !== this.heading;
    writer.writeFlag(turned);
    if (turned) writer.write(packet.heading, HEADING_BITS);
    if (turned) writer.writeFlag(!usual);
    if (!usual) {
      writer.writeFlag(this.restarts);
      writer.writeFlag(jumped);
      writer.writeUint(epoch);
      frameCodec.write(writer, frame);
      writer.write(active, MAX_SOURCES);
      writer.write(tracked, SLOTS);
      writer.write(fingered, 2);
    }
    const continuing = this.#begin(packet, this.restarts);
    this.restarts = false;
    const gapMs = Math.min(packet.gapMs, MAX_GAP_MS);
    this.gap.set(0, gapMs);
    this.gap.code(writer, 0);
    let aimsMoved = false;
    for (let slot = 0; tracked >> slot; slot++) {
      if (!hasSlot(tracked, slot)) continue;
      const track = this.tracks[slot] as Track;
      track.setPose(packet.poses[slot] as MutablePose);
      aimsMoved ||= slot >= AIMS && track.isChanged;
    }
    for (let slot = 0; tracked >> slot; slot++) {
      // Controllers' aims never move in their hands, and say so in one bit.
      if (slot === AIMS) writer.writeFlag(aimsMoved);
      if (hasSlot(tracked, slot) && (slot < AIMS || aimsMoved))
        this.tracks[slot]?.code(writer, hasSlot(continuing, slot) ? gapMs : Infinity);
    }
    for (let hand = 0; hand < 2; hand++) this.hands[hand]?.write(writer, packet.fingers[hand] as Int32Array);
  }

  read(reader: BitReader, packet: Packet): void {
    const turned = reader.readFlag();
    packet.heading = turned ? reader.read(HEADING_BITS) : this.heading;
    const usual = !(turned && reader.readFlag());
    const restarts = !usual && reader.readFlag();
    packet.jumped = !usual && reader.readFlag();
    packet.epoch = usual ? this.epoch : reader.readUint();
    packet.frame = usual ? this.frame : frameCodec.read(reader);
    packet.active = usual ? this.active : reader.read(MAX_SOURCES);
    packet.tracked = usual ? this.tracked : reader.read(SLOTS);
    packet.fingered = usual ? this.fingered : reader.read(2);
    const continuing = this.#begin(packet, restarts);
    this.gap.code(reader, 0);
    packet.gapMs = this.gap.values[0] as number;
    if (packet.gapMs < 0) throw new MalformedError('a time stamp fell');
    let isCoded = true;
    for (let slot = 0; packet.tracked >> slot; slot++) {
      if (slot === AIMS) isCoded = reader.readFlag();
      if (!hasSlot(packet.tracked, slot)) continue;
      const track = this.tracks[slot] as Track;
      if (isCoded) track.code(reader, hasSlot(continuing, slot) ? packet.gapMs : Infinity);
      track.getPose(packet.poses[slot] as MutablePose);
    }
    for (let hand = 0; hand < 2; hand++) {
      const coder = this.hands[hand];
      coder?.read(reader);
      if (coder) packet.fingers[hand]?.set(coder.words);
    }
  }

  restore([header = [], ...states]: readonly (readonly number[])[]): void {
    [this.epoch = 0, this.active = 0, this.tracked = 0, this.fingered = 0, this.heading = 0] = header;
    const frame = header[5] ?? -1;
    this.frame = frame < 0 ? null : frame;
    const tracks = this.tracks.filter((_, slot) => hasSlot(this.tracked, slot));
    for (const [i, track] of [this.gap, ...tracks].entries()) track.restore(states[i] ?? []);
    const words = states.slice(1 + tracks.length);
    for (let hand = 0; hand < 2; hand++) {
      this.hands[hand] = hasSlot(this.fingered, hand) ? this.#newHand() : null;
      this.hands[hand]?.words.set((words.shift() ?? []).slice(0, HAND_WORDS));
    }
  }

  #newHand(): FingerCoder {
    if (!this.#Fingers) throw new MalformedError('the world has no fingers');
    return new this.#Fingers();
  }

  /** Returns the slots whose motion carries on from the last packet. */
  #begin({ epoch, frame, active, tracked, fingered, heading, jumped }: Packet, restarts: boolean): number {
    const known = restarts ? 0 : this.tracked;
    if (restarts) this.gap.reset();
    // An untracked slot keeps no state, so there is none to save.
    const added = tracked & ~known;
    for (let slot = 0; added >> slot; slot++) if (hasSlot(added, slot)) this.tracks[slot]?.reset();
    for (let hand = 0; hand < 2; hand++) {
      this.hands[hand] = hasSlot(fingered, hand) ? (!restarts && this.hands[hand]) || this.#newHand() : null;
    }
    this.fingered = fingered;
    this.heading = heading;
    const continues = !jumped && frame === this.frame;
    this.epoch = epoch;
    this.frame = frame;
    this.active = active;
    this.tracked = tracked;
    return continues ? known : 0;
  }
}
