import { useEffect, useInsertionEffect, useRef, useSyncExternalStore } from 'react';
import type { World } from '../../shared/api/definition.ts';
import type { KindName, KindOf, ObjectId, PlayerId, RoomData, WorldObjectId } from '../../shared/api/names.ts';
import type { Player, RoomObject } from '../../shared/api/views.ts';
import type { Room } from '../core/api.ts';
import type { RoomEvents } from '../core/api-events.ts';
import type { WatchedRoom } from '../core/watched-room.ts';
import { Changes } from './changes.ts';
import { snapshot, withoutPoses } from './snapshots.ts';

/** A joined or a watched room. Null stands for one that is still being joined. */
type AnyRoom<W extends World> = Room<W> | WatchedRoom<W> | null;

/** A copy of a player as they were at a render, without their poses. */
export type PlayerSnapshot<W extends World = World> = Omit<Player<W>, 'head' | 'heading' | 'left' | 'right' | 'pose'>;

/** A copy of an object as it was at a render, without its pose. Checking `kind` narrows it. */
export type ObjectSnapshot<W extends World = World, Kind extends KindName<W> = KindName<W>> = {
  [Each in Kind]: Omit<RoomObject<W, Each>, 'position' | 'rotation' | 'scale' | 'velocity' | 'travel'>;
}[Kind];

const NONE: readonly never[] = Object.freeze([]);
const never = () => (): void => {};

/**
 * A deep copy of whatever `select` reads from a room, such as its prompt or a pose. It renders again only when that
 * differs. `select` runs after every frame and message. A map or a set is not copied, so spread it into an array.
 */
export function useRoomValue<R extends { readonly world: World }, Value>(room: R, select: (room: R) => Value): Value;
export function useRoomValue<R extends { readonly world: World }, Value>(
  room: R | null,
  select: (room: R) => Value,
): Value | undefined;
export function useRoomValue<R extends object>(room: R | null, select: (room: R) => unknown): unknown {
  const changes = room && Changes.of(room);
  const last = useRef<unknown>(undefined);
  // React asks several times in each render, and must get the same answer.
  let version = -1;
  let value: unknown;
  function read(): unknown {
    if (!room || !changes || version === changes.version) return value;
    value = changes.read(() => snapshot(select(room), last.current));
    version = changes.version;
    last.current = value;
    return value;
  }
  return useSyncExternalStore(changes?.subscribe ?? never, read, read);
}

/** The room's data. Undefined while there is no room. */
export function useRoomData<W extends World>(room: NonNullable<AnyRoom<W>>): RoomData<W>;
export function useRoomData<W extends World>(room: AnyRoom<W>): RoomData<W> | undefined;
export function useRoomData(room: AnyRoom<World>): unknown {
  return useRoomValue(room, ({ data }) => data);
}

/** Everyone in the room, the local player included. */
export function usePlayers<W extends World>(room: AnyRoom<W>): readonly PlayerSnapshot<W>[] {
  return (useRoomValue(room, ({ players }) => Array.from(players.values(), withoutPoses)) ?? NONE) as never;
}

/** One player, or by default the local one. Undefined if they are not in the room. */
export function usePlayer<W extends World>(room: AnyRoom<W>, id?: PlayerId | null): PlayerSnapshot<W> | undefined {
  return useRoomValue(room, ({ players, me }) =>
    withoutPoses(id === undefined ? (me ?? undefined) : players.get(id)),
  ) as never;
}

/** The objects of one kind, or all. Each is compared after every frame, so in a large world name a kind. */
export function useObjects<W extends World, Kind extends KindName<W> = KindName<W>>(
  room: AnyRoom<W>,
  kind?: Kind,
): readonly ObjectSnapshot<W, Kind>[] {
  const found = useRoomValue(room as AnyRoom<World>, ({ objects }) =>
    [...objects.values()].filter((object) => kind === undefined || object.kind === kind).map(withoutPoses),
  );
  return (found ?? NONE) as never;
}

/** One object. Undefined if there is none with that id. */
export function useObject<W extends World, Id extends WorldObjectId<W>>(
  room: AnyRoom<W>,
  id: Id,
): ObjectSnapshot<W, KindOf<W, Id>> | undefined;
export function useObject<W extends World>(
  room: AnyRoom<W>,
  id: NoInfer<ObjectId<W>> | null,
): ObjectSnapshot<W> | undefined;
export function useObject(room: AnyRoom<World>, id: string | null): unknown {
  return useRoomValue(room, ({ objects }) => withoutPoses(objects.get(id)));
}

/** Listens while the component is mounted. The listener may be a new function in each render. */
export function useRoomEvent<W extends World, Name extends keyof RoomEvents<W>>(
  room: AnyRoom<W>,
  name: Name,
  listener: (event: RoomEvents<W>[Name]) => void,
): void {
  const latest = useRef(listener);
  const heard = useRef<WeakSet<object>>(null);
  useInsertionEffect(() => {
    latest.current = listener;
  });
  useEffect(() => {
    heard.current ??= new WeakSet();
    const known = heard.current;
    let isCatchingUp = true;
    const stop = room?.on(name, (event) => {
      // A room repeats its first and last events to each new listener, and StrictMode listens twice.
      if (isCatchingUp && known.has(event as object)) return;
      known.add(event as object);
      latest.current(event);
    });
    isCatchingUp = false;
    return stop;
  }, [room, name]);
}
