import { quat, vec3 } from 'gl-matrix';
import type { MutablePose } from '../../../shared/math/pose.ts';
import { BitWriter } from '../../../shared/wire/bits.ts';
import type { RecordOf } from '../../../shared/wire/downstream.ts';
import { HEAD, newPacket, PacketCoder } from '../../../shared/wire/packets.ts';
import type { LivePlayer } from '../state.ts';

/** One player's accepted poses, coded once for all listeners. */
export class PlayerStream {
  /** This tick's bits: whether there is a packet, and then the packet. */
  readonly bits = new BitWriter();
  pending = false;
  readonly #coder = new PacketCoder();
  readonly #packet = newPacket();
  #stampMs: number | null = null;

  changed(jumped: boolean): void {
    this.pending = true;
    this.#packet.jumped ||= jumped;
  }

  /** Returns whether there was anything new. */
  encode(player: LivePlayer): boolean {
    const { pending } = this;
    this.bits.clear().writeFlag(pending);
    if (!pending) return false;
    const packet = this.#packet;
    const stampMs = Math.round(player.stamps.nowMs);
    packet.gapMs = Math.max(0, stampMs - (this.#stampMs ?? stampMs - 1000));
    packet.tracked = 0;
    for (const source of player.sources) if (source.present) this.#fill(source.index, source);
    packet.active = packet.tracked;
    this.#fill(HEAD, player.head);
    this.#coder.write(this.bits, packet);
    this.#stampMs = stampMs;
    packet.jumped = false;
    this.pending = false;
    return true;
  }

  /** For a client that takes the stream up from here. */
  describe(player: LivePlayer): NonNullable<RecordOf<'player'>['stream']> {
    return {
      coder: this.#coder.save(),
      poses: [player.head, ...player.sources.map((source) => (source.present ? source : null))],
    };
  }

  #fill(slot: number, from: LivePlayer['head']): void {
    const pose = this.#packet.poses[slot] as MutablePose;
    vec3.copy(pose.position, from.position);
    quat.copy(pose.rotation, from.wireRotation);
    this.#packet.tracked |= 1 << slot;
  }
}
