// What a room and its relays say to each other. Both are the game's own code, and `build` shows that they match.

export const RELAY_SPECTATORS = 100;
/** Each costs the room 30 messages a second. */
export const MAX_RELAYS = 100;
/** The reason that the room closes a link with when the relay has had every frame, and will be woken for the next. */
export const ASLEEP = 'Asleep';

/** One of a room's relays. Those in a region are numbered from 1, and filled in that order. */
export interface RelayId {
  readonly region: string;
  readonly number: number;
}

/** Comes with a relay's dial. */
export interface RelayHello extends RelayId {
  readonly build: string;
  readonly spectators: number;
  /** It has lost its copy of the room's state. */
  readonly needsState: boolean;
}

/** From a relay, as JSON text. With `sleep`, it asks the room to close the link. */
export interface RelayReport {
  readonly spectators: number;
  readonly sleep?: boolean;
}

/**
 * A `frame` is for every spectator. `state` is a snapshot for the relay alone. `vacancy` is one byte: the number of
 * the first relay in the region that is not full.
 */
const KINDS = ['frame', 'state', 'vacancy'] as const;
const HEADER_BYTES = 5;

/** A message from the room is a list of these. */
export interface FeedItem {
  readonly kind: (typeof KINDS)[number];
  readonly bytes: Uint8Array;
}

export function packItems(items: readonly FeedItem[]): Uint8Array {
  const message = new Uint8Array(items.reduce((sum, { bytes }) => sum + HEADER_BYTES + bytes.length, 0));
  const view = new DataView(message.buffer);
  let at = 0;
  for (const { kind, bytes } of items) {
    view.setUint8(at, KINDS.indexOf(kind));
    view.setUint32(at + 1, bytes.length);
    message.set(bytes, at + HEADER_BYTES);
    at += HEADER_BYTES + bytes.length;
  }
  return message;
}

export function* unpackItems(message: Uint8Array): Iterable<FeedItem> {
  const view = new DataView(message.buffer, message.byteOffset, message.length);
  for (let at = 0; at < message.length; ) {
    const end = at + HEADER_BYTES + view.getUint32(at + 1);
    yield { kind: KINDS[view.getUint8(at)] as FeedItem['kind'], bytes: message.slice(at + HEADER_BYTES, end) };
    at = end;
  }
}

export function relayKey({ region, number }: RelayId): string {
  return `${region}/${number}`;
}
