import type { FieldTable } from '../../../shared/scene/field-table.ts';
import { OBJECT_FIELDS, PLAYER_FIELDS } from '../../../shared/scene/field-table.ts';
import { bucketOf, type Digests, digestsOf, playerKey, ROOM_KEY } from '../../../shared/wire/digests.ts';
import { type DownRecord, FRAME_TIME_SPAN, type RecordOf } from '../../../shared/wire/downstream.ts';
import { dataOrPatch } from '../../../shared/wire/patches.ts';
import type { Data } from '../../../shared/world/json.ts';
import type { ObjectField, PlayerField } from '../state/changes.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { LivePlayer } from '../state/live-player.ts';
import type { RoomState } from '../state/room-state.ts';

/** A change's record for one viewer, by that viewer's player number. Null if it is not in the audience. */
export type Restricted = (viewer: number | null) => DownRecord | null;
/** Stands for all viewers at once, and so is in no restricted field's audience. */
const EVERYONE = undefined;

/** What has changed that everyone may see. It is coded once. */
export function* changedState(room: RoomState): Iterable<DownRecord> {
  const { changes } = room;
  const { sentData } = changes;
  const patched = <Whole extends { data?: Data }>(record: Whole, before: Data | undefined): Whole =>
    record.data && before ? { ...record, data: undefined, ...dataOrPatch(before, record.data) } : record;
  if (sentData.has(room)) yield patched({ type: 'room', data: room.data }, sentData.get(room));
  for (const [player, fields] of changes.players)
    if (isAnyPublic(PLAYER_FIELDS, fields))
      yield patched(playerRecord(player, fields, EVERYONE), fields.has('joined') ? undefined : sentData.get(player));
  for (const [object, fields] of changes.objects) {
    if (!isAnyPublic(OBJECT_FIELDS, fields)) continue;
    const all = fields.has('kind') ? new Set([...fields, ...differences(room, object, EVERYONE)]) : fields;
    yield patched(objectRecord(object, all, EVERYONE), fields.has('kind') ? undefined : sentData.get(object));
  }
  yield* changes.events;
  yield* changes.removals.values();
}

/** Even an empty record would tell everyone that something had changed. */
function isAnyPublic<State, Holder, Origin>(table: FieldTable<State, Holder, Origin>, fields: Set<string>): boolean {
  for (const key of fields) if (!table.byKey[key as keyof State]?.audience) return true;
  return false;
}

/** The changes to fields that have an audience of their own. */
export function restrictedChanges({ changes }: RoomState): Restricted[] {
  const found: Restricted[] = [];
  for (const [player, fields] of changes.players) {
    for (const { key, audience } of PLAYER_FIELDS.replicated) {
      if (!audience || player.gone || !(fields.has(key) || fields.has('joined'))) continue;
      found.push((viewer) =>
        audience(player, viewer) ? { type: 'player', number: player.number, [key]: player[key] } : null,
      );
    }
  }
  for (const [object, fields] of changes.objects) {
    for (const { key, audience, initial } of OBJECT_FIELDS.replicated) {
      if (!audience || object.destroyed || !fields.has(key)) continue;
      const before = changes.audiences.get(object)?.get(key);
      const recordOf = (value: unknown): DownRecord => ({ type: 'object', index: object.index, [key]: value });
      found.push((viewer) => {
        if (audience(object, viewer)) return recordOf(object[key]);
        return before?.(viewer) ? recordOf(initial(object.start)) : null;
      });
    }
  }
  return found;
}

/** Only what differs from the world, which the client has too, and none of the data that it says it has. */
export function* wholeState(room: RoomState, viewer: number | null, known: Digests): Iterable<DownRecord> {
  const { world, scene, changes } = room;
  const kept = unchangedBuckets(room, known);
  const isKept = (key: number): boolean => kept.has(bucketOf(key));
  yield { type: 'snapshot', kept: [...kept], rounds: Math.floor(Math.round(room.tickMs) / FRAME_TIME_SPAN) };
  if (changes.pace?.otherHz) yield changes.pace;
  if (room.data !== world.data && !isKept(ROOM_KEY)) yield { type: 'room', data: room.data };
  for (const player of room.players.values()) {
    const joined = playerRecord(player, new Set(['joined']), viewer);
    yield isKept(playerKey(player.number)) ? { ...joined, data: undefined } : joined;
  }
  const placed: RecordOf<'placed'>['objects'][number][] = [];
  let nextIndex = 0;
  for (const object of scene.objects.values()) {
    let fields = differences(room, object, viewer);
    if (fields.includes('data') && isKept(object.index)) fields = fields.filter((field) => field !== 'data');
    if (
      fields.length === 1 &&
      fields[0] === 'rest' &&
      !object.kind.guide &&
      object.scale === object.start.scale &&
      object.index >= nextIndex
    ) {
      placed.push({ skip: object.index - nextIndex, pose: object });
      nextIndex = object.index + 1;
    } else if (fields.length > 0) {
      yield objectRecord(object, new Set(fields), viewer);
    }
  }
  if (placed.length > 0) yield { type: 'placed', objects: placed };
  yield* motionCoders(room);
  yield* changes.events;
  for (const mechanic of room.mechanics) yield* mechanic.snapshot?.(kept) ?? [];
  for (const { index } of world.starts) if (!scene.objects.has(index)) yield { type: 'gone', index };
}

/** Puts a client that has had a thin stream back in step with the shared coders. */
export function* sharedCoders(room: RoomState): Iterable<DownRecord> {
  for (const player of room.players.values())
    yield { type: 'player', number: player.number, stream: player.stream.describe(player) };
  yield* motionCoders(room);
}

function* motionCoders({ changes }: RoomState): Iterable<DownRecord> {
  for (const [{ index }, coder] of changes.moving) yield { type: 'moving', index, coder: coder.save() };
}

function unchangedBuckets(room: RoomState, known: Digests): Set<number> {
  const theirs = new Map(known.map(({ bucket, hash }) => [bucket, hash]));
  const ours = known.length > 0 ? digestsOf(sentData(room)) : [];
  return new Set(ours.filter(({ bucket, hash }) => theirs.get(bucket) === hash).map(({ bucket }) => bucket));
}

/** The data that a full snapshot holds. */
function* sentData({ data, world, players, scene, mechanics }: RoomState): Iterable<[number, Data]> {
  for (const mechanic of mechanics) yield* mechanic.digests?.() ?? [];
  if (data !== world.data) yield [ROOM_KEY, data];
  for (const player of players.values()) yield [playerKey(player.number), player.data];
  for (const object of scene.objects.values()) if (object.data !== object.start.data) yield [object.index, object.data];
}

export function settingsRecord(player: LivePlayer): DownRecord {
  return {
    type: 'settings',
    sources: player.sources.map(({ enabled, limits, allowedTags }) => ({ ...limits, enabled, tags: allowedTags })),
  };
}

function differences({ world }: RoomState, object: LiveObject, viewer: number | null | typeof EVERYONE): ObjectField[] {
  const spawned = object.index >= world.starts.length;
  const fields: ObjectField[] = spawned ? ['kind', 'rest'] : object.displaced ? ['rest'] : [];
  for (const { key, initial, audience } of OBJECT_FIELDS.replicated) {
    if (audience && (viewer === EVERYONE || !audience(object, viewer))) continue;
    // A client cannot work out where a spawned object's guide was fixed.
    const known = spawned && key === 'mount' ? null : initial(object.start);
    if (object[key] !== known) fields.push(key);
  }
  return fields;
}

function objectRecord(
  object: LiveObject,
  fields: ReadonlySet<ObjectField>,
  viewer?: number | null,
): RecordOf<'object'> {
  const { kind } = object;
  const scaled = object.scale !== 1 || object.start.scale !== 1 || kind.resizable;
  const rest = {
    jump: fields.has('jump'),
    pose: kind.guide ? undefined : object,
    scale: scaled ? object.scale : undefined,
    travel: kind.guide ? object.travel : undefined,
  };
  return {
    type: 'object',
    index: object.index,
    kind: fields.has('kind') ? kind.index : undefined,
    rest: fields.has('rest') ? rest : undefined,
    ...visibleFields(OBJECT_FIELDS, object, fields, viewer),
  };
}

function playerRecord(
  player: LivePlayer,
  fields: ReadonlySet<PlayerField>,
  viewer?: number | null,
): RecordOf<'player'> {
  const joined = fields.has('joined');
  return {
    type: 'player',
    number: player.number,
    name: joined ? player.name : undefined,
    npc: joined ? player.npcKey !== null : undefined,
    away: joined || fields.has('away') ? player.awayUntilMs !== null : undefined,
    stream: joined ? player.stream.describe(player) : undefined,
    ...visibleFields(PLAYER_FIELDS, player, joined ? null : fields, viewer),
  };
}

/** Those of the `wanted` fields, or with null of all, that this viewer may see. */
function visibleFields<State, Holder, Origin>(
  table: FieldTable<State, Holder, Origin>,
  holder: NoInfer<State & Holder>,
  wanted: ReadonlySet<string> | null,
  viewer: number | null | typeof EVERYONE,
): Partial<State> {
  const visible: Partial<State> = {};
  for (const { key, audience } of table.replicated) {
    const allowed = !audience || (viewer !== EVERYONE && audience(holder, viewer));
    if (allowed && (!wanted || wanted.has(key))) visible[key] = holder[key];
  }
  return visible;
}
