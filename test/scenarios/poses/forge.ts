import type { World } from 'handhold';
import type { SimulatedJoinOptions, Simulation } from 'handhold/testing';
import { BitReader, BitWriter } from '../../../shared/wire/bits.ts';
import { newPacket, type Packet } from '../../../shared/wire/packets.ts';
import { RoomPacketCoder } from '../../../shared/wire/room-packets.ts';
import { hasPacket, type Request, upstream } from '../../../shared/wire/upstream.ts';
import { Actor } from '../support.ts';

export interface Outgoing {
  packet: Packet;
  number: number;
  request: Request | null;
}

/** A client with its checks off, whose packets and requests can be rewritten on their way to the room. */
export class Forger<W extends World> extends Actor<W> {
  edit: ((outgoing: Outgoing) => void) | null = null;

  /** Call before the first packet, because each is coded against those before it. */
  listen(): void {
    const decoder = new RoomPacketCoder();
    const encoder = new RoomPacketCoder();
    this.link.tap = (direction, bytes) => {
      if (direction === 'down') return undefined;
      const reader = new BitReader(bytes);
      const message = reader.readFlag() ? upstream.read(reader) : null;
      if (!hasPacket(message)) return undefined;
      const asked = message?.type === 'request' ? message : null;
      const outgoing = { packet: newPacket(), number: asked?.number ?? 0, request: asked?.request ?? null };
      decoder.read(reader, outgoing.packet);
      this.edit?.(outgoing);
      const { packet, number, request } = outgoing;
      const writer = new BitWriter();
      const forged = request ? ({ type: 'request', number, request } as const) : asked ? null : message;
      writer.writeFlag(forged !== null);
      if (forged) upstream.write(writer, forged);
      encoder.write(writer, packet);
      return writer.toBytes();
    };
  }

  /** Overwrites fields of every request from now on. */
  forge(fields: object): void {
    this.edit = (outgoing) => {
      if (outgoing.request) outgoing.request = { ...outgoing.request, ...fields };
    };
  }
}

export async function enterForger<W extends World>(
  sim: Simulation<W>,
  options?: SimulatedJoinOptions,
): Promise<Forger<W>> {
  const forger = new Forger(sim, await sim.join({ clientChecks: false, ...options }));
  forger.listen();
  await sim.run(100);
  return forger;
}
