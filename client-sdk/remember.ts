import type { Room } from './core/api.ts';
import { JoinError } from './transport.ts';

type Joined = Pick<Room, 'resumeToken' | 'on'>;

/**
 * Joins as the player that this tab last was in the room, if any. The token is in `sessionStorage`, and only while the
 * page is hidden or gone: a duplicated tab gets a copy of that storage, and would take this player's place.
 */
export async function joinRemembered<R extends Joined>(
  address: string,
  join: (resumeToken: string | undefined) => Promise<R>,
): Promise<R> {
  const token = withStorage((storage) => storage.getItem(`handhold ${address}`)) ?? undefined;
  const room = await join(token).catch((error: unknown) => {
    // The room was reset, or has forgotten this player.
    if (token !== undefined && error instanceof JoinError && error.reason === 'Unauthorized') return join(undefined);
    throw error;
  });
  remember(address, room);
  return room;
}

/** Keeps a room's token for an address, until the player leaves for good. */
export function remember(address: string, room: Joined): void {
  if (typeof document === 'undefined') return;
  const listening = new AbortController();
  const until = { signal: listening.signal };
  const keep = (wanted: boolean): void => store(address, wanted && room.resumeToken);
  keep(document.hidden);
  // A phone may discard a hidden page with no further event.
  document.addEventListener('visibilitychange', () => keep(document.hidden), until);
  document.defaultView?.addEventListener('pagehide', () => keep(true), until);
  room.on('closed', ({ reason }) => {
    listening.abort();
    keep(reason !== 'Left' && reason !== 'Kicked');
  });
}

export function store(address: string, token: string | false): void {
  const key = `handhold ${address}`;
  withStorage((storage) => (token ? storage.setItem(key, token) : storage.removeItem(key)));
}

/** Storage may be missing, blocked or full, and the player can still play. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}
