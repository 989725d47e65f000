import { newSample } from '../../shared/math/history.ts';
import { copyPose, type MutablePose, newPose, type Pose } from '../../shared/math/pose.ts';
import * as quat from '../../shared/math/quat.ts';
import { createReplicas, type Replica } from '../../shared/mechanics/replicas.ts';
import { BitReader, type BitWriter } from '../../shared/wire/bits.ts';
import {
  type DownRecord,
  FRAME_TIME_BITS,
  FRAME_TIME_SPAN,
  type RecordOf,
  record,
  wireTime,
} from '../../shared/wire/downstream.ts';
import { AIMS, hasSlot, newPacket, slotInRecord } from '../../shared/wire/packets.ts';
import { dataAfter } from '../../shared/wire/patches.ts';
import { RoomMotionCoder } from '../../shared/wire/room-motion.ts';
import { RoomPacketCoder } from '../../shared/wire/room-packets.ts';
import type { CompiledWorld, Kind } from '../../shared/world/compiled.ts';
import type { SampleSource } from '../room/state/motion-samples.ts';
import type { Speaker } from '../room/state/thinner.ts';

const sample = newSample();

interface MirroredPlayer extends Speaker {
  state: RecordOf<'player'>;
}

/** A frame that has been read. */
export interface Frame {
  readonly records: readonly DownRecord[];
  readonly isTick: boolean;
  /** Those who have a packet in it. */
  readonly speakers: readonly MirroredPlayer[];
}

/**
 * A relay's copy of what the room's stream has said, from which it writes snapshots. It merges records field by field,
 * and so needs to know nothing of any mechanic.
 */
export class Mirror implements SampleSource<number> {
  /** The room's time in the last frame, and the relay's when that came. */
  timeMs = 0;
  heardMs = 0;
  /** In the order of their numbers, which is their order in a tick. */
  players: MirroredPlayer[] = [];
  /** By object, in the order of their samples. */
  readonly moving = new Map<number, RoomMotionCoder>();
  readonly #world: CompiledWorld;
  readonly #objects = new Map<number, RecordOf<'object'>>();
  readonly #gone = new Set<number>();
  readonly #replicas: readonly Replica[];
  #room: RecordOf<'room'> | null = null;

  /** The first frame that it reads must be a snapshot. */
  constructor(world: CompiledWorld) {
    this.#world = world;
    this.#replicas = createReplicas(world);
  }

  read(bytes: Uint8Array, nowMs: number): Frame {
    const reader = new BitReader(bytes);
    // Only the low bits travel. The relay's clock says how many times they have gone round.
    const stepMs = wireTime(reader.read(FRAME_TIME_BITS) - this.timeMs);
    this.timeMs +=
      stepMs + FRAME_TIME_SPAN * Math.max(0, Math.round((nowMs - this.heardMs - stepMs) / FRAME_TIME_SPAN));
    this.heardMs = nowMs;
    const records: DownRecord[] = [];
    while (reader.readFlag()) records.push(record.read(reader));
    for (const next of records) this.#apply(next);
    const isTick = reader.readFlag();
    const speakers = isTick ? this.#readTick(reader) : [];
    reader.finish();
    return { records, isTick, speakers };
  }

  *snapshot(timeMs: number): Iterable<DownRecord> {
    yield { type: 'snapshot', kept: [], rounds: Math.floor(timeMs / FRAME_TIME_SPAN) };
    if (this.#room) yield this.#room;
    for (const player of this.players) yield { ...player.state, stream: streamOf(player) };
    yield* this.#objects.values();
    yield* this.#motionCoders();
    for (const replica of this.#replicas) yield* replica.snapshot();
    for (const index of this.#gone) yield { type: 'gone', index };
  }

  /** Puts a spectator who has had a thin stream back in step with the room's own. */
  *coders(): Iterable<DownRecord> {
    for (const player of this.players) yield { type: 'player', number: player.number, stream: streamOf(player) };
    yield* this.#motionCoders();
  }

  kindOf(index: number): Kind {
    const { starts, kinds } = this.#world;
    return (starts[index]?.kind ?? kinds[this.#objects.get(index)?.kind as number]) as Kind;
  }

  indexOf(index: number): number {
    return index;
  }

  writeSample(writer: BitWriter, index: number, coder: RoomMotionCoder): void {
    (this.moving.get(index) as RoomMotionCoder).get(sample);
    coder.write(writer, sample, sample.value);
  }

  *#motionCoders(): Iterable<DownRecord> {
    for (const [index, coder] of this.moving) yield { type: 'moving', index, coder: coder.save() };
  }

  /** Events are left out: a spectator who comes later was not there for them. */
  #apply(next: DownRecord): void {
    for (const replica of this.#replicas) replica.apply(next);
    switch (next.type) {
      case 'snapshot':
        this.timeMs = next.rounds * FRAME_TIME_SPAN + wireTime(this.timeMs);
        this.players = [];
        this.#room = null;
        for (const held of [this.moving, this.#objects, this.#gone]) held.clear();
        return;
      case 'clock':
        this.timeMs = next.rounds * FRAME_TIME_SPAN + wireTime(this.timeMs);
        return;
      case 'room':
        this.#room = { type: 'room', data: dataAfter(this.#room?.data ?? this.#world.data, next) };
        return;
      case 'player':
        return this.#applyPlayer(next);
      case 'left':
        this.players = this.players.filter(({ number }) => number !== next.number);
        return;
      case 'object':
        return this.#applyObject(next);
      case 'placed': {
        let index = -1;
        for (const { skip, pose } of next.objects) {
          index += skip + 1;
          this.#applyObject({ type: 'object', index, rest: { jump: false, pose } });
        }
        return;
      }
      case 'gone':
        this.#objects.delete(next.index);
        this.moving.delete(next.index);
        if (next.index < this.#world.starts.length) this.#gone.add(next.index);
        return;
      case 'moving':
        this.moving.delete(next.index);
        this.moving.set(next.index, new RoomMotionCoder(this.kindOf(next.index), next.coder));
        return;
    }
  }

  #applyObject(next: RecordOf<'object'>): void {
    const known = this.#objects.get(next.index);
    const rest = next.rest ? { ...next.rest, jump: false } : known?.rest;
    const before =
      known?.data ?? (this.#world.starts[next.index] ?? this.#world.kinds[next.kind ?? known?.kind ?? -1])?.data;
    const data = dataAfter(before ?? {}, next) ?? known?.data;
    this.#objects.set(next.index, { ...known, ...next, rest, data, patch: undefined });
    this.#gone.delete(next.index);
    if (next.rest) this.moving.delete(next.index);
  }

  #applyPlayer(next: RecordOf<'player'>): void {
    const { number, stream } = next;
    let player = this.players.find((known) => known.number === number);
    if (!player) {
      player = { number, state: next, stream: { coder: new RoomPacketCoder(), packet: newPacket() } };
      this.players = [...this.players, player].sort((a, b) => a.number - b.number);
    }
    const data = dataAfter(player.state.data ?? {}, next) ?? player.state.data;
    player.state = { ...player.state, ...next, data, patch: undefined };
    if (!stream) return;
    const { coder, packet } = player.stream;
    coder.restore(stream.coder);
    packet.heading = stream.heading;
    packet.frame = stream.frame;
    packet.tracked = 0;
    for (const [index, pose] of stream.poses.entries()) {
      if (!pose) continue;
      packet.tracked |= 1 << slotInRecord(index);
      copyPose(packet.poses[slotInRecord(index)] as MutablePose, pose);
    }
  }

  #readTick(reader: BitReader): MirroredPlayer[] {
    const speakers: MirroredPlayer[] = [];
    for (const player of this.players) {
      if (!reader.readFlag()) continue;
      player.stream.coder.read(reader, player.stream.packet);
      speakers.push(player);
    }
    for (const coder of this.moving.values()) coder.read(reader);
    while (reader.readFlag()) {
      const index = reader.readUint();
      const coder = new RoomMotionCoder(this.kindOf(index));
      coder.read(reader);
      this.moving.set(index, coder);
    }
    return speakers;
  }
}

function streamOf({ stream: { coder, packet } }: MirroredPlayer): NonNullable<RecordOf<'player'>['stream']> {
  const poses = packet.poses.slice(0, Math.max(AIMS, 32 - Math.clz32(packet.tracked))).map((_, index): Pose | null => {
    if (!hasSlot(packet.tracked, slotInRecord(index))) return null;
    const pose = newPose();
    copyPose(pose, packet.poses[slotInRecord(index)] as Pose);
    quat.normalize(pose.rotation, pose.rotation);
    return pose;
  });
  return { coder: coder.save(), poses, heading: packet.heading, frame: packet.frame };
}
