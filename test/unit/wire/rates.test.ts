import { expect, test } from 'vitest';
import { BitReader, BitWriter } from '../../../shared/wire/bits.ts';
import { HEAD, newPacket } from '../../../shared/wire/packets.ts';
import { RoomPacketCoder } from '../../../shared/wire/room-packets.ts';
import { roundPose } from '../../../shared/wire/track.ts';
import { motionsFor } from '../../../tools/cli/bots/motion.ts';
import { seededRandom } from '../../../tools/simulator/clock.ts';

const SECONDS = 20;

/** The mean bits of a packet, from players who send on the last frame before a tick. Each must be read back exactly. */
function bitsEach({ frameHz, poseHz, uneven = false, speed = 1 }): number {
  const random = seededRandom(4);
  const [writer, bits] = [new BitWriter(), []];
  for (const motion of motionsFor(3, [], 9)) {
    const [encoder, decoder, read] = [new RoomPacketCoder(), new RoomPacketCoder(), newPacket()];
    let lastMs = 0;
    for (let count = 1; count <= SECONDS * poseHz; count++) {
      // An uneven client misses some ticks and some frames.
      if (uneven && random() < 0.1) continue;
      const tick = Math.ceil((count * 30) / poseHz);
      const frame = Math.floor((tick * frameHz) / 30) - Number(uneven && random() < 0.3);
      const { head, left, right } = motion((speed * frame) / frameHz);
      const stampMs = Math.round((1000 * frame) / frameHz);
      const packet = { ...newPacket(), gapMs: stampMs - lastMs, active: 3, tracked: 3 | (1 << HEAD) };
      lastMs = stampMs;
      Object.assign(packet.poses, { 0: left, 1: right, [HEAD]: head });
      // A tracker's noise, of up to half a millimetre.
      for (const { position } of [head, left, right]) for (const i of [0, 1, 2]) position[i] += (random() - 0.5) / 1000;
      encoder.write(writer.clear(), packet);
      bits.push(writer.length);
      decoder.read(new BitReader(writer.toBytes()), read);
      for (const slot of [0, 1, HEAD]) {
        roundPose(packet.poses[slot]);
        const [sent, got] = [packet, read].map(({ poses }) => [
          ...poses[slot].position,
          ...poses[slot].rotation.map(Math.abs),
        ]);
        if (sent.some((value, i) => value !== got[i])) throw new Error(`${sent} was read as ${got}`);
      }
    }
  }
  return bits.reduce((sum, each) => sum + each) / bits.length;
}

// `before` is what the same packets took in protocol 2, where each channel repeated its last step and was coded alone.
test.each([
  { frameHz: 72, poseHz: 30, before: 76.8 },
  { frameHz: 90, poseHz: 30, before: 71.4 },
  { frameHz: 120, poseHz: 30, before: 71.4 },
  { frameHz: 72, poseHz: 30, uneven: true, before: 86.9 },
  { frameHz: 90, poseHz: 30, uneven: true, before: 84.3 },
  { frameHz: 120, poseHz: 30, uneven: true, before: 84.0 },
  { frameHz: 90, poseHz: 30, speed: 4, before: 131.7 },
  { frameHz: 72, poseHz: 20, before: 97.7 },
  { frameHz: 90, poseHz: 15, before: 102.8 },
  { frameHz: 120, poseHz: 8, before: 137.2 },
  { frameHz: 72, poseHz: 5, before: 155.4 },
])('packets are exact, and a tenth smaller than in protocol 2: %j', ({ before, ...pace }) => {
  expect(bitsEach(pace)).toBeLessThan(0.9 * before);
});
