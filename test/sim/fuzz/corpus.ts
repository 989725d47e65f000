import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { simulate } from 'handhold/testing';
import { connectVoice } from 'handhold/voice';
import { Additions } from '../../../shared/wire/additions.ts';
import { BitReader, BitWriter, MalformedError } from '../../../shared/wire/bits.ts';
import type { Codec } from '../../../shared/wire/codecs.ts';
import { newPacket, type Packet } from '../../../shared/wire/packets.ts';
import { RoomPacketCoder } from '../../../shared/wire/room-packets.ts';
import { hasPacket, type Upstream, upstream } from '../../../shared/wire/upstream.ts';
import { Bot } from '../soak/bot.ts';
import { Dice } from '../soak/dice.ts';
import { gameRules, world } from '../soak/game.ts';
import { enterDen } from '../soak/neighbours.ts';

/** How many messages each decoder gets. The full check is FUZZ_MESSAGES=100000. */
export const MESSAGES = Number(process.env.FUZZ_MESSAGES ?? 5000);
export const SEED = Number(process.env.FUZZ_SEED ?? 1);

export interface Corpus {
  /** What players sent, decoded. */
  readonly up: { message: Upstream | null; packet: Packet }[];
  /** What an onlooker was sent over each of its sockets, from the snapshot on. */
  readonly down: Uint8Array[][];
}

/** Real traffic to mutate: twenty seconds of four bots at play. */
export async function recordPlay(): Promise<Corpus> {
  const corpus: Corpus = { up: [], down: [] };
  const dice = new Dice(SEED);
  const sim = await simulate(world, { rules: gameRules(() => {}, false), frameHz: 20 });
  const bots: Bot[] = [];
  for (const honest of [true, true, true, false]) {
    const room = await sim.join({ clientChecks: honest });
    const decoder = new RoomPacketCoder();
    bots.push(new Bot(room, honest, dice, () => {}));
    sim.link(room).tap = (direction, bytes) => {
      if (direction === 'down') return undefined;
      const reader = new BitReader(bytes);
      const entry = { message: reader.readFlag() ? upstream.read(reader) : null, packet: newPacket() };
      if (hasPacket(entry.message)) decoder.read(reader, entry.packet);
      if (entry.message || dice.chance(0.1)) corpus.up.push(entry);
      return undefined;
    };
    await connectVoice(room);
    enterDen(room);
  }
  const [from, to] = [0, 1].map((x) => sim.server.spawn('ball', { position: [x, 1, 1] }).id);
  sim.server.addJoint({ type: 'rope', from, to });
  const looking = await sim.join();
  const onlooker = sim.link(looking);
  await connectVoice(looking);
  enterDen(looking);
  for (let sockets = 0; sockets < 20; sockets++) {
    const frames: Uint8Array[] = [];
    corpus.down.push(frames);
    onlooker.cut(0);
    await sim.run(1);
    onlooker.tap = (direction, bytes) => void (direction === 'down' && frames.push(bytes));
    await sim.run(1000, (nowMs) => {
      for (const bot of bots) bot.frame(nowMs, 50);
    });
  }
  sim.dispose();
  return corpus;
}

/** A value that decodes but means nothing. Few bits are set, so that most numbers are small enough to name something. */
export function nonsense<Value>(codec: Codec<Value>, dice: Dice): Value {
  // Random bits would seldom be the number of anything that a mechanic has added.
  const { read } = Additions.prototype;
  Additions.prototype.read = function (reader) {
    const [name, { codec }] = dice.pick([...this.byName]);
    return [name, codec.read(reader)];
  };
  try {
    return readNonsense(codec, dice);
  } finally {
    Additions.prototype.read = read;
  }
}

function readNonsense<Value>(codec: Codec<Value>, dice: Dice): Value {
  for (;;) {
    const writer = new BitWriter();
    const density = dice.between(0.1, 0.6);
    const reader = Object.assign(Object.create(BitReader.prototype) as BitReader, {
      read(count: number): number {
        let value = 0;
        for (let bit = 0; bit < count; bit++) if (dice.chance(writer.length < 12 ? 0.5 : density)) value |= 1 << bit;
        writer.write(value, count);
        return value;
      },
    });
    try {
      return codec.read(Object.defineProperty(reader, 'remaining', { value: 64 }));
    } catch (error) {
      if (!(error instanceof MalformedError)) throw error;
    }
  }
}

export function mutate(bytes: Uint8Array, dice: Dice): Uint8Array {
  const copy = bytes.slice();
  const at = dice.below(copy.length);
  const roll = dice.next();
  if (roll < 0.001) return dice.bytes(dice.pick([2000, 16_384, 16_385]));
  if (roll < 0.15) return dice.bytes(dice.below(48));
  if (roll < 0.22) return copy.slice(0, at);
  if (roll < 0.3) return Uint8Array.from([...copy.slice(0, at), ...copy.slice(dice.below(copy.length))]);
  if (roll < 0.4) return copy.fill(dice.pick([0, 255]), at, at + 1 + dice.below(8));
  for (let flips = 1 + dice.below(2); flips > 0; flips--) {
    const byte = dice.below(copy.length);
    copy[byte] = (copy[byte] as number) ^ (1 << dice.below(8));
  }
  return copy;
}

setFlagsFromString('--expose-gc');
const collectGarbage: () => void = runInNewContext('gc');

/** Heap and buffers that are still reachable. */
export function bytesInUse(): number {
  // Dead buffers are freed on another thread, which the next collection waits for.
  collectGarbage();
  collectGarbage();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}
