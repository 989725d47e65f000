import { type BitReader, MalformedError } from '../../../shared/wire/bits.ts';
import type { ValueOf } from '../../../shared/wire/codecs.ts';
import { greeting, HELLO_MARK, hello, PROTOCOL_VERSION } from '../../../shared/wire/upstream.ts';
import type { Ending } from '../state/peer.ts';

export type Hello = ValueOf<typeof hello>;

/** What a client is checked against: the server's world, and whether the client was let in to watch or to play. */
interface Expected {
  readonly worldHash: number;
  readonly spectator: boolean;
  knewWorld(hash: number): boolean;
}

/** Reads a socket's first message. Gives the hello, or why its client cannot be served. */
export function readHello(reader: BitReader, expected: Expected): Hello | Ending {
  const { mark, version } = greeting.read(reader);
  if (mark !== HELLO_MARK) throw new MalformedError('the first message is not a hello');
  if (version !== PROTOCOL_VERSION) {
    const reason = version < PROTOCOL_VERSION ? 'ClientOutOfDate' : 'ServerOutOfDate';
    return { reason, message: `the client speaks protocol ${version} and the server ${PROTOCOL_VERSION}` };
  }
  const asked = hello.read(reader);
  reader.finish();
  if (asked.worldHash !== expected.worldHash) {
    return expected.knewWorld(asked.worldHash)
      ? { reason: 'ClientOutOfDate', message: "the client has an earlier world than the server's; reload it" }
      : {
          reason: 'WorldMismatch',
          message: "the client's world is new to the server; deploy it, or reload the client",
        };
  }
  if (expected.spectator === !!asked.watching) return asked;
  const [may, mayNot] = expected.spectator ? ['watch', 'play'] : ['play', 'watch'];
  return { reason: 'Unauthorized', message: `this client was let in to ${may}, and not to ${mayNot}` };
}

/** The same for any two servers that can read each other's frames and attachments. */
export function buildOf(world: { readonly hash: number }): string {
  return `${PROTOCOL_VERSION}/${world.hash}`;
}
