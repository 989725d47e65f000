import type { Data, Json } from '../../../shared/world/json.ts';
import type { DataHolder } from '../state/live-object.ts';
import type { RoomState } from '../state/room-state.ts';

/** Logs what is stored and does not fit a world that the room has not run before. */
export function logMisfits(room: RoomState, keptAside: readonly { kind: string; id: string }[]): void {
  const { world, players, scene, journal } = room;
  for (const kind of new Set(keptAside.map((row) => row.kind))) {
    const ids = keptAside.filter((row) => row.kind === kind).map(({ id }) => id);
    journal.log('warn', 'keptAside', { kind, count: ids.length, ids: ids.slice(0, 20) });
  }
  const said = new Set<string>();
  logTypes(room, 'data', world.data, room);
  for (const player of players.values()) logTypes(room, 'playerData', world.playerData, player, said);
  for (const object of scene.objects.values())
    logTypes(room, `kinds.${object.kind.name}.data`, object.start.data, object, said);
}

/** The stored value stays. Null is taken to fit any type. */
export function logTypes(
  room: RoomState,
  path: string,
  first: Data,
  holder: DataHolder,
  said = new Set<string>(),
): void {
  for (const key of holder.ownKeys) {
    const [stored, expected] = [typeOf(holder.storedData, key), typeOf(first, key)];
    const name = `${path}.${key}`;
    if (stored && expected && stored !== expected && !said.has(name) && said.add(name))
      room.journal.log('warn', 'storedTypeDiffers', { name, stored, expected });
  }
}

function typeOf(data: Data, key: string): string | null {
  const value: Json = Object.hasOwn(data, key) ? (data[key] as Json) : null;
  return value === null ? null : Array.isArray(value) ? 'list' : typeof value;
}
