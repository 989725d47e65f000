import type { Notices, Requests } from '../mechanic.ts';
import { type Cases, NOTICES, REQUESTS, readCase, withCases } from './additions.ts';
import { type BitReader, MalformedError } from './bits.ts';
import {
  bits,
  type Codec,
  data,
  flag,
  index,
  list,
  nullable,
  struct,
  text,
  uint,
  union,
  type ValueOf,
} from './codecs.ts';
import { digests } from './digests.ts';

/** Raised whenever the meaning of any bit changes, in either direction. */
export const PROTOCOL_VERSION = 3;
export const HELLO_MARK = 0x48;
/** In the URL of a spectator's dial. */
export const WATCH_PARAMETER = 'handhold-watch';
/** A client acknowledges each time it has read this much more, and sooner only if frames are queuing. */
export const ACK_BYTES = 16_384;
/** The most that a message needs besides its payload, poses included. */
export const ENVELOPE_BYTES = 512;

/** How a socket's first message starts. No version of the protocol may change this. */
export const greeting = struct({ mark: bits(8), version: bits(16) });
export const hello = struct(
  { worldHash: uint(2 ** 32), name: text(1024), token: nullable(text(128)) },
  { known: digests, watching: flag },
);

const request: Codec<Cases<Requests>> = {
  write: (writer, value) => REQUESTS.write(writer, value.type, value),
  read: (reader) => readCase(reader, REQUESTS),
};
export type Request = ValueOf<typeof request>;
export type RequestOf<Type extends Request['type']> = Extract<Request, { type: Type }>;

const ack = struct(
  /** Read since the last acknowledgement. */
  { bytes: uint() },
  {
    /** Frames are queuing. `readMs` is the low bits of the room time at which the last of those bytes left the queue. */
    queue: struct({ bytesPerSecond: uint(), readMs: bits(16) }),
  },
);
export type Ack = ValueOf<typeof ack>;

/** The players that a sighting can name. The rest are taken to be drawn as late as the objects. */
export const MAX_SIGHTED = 64;

/** The low bits of the room times that a client is drawing: of the objects, and of each player who is moving. */
const sighting = struct({ seenMs: bits(16), players: list(struct({ number: index, seenMs: bits(16) }), MAX_SIGHTED) });
export type Sighting = ValueOf<typeof sighting>;

const coreMessage = union({
  // The room numbers its own uses on from a client's, so those must leave room.
  request: struct({ number: uint(2 ** 30), request }, { sighting }),
  message: struct({ kind: uint(), payload: data }, { sighting, withPacket: flag }),
  ack: struct({ ack, withPacket: flag }),
  leave: struct({}),
  /** A packet, with what was being drawn when its poses were taken. */
  sighted: struct({ withPacket: flag }, { sighting }),
  /** The answer to a `probe`. */
  echo: struct({}),
  /** This client's silence is a stall, and not a lost hand. */
  keepGrips: struct({}),
});
/** A message's first bit says whether one of these follows. A packet may come after it, or else comes alone. */
export const upstream = withCases<ValueOf<typeof coreMessage>, Cases<Notices>>(coreMessage, NOTICES);
export type Upstream = ValueOf<typeof upstream>;

export function hasPacket(message: Upstream | null): boolean {
  return !message || message.type === 'request' || ('withPacket' in message && message.withPacket === true);
}

/** After its hello, a spectator may only acknowledge or leave. Gives null for leaving. */
export function readFromSpectator(reader: BitReader): Ack | null {
  const message = reader.readFlag() ? upstream.read(reader) : null;
  if (message?.type !== 'leave' && (message?.type !== 'ack' || message.withPacket))
    throw new MalformedError('a spectator cannot change anything');
  reader.finish();
  return message.type === 'ack' ? message.ack : null;
}
