import type { Start } from '../../../shared/world/compiled.ts';
import type { Parts } from '../core.ts';
import type { LiveObject } from '../state/live-object.ts';

type UidParts = Parts<'name' | 'world' | 'saver' | 'traces' | 'setObjectField'>;

/** A deploy that gives an id another kind makes another object, and so does erasing the room. */
function firstUid({ name, saver }: UidParts, { id, kind }: Start): string {
  return `${name}/${(saver.bornMs ?? 0).toString(36)}/${id.startsWith('#') ? id : `${kind.name}/${id}`}`;
}

export function uidOf(room: UidParts, object: LiveObject): string {
  return object.uid ?? firstUid(room, object.start);
}

/** Whether this room's world is where that object began. */
export function beganAs(room: UidParts, start: Start, uid: string): boolean {
  const first = firstUid(room, start);
  return uid.startsWith(first) && /^(\+\d+)?$/.test(uid.slice(first.length));
}

export function countDeparture({ world, traces }: UidParts, { index, id }: LiveObject): void {
  if (index < world.starts.length)
    traces.set('departures', id, { count: (traces.get('departures', id)?.count ?? 0) + 1 });
}

/** What a reset makes in place of one of the world's objects that was sent away is another object. */
export function renewUid(room: UidParts, object: LiveObject): void {
  const count = object.index < room.world.starts.length && room.traces.get('departures', object.id)?.count;
  if (count) room.setObjectField(object, 'uid', `${firstUid(room, object.start)}+${count}`);
}
