import * as fc from 'fast-check';
import { quat, vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import { newPose } from '../../../shared/math/pose.ts';
import { angleBetween, type Quat, RADIANS_PER_DEGREE } from '../../../shared/math/vectors.ts';
import { BitReader, BitWriter, MalformedError } from '../../../shared/wire/bits.ts';
import { pose } from '../../../shared/wire/codecs.ts';
import { BEND_BITS, FINGERS, PALM_BITS, TIP_BITS, UNKNOWN } from '../../../shared/wire/fingers.ts';
import { AIMS, HAND_WORDS, HEAD, hasSlot, newPacket, type Packet, SLOTS } from '../../../shared/wire/packets.ts';
import { RoomPacketCoder } from '../../../shared/wire/room-packets.ts';

const seeded = { seed: 7, numRuns: 100 };
const between = (size: number) => fc.integer({ min: -1e9, max: 1e9 }).map((part) => (part * size) / 1e9);
const unit = (rotation: readonly number[]) => quat.normalize([0, 0, 0, 0], rotation as Quat) as Quat;
const anyPose = fc.record({
  position: fc.constantFrom(0.01, 2, 50_000).chain((size) => fc.tuple(between(size), between(size), between(size))),
  rotation: fc
    .tuple(between(1), between(1), between(1), between(1))
    .filter((parts) => Math.hypot(...parts) > 0.01)
    .map(unit),
});
const anyWord = (index: number) => {
  const largest = 2 ** (index < FINGERS ? 3 * TIP_BITS + BEND_BITS : 3 * PALM_BITS) - 1;
  return fc.oneof(fc.constantFrom(UNKNOWN, 0, largest), fc.nat(largest));
};
const anyHand = fc
  .tuple(...Array.from({ length: HAND_WORDS }, (_, index) => anyWord(index)))
  .map((words) => Int32Array.from(words));
const anyPacket = fc.record({
  gapMs: fc.oneof(fc.constantFrom(0, 33, 34), fc.nat(400), fc.nat(2 ** 28)),
  epoch: fc.constantFrom(1, 1, 1, 900),
  jumped: fc.constantFrom(false, false, false, true),
  active: fc.oneof(fc.constant(3), fc.nat(255)),
  tracked: fc.oneof(
    { arbitrary: fc.constantFrom(0x103, 0x703), weight: 4 },
    { arbitrary: fc.nat(2 ** SLOTS - 1), weight: 1 },
  ),
  poses: fc
    .tuple(fc.array(anyPose, { minLength: SLOTS, maxLength: SLOTS }), fc.boolean())
    .map(([poses, isSteady]) => (isSteady ? poses.fill(newPose(), AIMS) : poses)),
  fingered: fc.constantFrom(3, 3, 3, 0, 1, 2),
  fingers: fc.tuple(anyHand, anyHand),
});
const anyStream = fc.array(anyPacket, { minLength: 1, maxLength: 12 });

function encode(coder: RoomPacketCoder, packet: Partial<Packet>): Uint8Array {
  const writer = new BitWriter();
  coder.write(writer, { ...newPacket(), ...packet });
  return writer.toBytes();
}

function decode(coder: RoomPacketCoder, bytes: Uint8Array): Packet {
  const packet = newPacket();
  const reader = new BitReader(bytes);
  coder.read(reader, packet);
  reader.finish();
  return packet;
}

test('any stream comes back with positions to the nearest millimetre and rotations within 0.25 degrees', async () => {
  const property = fc.property(anyStream, (stream) => {
    const [writer, reader] = [new RoomPacketCoder(), new RoomPacketCoder()];
    for (const { poses, fingers, ...header } of stream) {
      const read = decode(reader, encode(writer, { ...header, poses, fingers }));
      expect(read).toMatchObject(header);
      for (const [slot, sent] of poses.entries()) {
        const got = read.poses[slot];
        if (!got || !hasSlot(header.tracked, slot)) continue;
        const errors = vec3.subtract([0, 0, 0], got.position, sent.position);
        expect(Math.max(...Array.from(errors, Math.abs))).toBeLessThan(0.000_500_1);
        expect(angleBetween(unit(got.rotation), sent.rotation)).toBeLessThan(0.25 * RADIANS_PER_DEGREE);
      }
    }
  });
  await fc.assert(property, seeded);
});

test('a reader takes a stream up from saved state, and coding it again loses nothing more', async () => {
  const property = fc.property(anyStream, (stream) => {
    const [writer, steady, relay, listener] = [
      new RoomPacketCoder(),
      new RoomPacketCoder(),
      new RoomPacketCoder(),
      new RoomPacketCoder(),
    ];
    for (const packet of stream) {
      const joiner = new RoomPacketCoder();
      joiner.restore(JSON.parse(JSON.stringify(writer.save())));
      const bytes = encode(writer, packet);
      const read = decode(steady, bytes);
      expect(decode(joiner, bytes)).toEqual(read);
      const positions = ({ poses }: Packet) =>
        poses.map(({ position, rotation }) => [...position, ...rotation.map(Math.abs)]);
      expect(positions(decode(listener, encode(relay, read)))).toEqual(positions(read));
    }
  });
  await fc.assert(property, { ...seeded, numRuns: 40 });
});

test('fingertips arrive in every packet, and the rest of a hand that keeps still within three', async () => {
  const property = fc.property(anyStream, (stream) => {
    const [writer, reader] = [new RoomPacketCoder(), new RoomPacketCoder()];
    const expectWords = (sent: Packet, count: number) => {
      const read = decode(reader, encode(writer, sent));
      for (const [hand, words] of sent.fingers.entries()) {
        if (!hasSlot(sent.fingered, hand)) continue;
        const known = (_: number, index: number) => index < count && words[index] !== UNKNOWN;
        expect(read.fingers[hand]?.filter(known)).toEqual(words.filter(known));
      }
    };
    for (const packet of stream) expectWords(packet, FINGERS);
    const last = stream.at(-1) as Packet;
    for (const count of [FINGERS, FINGERS, HAND_WORDS]) expectWords(last, count);
    expect(writer.owesFingers(last)).toBe(false);
  });
  await fc.assert(property, { ...seeded, numRuns: 40 });
});

test('any bytes decode to finite poses or are reported as malformed', async () => {
  const property = fc.property(
    fc.array(fc.uint8Array({ maxLength: 120, size: 'max' }), { maxLength: 4 }),
    (messages) => {
      const coder = new RoomPacketCoder();
      const packet = newPacket();
      for (const bytes of messages) {
        try {
          coder.read(new BitReader(bytes), packet);
        } catch (error) {
          return error instanceof MalformedError;
        }
      }
      return (
        packet.gapMs >= 0 &&
        packet.poses.every(({ position, rotation }) => [...position, ...rotation].every(Number.isFinite))
      );
    },
  );
  await fc.assert(property, { ...seeded, numRuns: 1000 });
});

test("smooth motion of a head and two hands takes under 10 bytes a packet, whatever the quaternions' signs", () => {
  function bytesEach(sign: (step: number) => number): number {
    const coder = new RoomPacketCoder();
    const packet = { ...newPacket(), gapMs: 33, active: 3, tracked: 3 | (1 << HEAD) };
    let total = 0;
    for (let step = 0; step < 300; step++) {
      for (const [slot, { position, rotation }] of packet.poses.entries()) {
        vec3.set(position, 0.3 * Math.sin(step / 20 + slot), 1.3, step / 30);
        quat.scale(rotation, quat.fromEuler(rotation, 10, step + slot, 0), sign(step));
      }
      total += encode(coder, packet).length;
    }
    return total / 300;
  }
  expect(bytesEach(() => 1)).toBeLessThan(10);
  expect(bytesEach((step) => (step % 2 ? -1 : 1))).toBe(bytesEach(() => 1));
});

test('a pose that is sent whole is exact to 0.1 mm and 0.25 degrees', async () => {
  const codec = pose(11);
  const property = fc.property(anyPose, (sent) => {
    const writer = new BitWriter();
    codec.write(writer, sent);
    const got = codec.read(new BitReader(writer.toBytes()));
    return (
      vec3.distance(got.position, sent.position) < 0.0001 &&
      angleBetween(got.rotation, sent.rotation) < 0.25 * RADIANS_PER_DEGREE
    );
  });
  await fc.assert(property, { ...seeded, numRuns: 500 });
});

test.each([-105, -1, Number.NaN])('%d is written as 0, and what follows it is still read', (value) => {
  const writer = new BitWriter();
  for (const each of [value, 77]) writer.writeUint(each);
  const reader = new BitReader(writer.toBytes());
  expect([reader.readUint(), reader.readUint()]).toEqual([0, 77]);
});
