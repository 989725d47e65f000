import type { World } from '../shared/api/definition.ts';
import type { Channel } from '../shared/wire/channel.ts';
import { WATCH_PARAMETER } from '../shared/wire/upstream.ts';
import { connect } from './connection.ts';
import type { JoinOptions, Room } from './core/api.ts';
import { internalsOf } from './internals.ts';
import { followVisibility, realTime } from './page.ts';
import { joinRemembered } from './remember.ts';
import type { Socket, SocketEvents, Transport } from './transport.ts';

/**
 * Joins the room at a URL, which in a page may be relative, such as `/rooms/lobby`; or a local host, through a channel.
 * Rejects with a `JoinError` if the room refuses or cannot be reached. After that it reconnects by itself.
 */
export async function joinRoom<W extends World>(
  world: W,
  to: string | URL | Channel,
  options: JoinOptions & {
    /** Whether this browser tab comes back as the same player after a reload. Do not then `leave()` as the page closes. */
    readonly remember?: boolean;
  } = {},
): Promise<Room<W>> {
  const { transport, defaults } = await routeTo(to, false);
  const transfers = (): Promise<typeof import('./transfer.ts')> => import('./transfer.ts');
  transport.follow = async (...given) => (await transfers()).follow(room, url as string, options, ...given);
  const join = async (remembered: string | undefined): Promise<Room<W>> => {
    const given = { ...defaults, ...options, resumeToken: options.resumeToken ?? remembered };
    // Only a pass has a full stop in it.
    return (given.resumeToken?.includes('.') ? (await transfers()).connectWithPass : connect)(world, transport, given);
  };
  const url = typeof to === 'string' || to instanceof URL ? String(to) : null;
  const room: Room<W> = await (options.remember ? joinRemembered(url ?? 'local', join) : join(undefined));
  if (url) internalsOf(room).dialled = { url, ticket: options.ticket };
  followVisibility(room as Pick<Room, 'hidden' | 'on'>);
  return room;
}

/** The real network to a room, and the options that go with it. */
export async function routeTo(
  to: string | URL | Channel,
  watching: boolean,
): Promise<{ transport: Transport; defaults: JoinOptions }> {
  const caller = watching ? 'watchRoom' : 'joinRoom';
  const local = typeof to === 'object' && to && 'addEventListener' in to;
  const dial = local ? (await import('./channel.ts')).dialChannel(to, caller) : dialUrl(to, caller, watching);
  // No deploy reaches a local host, and a script is better served by a prompt error.
  const waits = !local && typeof document !== 'undefined';
  const onWaiting: JoinOptions['onWaiting'] = ({ message }) =>
    console.warn(`${caller}: waiting for a deploy to reach the room: ${message}`);
  return { transport: { ...realTime, dial, manySockets: !local }, defaults: waits ? { onWaiting } : {} };
}

function dialUrl(url: string | URL, caller: string, watching: boolean): Transport['dial'] {
  const base = globalThis.location?.href;
  if (!url || !URL.canParse(url, base))
    throw new TypeError(`${caller}: expected a URL such as wss://host/rooms/lobby, got "${url}"`);
  const address = new URL(url, base);
  address.protocol = address.protocol.replace('http', 'ws');
  // The Worker chooses between the room and a relay before there is a hello to read.
  if (watching) address.searchParams.set(WATCH_PARAMETER, '');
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
