import { useCallback, useInsertionEffect, useRef, useSyncExternalStore } from 'react';
import type { World } from '../../shared/api/definition.ts';
import type { Channel } from '../../shared/wire/channel.ts';
import type { JoinOptions, Room } from '../core/api.ts';
import type { WatchedRoom, WatchOptions } from '../core/watched-room.ts';
import { findVisit, holdVisit, IDLE, JOINING, keyOf, type Request } from './visits.ts';

/** How `useRoom` joins. A new `name`, or a new `ticket` that is a string, joins afresh. The rest are read when needed. */
export interface UseRoomOptions<Next extends World = World> extends Omit<JoinOptions, 'signal'> {
  /** Whether this browser tab comes back as the same player after a reload. */
  readonly remember?: boolean;
  /** The world of a room that the rules transfer the player to. Default: the world of the room that they leave. */
  readonly worldOf?: (name: string) => Next | Promise<Next>;
}

/** How a component's stay in a room is going. It is replaced when any of this changes. */
export interface RoomVisit<R> {
  /** Null until it is joined. A room that has closed stays, as does the last one during a transfer. */
  readonly room: R | null;
  /** `idle` while there is no address. A transfer is `joining` too. */
  readonly status: 'idle' | 'joining' | 'connected' | 'reconnecting' | 'closed';
  /** Why it is closed, unless by `room.leave()`. What the room or the network did is a `JoinError`, with a `reason`. */
  readonly error: Error | null;
  /** The name of the room that the player was last transferred to. */
  readonly transferredTo: string | null;
  /** Joins again once it is closed, as the same player if the room still knows them. */
  readonly rejoin: () => void;
}

/**
 * Is in a room for as long as the component is mounted and `to` is not null. Components that give the same arguments
 * share one seat, which outlasts a remount. On a server it joins nothing.
 */
export function useRoom<W extends World, Next extends World = W>(
  world: W,
  to: string | URL | Channel | null,
  options: UseRoomOptions<Next> = {},
): RoomVisit<Room<W> | Room<Next>> {
  return useVisit(to === null ? null : { world, to, options, watching: false }) as RoomVisit<never>;
}

/** Like `useRoom`, as a spectator. */
export function useWatchedRoom<W extends World>(
  world: W,
  to: string | URL | Channel | null,
  options: Omit<WatchOptions, 'signal'> = {},
): RoomVisit<WatchedRoom<W>> {
  return useVisit(to === null ? null : { world, to, options, watching: true }) as RoomVisit<never>;
}

function useVisit(request: Request | null): RoomVisit<unknown> {
  const key = request && keyOf(request);
  const latest = useRef(request);
  // Before any other effect, and never for a render that is thrown away.
  useInsertionEffect(() => {
    if (request) latest.current = request;
  });
  const subscribe = useCallback(
    (changed: () => void) => (key ? holdVisit(key, latest as { current: Request }, changed) : (): void => {}),
    [key],
  );
  const first = key ? JOINING : IDLE;
  return useSyncExternalStore(
    subscribe,
    () => (key && findVisit(key)?.state) || first,
    () => first,
  );
}
