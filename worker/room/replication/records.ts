import { startingState } from '../../../shared/scene/state.ts';
import { bucketOf, type Digests, digestsOf, playerKey, ROOM_KEY } from '../../../shared/wire/digests.ts';
import type { DownRecord, RecordOf } from '../../../shared/wire/downstream.ts';
import type { Data } from '../../../shared/world/json.ts';
import type { LiveObject, LivePlayer, Room } from '../state.ts';
import type { ObjectField, PlayerField } from './changes.ts';

const FLAGS = ['grabbable', 'usable', 'targetable', 'owner', 'closedPoints', 'health'] as const;

export function* changedState(room: Room): Iterable<DownRecord> {
  const { changes } = room;
  if (changes.roomData) yield { type: 'room', data: room.data };
  for (const [player, fields] of changes.players) yield playerRecord(player, fields);
  for (const [object, fields] of changes.objects) {
    yield objectRecord(object, fields.has('kind') ? new Set([...fields, ...differences(room, object)]) : fields);
  }
  yield* changes.events;
  yield* changes.removals;
}

/** Only what differs from the world, which the client has too, and none of the data that it says it has. */
export function* wholeState(room: Room, known: Digests): Iterable<DownRecord> {
  const { world, scene, changes } = room;
  const kept = unchangedBuckets(room, known);
  const isKept = (key: number): boolean => kept.has(bucketOf(key));
  yield { type: 'snapshot', kept: [...kept] };
  if (changes.pace?.otherHz) yield changes.pace;
  if (room.data !== world.data && !isKept(ROOM_KEY)) yield { type: 'room', data: room.data };
  for (const player of room.players.values()) {
    const joined = playerRecord(player, new Set(['joined']));
    yield isKept(playerKey(player.number)) ? { ...joined, data: undefined } : joined;
  }
  const placed: RecordOf<'placed'>['objects'][number][] = [];
  let nextIndex = 0;
  for (const object of scene.objects.values()) {
    const fields = differences(room, object).filter((field) => field !== 'data' || !isKept(object.index));
    if (
      fields.join() === 'rest' &&
      !object.kind.handle &&
      object.scale === object.start.scale &&
      object.index >= nextIndex
    ) {
      placed.push({ skip: object.index - nextIndex, pose: object });
      nextIndex = object.index + 1;
    } else if (fields.length > 0) {
      yield objectRecord(object, new Set(fields));
    }
  }
  if (placed.length > 0) yield { type: 'placed', objects: placed };
  yield* motionCoders(room);
  yield* changes.events;
  for (const { index } of world.starts) if (!scene.objects.has(index)) yield { type: 'gone', index };
}

/** Puts a client that has had a thin stream back in step with the shared coders. */
export function* sharedCoders(room: Room): Iterable<DownRecord> {
  for (const player of room.players.values())
    yield { type: 'player', number: player.number, stream: player.stream.describe(player) };
  yield* motionCoders(room);
}

function* motionCoders({ changes }: Room): Iterable<DownRecord> {
  for (const [{ index }, coder] of changes.moving) yield { type: 'moving', index, coder: [...coder.track.state] };
}

function unchangedBuckets(room: Room, known: Digests): Set<number> {
  const theirs = new Map(known.map(({ bucket, hash }) => [bucket, hash]));
  const ours = known.length > 0 ? digestsOf(sentData(room)) : [];
  return new Set(ours.filter(({ bucket, hash }) => theirs.get(bucket) === hash).map(({ bucket }) => bucket));
}

/** The data that a full snapshot holds. */
function* sentData({ data, world, players, scene }: Room): Iterable<[number, Data]> {
  if (data !== world.data) yield [ROOM_KEY, data];
  for (const player of players.values()) yield [playerKey(player.number), player.data];
  for (const object of scene.objects.values()) if (object.data !== object.start.data) yield [object.index, object.data];
}

export function settingsRecord(player: LivePlayer): DownRecord {
  return { type: 'settings', sources: player.sources.map(({ enabled, limits }) => ({ ...limits, enabled })) };
}

function differences({ world }: Room, object: LiveObject): ObjectField[] {
  const start = startingState(object.start);
  const spawned = object.index >= world.starts.length;
  const differs: Record<Exclude<ObjectField, 'jump'>, boolean> = {
    kind: spawned,
    rest: spawned || object.displaced,
    claim: object.claim !== null,
    use: object.use !== null,
    state: object.state !== start.state,
    mount: object.mount !== (spawned ? null : start.mount),
    ride: object.ride !== null,
    flags: FLAGS.some((flag) => object[flag] !== start[flag]),
    data: object.data !== start.data,
  };
  return (Object.keys(differs) as (keyof typeof differs)[]).filter((field) => differs[field]);
}

function objectRecord(object: LiveObject, fields: ReadonlySet<ObjectField>): RecordOf<'object'> {
  const { kind } = object;
  const scaled = object.scale !== 1 || object.start.scale !== 1 || kind.grab?.scale;
  const rest = {
    jump: fields.has('jump'),
    pose: kind.handle ? undefined : object,
    scale: scaled ? object.scale : undefined,
    travel: kind.handle ? object.travel : undefined,
  };
  return {
    type: 'object',
    index: object.index,
    kind: fields.has('kind') ? kind.index : undefined,
    rest: fields.has('rest') ? rest : undefined,
    claim: fields.has('claim') ? object.claim : undefined,
    use: fields.has('use') ? object.use : undefined,
    state: fields.has('state') ? kind.use?.states.indexOf(object.state as string) : undefined,
    mount: fields.has('mount') ? object.mount : undefined,
    ride: fields.has('ride') ? object.ride : undefined,
    flags: fields.has('flags') ? object : undefined,
    data: fields.has('data') ? object.data : undefined,
  };
}

function playerRecord(player: LivePlayer, fields: ReadonlySet<PlayerField>): RecordOf<'player'> {
  const joined = fields.has('joined');
  return {
    type: 'player',
    number: player.number,
    name: joined ? player.name : undefined,
    npc: joined ? player.npcKey !== null : undefined,
    lock: joined || fields.has('lock') ? player : undefined,
    away: joined || fields.has('away') ? player.awayUntilMs !== null : undefined,
    data: joined || fields.has('data') ? player.data : undefined,
    stream: joined ? player.stream.describe(player) : undefined,
  };
}
