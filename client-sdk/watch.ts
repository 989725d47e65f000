import type { World } from '../shared/api/definition.ts';
import type { Channel } from '../shared/wire/channel.ts';
import { connect } from './connection.ts';
import { asWatched, type WatchedRoom, type WatchOptions } from './core/watched-room.ts';
import { internalsOf, keepInternals } from './internals.ts';
import { routeTo } from './join.ts';
import type { Transport } from './transport.ts';

/**
 * Watches the room at a URL, or a local host's through a channel, without taking a seat. Rejects with a `JoinError` if
 * the game does not allow it. After that it reconnects by itself.
 */
export async function watchRoom<W extends World>(
  world: W,
  to: string | URL | Channel,
  options: WatchOptions = {},
): Promise<WatchedRoom<W>> {
  const { transport, defaults } = await routeTo(to, true);
  const room = await connectToWatch(world, transport, { ...defaults, ...options });
  if (typeof to === 'string' || to instanceof URL) internalsOf(room).dialled = { url: to, ticket: options.ticket };
  return room;
}

/** Watches a room over any transport. */
export async function connectToWatch<W extends World>(
  world: W,
  transport: Transport,
  { ticket, signal, onProgress, onWaiting }: WatchOptions,
): Promise<WatchedRoom<W>> {
  const room = await connect<World>(world, transport, { ticket, signal, onProgress, onWaiting }, { watching: true });
  return keepInternals(asWatched(room), internalsOf(room)) as unknown as WatchedRoom<W>;
}
