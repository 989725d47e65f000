import { FingerCoder, UNKNOWN } from './fingers.ts';
import { HAND_WORDS, hasSlot, type Packet, PacketCoder } from './packets.ts';

/** The coder of a room or a relay, which also hands its stream on. */
export class RoomPacketCoder extends PacketCoder {
  constructor() {
    super(FingerCoder);
  }

  /** Whether the packet's fingers are not all that readers have. It can take several packets to bring them there. */
  owesFingers({ fingered, fingers }: Packet): boolean {
    if (fingered !== this.fingered) return true;
    for (let hand = 0; hand < 2; hand++) {
      const coder = this.hands[hand];
      if (coder && !sameWords(coder.words, fingers[hand] as Int32Array)) return true;
    }
    return false;
  }

  /** A writer that carries on from here by itself. */
  fork(): RoomPacketCoder {
    const copy = new RoomPacketCoder();
    copy.restore(this.save());
    copy.restarts = this.restarts;
    return copy;
  }

  /** What a reader needs to take the stream up from here. */
  save(): number[][] {
    const tracks = this.tracks.filter((_, slot) => hasSlot(this.tracked, slot));
    return [
      [this.epoch, this.active, this.tracked, this.fingered, this.heading, this.frame ?? -1],
      ...[this.gap, ...tracks].map((track) => [...track.state]),
      ...this.hands.flatMap((coder) => (coder ? [[...coder.words]] : [])),
    ];
  }
}

function sameWords(sent: Int32Array, wanted: Int32Array): boolean {
  for (let i = 0; i < HAND_WORDS; i++) if (sent[i] !== wanted[i] && wanted[i] !== UNKNOWN) return false;
  return true;
}
