import type { World } from '../shared/api/definition.ts';
import type { Channel } from '../shared/wire/channel.ts';
import { dialChannel } from './channel.ts';
import { connect } from './connection.ts';
import type { JoinOptions, Room } from './core/api.ts';
import { followVisibility, realTime } from './page.ts';
import type { Socket, SocketEvents, Transport } from './transport.ts';

/**
 * Joins the room at a URL, which in a page may be relative, such as `/rooms/lobby`; or a local host, through a channel.
 * Rejects with a `JoinError` if the room refuses or cannot be reached. After that it reconnects by itself.
 */
export async function joinRoom<W extends World>(
  world: W,
  to: string | URL | Channel,
  options: JoinOptions = {},
): Promise<Room<W>> {
  const local = typeof to === 'object' && to && 'addEventListener' in to;
  const dial = local ? dialChannel(to) : dialUrl(to);
  // No deploy reaches a local host, and a script is better served by a prompt error.
  const waits = !local && typeof document !== 'undefined';
  const transport = { ...realTime, dial, manySockets: !local };
  const room = await connect(world, transport, waits ? { onWaiting: warnOfWait, ...options } : options);
  followVisibility(room as Pick<Room, 'hidden' | 'on'>);
  return room;
}

function warnOfWait({ message }: { message: string }): void {
  console.warn(`joinRoom: waiting for a deploy to reach the room: ${message}`);
}

function dialUrl(url: string | URL): Transport['dial'] {
  const base = globalThis.location?.href;
  if (!url || !URL.canParse(url, base))
    throw new TypeError(`joinRoom: expected a URL such as wss://host/rooms/lobby, got "${url}"`);
  const address = new URL(url, base);
  address.protocol = address.protocol.replace('http', 'ws');
  return (ticket, events) => openSocket(address, ticket, events);
}

function openSocket(address: URL, ticket: string | undefined, events: SocketEvents): Socket {
  if (typeof WebSocket === 'undefined')
    throw new Error('there is no global WebSocket; in Node, use version 22 or later');
  const url = new URL(address);
  if (ticket !== undefined) url.searchParams.set('ticket', ticket);
  const socket = new WebSocket(url);
  socket.binaryType = 'arraybuffer';
  socket.addEventListener('open', () => events.open());
  socket.addEventListener('message', ({ data }) =>
    events.message(typeof data === 'string' ? data : new Uint8Array(data)),
  );
  socket.addEventListener('close', ({ code, reason }) => events.close(code, reason));
  // Some versions of Node follow a failed dial with no close event.
  socket.addEventListener('error', () => setTimeout(() => events.close(1006, `no connection to ${address.host}`)));
  return {
    send(data): void {
      if (socket.readyState === WebSocket.OPEN) socket.send(data);
    },
    close: () => socket.close(1000),
  };
}
