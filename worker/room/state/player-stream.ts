import * as vec3 from 'gl-matrix/esm/vec3.js';
import { packHeading } from '../../../shared/math/heading.ts';
import { copyPose, inFrame, type MutablePose, newPose, type Pose } from '../../../shared/math/pose.ts';
import * as quat from '../../../shared/math/quat.ts';
import type { ReadonlyQuat } from '../../../shared/math/vectors.ts';
import { BitWriter } from '../../../shared/wire/bits.ts';
import type { RecordOf } from '../../../shared/wire/downstream.ts';
import { AIMS, HEAD, hasSlot, newPacket, type Packet } from '../../../shared/wire/packets.ts';
import { RoomPacketCoder } from '../../../shared/wire/room-packets.ts';
import { roundPose } from '../../../shared/wire/track.ts';

const next = newPose();

type WirePose = Pose & { readonly wireRotation: ReadonlyQuat };

/** What the stream reads of its player. */
interface Posed {
  readonly head: WirePose;
  readonly heading: number;
  readonly sources: readonly (WirePose & {
    readonly index: number;
    readonly present: boolean;
    readonly aim: Pose | null;
  })[];
  readonly frame: (Pose & { readonly index: number }) | null;
  readonly stamps: { readonly nowMs: number };
}

/** One player's accepted poses, coded once for all listeners. */
export class PlayerStream {
  /** This tick's bits: whether there is a packet, and then the packet. */
  readonly bits = new BitWriter();
  pending = false;
  readonly coder = new RoomPacketCoder();
  /** The last one written, but for its fingers, which are the newest. */
  readonly packet = newPacket();
  #stampMs: number | null = null;
  #jumped = false;

  changed(jumped: boolean): void {
    this.pending = true;
    this.#jumped ||= jumped;
  }

  /** By how much the next packet would move the player's time line on. */
  sinceSentMs({ stamps }: Posed): number {
    return this.#stampMs === null ? 1000 : Math.round(stamps.nowMs) - this.#stampMs;
  }

  /** Fingers are only for show, so they are passed on unjudged. The wire keeps them near the hand. */
  takeFingers({ fingered, fingers }: Packet): void {
    this.packet.fingered = fingered;
    for (const [hand, words] of fingers.entries()) if (hasSlot(fingered, hand)) this.packet.fingers[hand]?.set(words);
  }

  /** Returns whether there was anything new. */
  encode(player: Posed): boolean {
    const packet = this.packet;
    const { tracked, heading, frame } = packet;
    let fresh = false;
    if (this.pending) {
      packet.tracked = 0;
      packet.frame = player.frame?.index ?? null;
      fresh = packet.frame !== frame;
      for (const source of player.sources)
        if (source.present && this.#fill(source.index, source, source.wireRotation, player.frame)) fresh = true;
      packet.active = packet.tracked;
      for (const { index, present, aim } of player.sources)
        if (present && aim && this.#fill(AIMS + index, aim, aim.rotation, null)) fresh = true;
      packet.heading = packHeading(player.heading, player.frame);
      fresh ||= packet.heading !== heading;
      fresh =
        this.#fill(HEAD, player.head, player.head.wireRotation, player.frame) ||
        fresh ||
        packet.tracked !== tracked ||
        this.coder.owesFingers(packet);
    }
    this.pending = false;
    this.bits.clear().writeFlag(fresh);
    if (!fresh) return false;
    const stampMs = Math.round(player.stamps.nowMs);
    packet.gapMs = Math.max(0, this.sinceSentMs(player));
    packet.jumped = this.#jumped;
    this.coder.write(this.bits, packet);
    this.#stampMs = stampMs;
    this.#jumped = false;
    this.pending = this.coder.owesFingers(packet);
    return true;
  }

  /** For a client that takes the stream up from here. */
  describe(player: Posed): NonNullable<RecordOf<'player'>['stream']> {
    const { head, sources, frame } = player;
    const poses = [head, ...sources].map((pose) =>
      'present' in pose && !pose.present ? null : inFrame(newPose(), frame, pose),
    );
    for (const { index, present, aim } of sources) {
      if (!present || !aim) continue;
      const offset = newPose(aim);
      quat.normalize(offset.rotation, offset.rotation);
      poses[AIMS + index] = offset;
    }
    return {
      coder: this.coder.save(),
      heading: packHeading(player.heading, frame),
      frame: frame?.index ?? null,
      poses: Array.from(poses, (pose) => pose ?? null),
    };
  }

  /** Returns whether it differs from what was last sent. */
  #fill(slot: number, from: Pose, wireRotation: ReadonlyQuat, frame: Pose | null): boolean {
    const pose = this.packet.poses[slot] as MutablePose;
    vec3.copy(next.position, from.position);
    quat.copy(next.rotation, wireRotation);
    // Being carried leaves rounding errors, which must not pass for movement.
    if (frame) roundPose(inFrame(next, frame, next));
    const same = vec3.exactEquals(pose.position, next.position) && quat.exactEquals(pose.rotation, next.rotation);
    copyPose(pose, next);
    this.packet.tracked |= 1 << slot;
    return !same;
  }
}
