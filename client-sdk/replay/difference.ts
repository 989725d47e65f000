import { type Data, sameData } from '../../shared/world/json.ts';
import type { WatchedRoom } from '../core/watched-room.ts';

/** What a room lists: the key that names one in an event, and the events of its coming and going. */
const LISTS = {
  players: ['player', 'playerJoined', 'playerLeft'],
  objects: ['object', 'spawned', 'destroyed'],
  strokes: ['stroke', 'drawn', 'erased'],
} as const;

interface Facts {
  readonly id: string | null;
  readonly data?: Data;
  readonly state?: string | null;
}

/** What there is at one moment: a copy of the facts of each view, and of the room's own. */
export interface Census {
  readonly room: Facts;
  readonly views: ReadonlyMap<object, Facts & { readonly list: keyof typeof LISTS }>;
}

export function censusOf(room: WatchedRoom | undefined): Census {
  const views = new Map<object, Facts & { readonly list: keyof typeof LISTS }>();
  for (const list of Object.keys(LISTS) as (keyof typeof LISTS)[]) {
    const listed: ReadonlyMap<string, Facts> | undefined = room?.[list];
    for (const view of listed?.values() ?? [])
      views.set(view, { list, id: view.id, data: view.data, state: view.state });
  }
  return { room: { id: null, data: room?.data }, views };
}

/** The events that bring a game from one moment to another, whatever lay between. */
export function* eventsBetween(before: Census, after: Census): Iterable<[name: string, event: object]> {
  for (const [view, { list }] of [...before.views].reverse())
    if (!after.views.has(view)) yield [LISTS[list][2], { [LISTS[list][0]]: view }];
  yield* changes(before.room, after.room);
  for (const [view, facts] of after.views) {
    const was = before.views.get(view);
    if (was) yield* changes(was, facts);
    else yield [LISTS[facts.list][1], { [LISTS[facts.list][0]]: view }];
  }
}

function* changes(was: Facts, { id, data, state }: Facts): Iterable<[string, object]> {
  if (was.data && data && !sameData(was.data, data)) yield ['dataChanged', { id }];
  if (was.state && state && was.state !== state) yield ['stateChanged', { object: id, state, previous: was.state }];
}
