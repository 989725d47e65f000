import { isFiniteVector } from '../../../shared/math/vectors.ts';
import { merge } from '../../../shared/merge.ts';
import * as field from '../../../shared/world/fields.ts';
import { tagsField } from '../../../shared/world/fields.ts';
import { copyData, copyJson, isPlainObject, type Json } from '../../../shared/world/json.ts';
import { SOURCE_LIMIT_NAMES } from '../../../shared/world/limits.ts';
import {
  ADDRESSES,
  type AddressesRow,
  BUSY,
  type BusyRow,
  CHECKPOINT,
  type CheckpointRow,
  DEPARTED,
  departedKey,
  META,
  type MetaRow,
  NPCS,
  nameInKey,
  npcsKey,
  OBJECT,
  type ObjectRow,
  objectKey,
  PLAYER,
  type PlayerRow,
  ROOM,
  type Rows,
  SECRET,
  StorageError,
  type StoredData,
  type StoredPose,
  TASK,
  type TaskRow,
  TIMER,
  type TimerRow,
  TRANSIENT,
  type TransientRow,
} from '../host/storage-format.ts';
import type { ServerMechanic } from '../state/mechanic.ts';
import { fieldChecks, OBJECT_ROW, PLAYER_ROW } from './fields.ts';

/** A room's rows, each known to have its shape. Whether they fit the world is for loading to say. */
export interface Stored {
  meta?: MetaRow;
  room?: StoredData;
  checkpoint?: CheckpointRow;
  transient?: TransientRow;
  busy?: BusyRow;
  addresses?: AddressesRow;
  /** By row key. */
  readonly objects: Map<string, ObjectRow>;
  readonly players: PlayerRow[];
  /** From the rows that NPCs share. One that was stored before there were such rows is among `players`. */
  readonly npcs: PlayerRow[];
  readonly secrets: Map<string, Json>;
  readonly timers: Map<string, TimerRow>;
  readonly tasks: Map<string, TaskRow>;
}

type Check = field.Field<unknown>;
const { count, finite, flag, listOf, nonNegative, optional, orNull, pair, record, text } = field;

/** Checks what `record` does, but spends no time on optional keys that are left out, as most of an object's are. */
function sparseRecord(always: Record<string, Check>, sometimes: Record<string, Check>): Check {
  const fields = { ...always, ...sometimes };
  const whole = record(fields);
  const checks = new Map(Object.entries(fields));
  const required = Object.keys(always);
  return (value, path) => {
    if (!isPlainObject(value) || required.some((key) => value[key] === undefined)) return whole(value, path);
    for (const key in value) {
      const check = checks.get(key);
      if (!check) return whole(value, path);
      check(value[key], `${path}.${key}`);
    }
    return value;
  };
}

const data = record({ values: copyData, removed: listOf(text) });
const pose: Check = (value, path) => {
  const numbers = value as StoredPose;
  // A room may wake with thousands of poses, so the checks that can name a fault run only when there may be one.
  const isSound = Array.isArray(value) && isFiniteVector(value, 9) && numbers[7] > 0;
  if (isSound && Math.abs(numbers[3]) + Math.abs(numbers[4]) + Math.abs(numbers[5]) + Math.abs(numbers[6]) > 0.5)
    return;
  listOf(finite, 9, 9)(value, path);
  field.rotation(numbers.slice(3, 7), path);
  field.positive(numbers[7], path);
};
const offsetFields = { position: listOf(finite, 3, 3), rotation: field.rotation };
export const storedOffset = record(offsetFields);
const on = optional(record({ id: text, ...offsetFields }));
const goal = optional(record({ travel: finite, speed: field.positive }));
const poseFields = {
  pose: optional(pose),
  awake: optional(field.oneOf(true)),
  from: optional(listOf(finite, 3, 3)),
  on,
  goal,
};
const placeFields = { eyes: listOf(finite, 3, 3), heading: optional(finite), on, openIn: optional(finite) };

const metaRow = record({
  version: count,
  dataVersion: finite,
  worldHashes: listOf(finite, 1),
  bornMs: optional(finite),
  nextObject: count,
  nextPlayer: count,
  nextSpawn: count,
});
const objectRow = sparseRecord(
  { revision: nonNegative, kind: text, id: text },
  {
    destroyed: optional(field.oneOf(true)),
    ...poseFields,
    start: optional(pose),
    mount: optional(
      orNull(record({ object: orNull(text), player: orNull(count), socket: orNull(text), offset: storedOffset })),
    ),
    ...fieldChecks(OBJECT_ROW),
    data: optional(data),
  },
);
const overrides = record(Object.fromEntries(SOURCE_LIMIT_NAMES.map((name) => [name, optional(nonNegative)])));
const spent = record({ dials: nonNegative, rows: nonNegative, atMs: finite, bytes: optional(nonNegative) });
const playerRow = record({
  revision: nonNegative,
  number: count,
  name: text,
  account: orNull(text),
  npcKey: orNull(text),
  token: orNull(text),
  ...fieldChecks(PLAYER_ROW),
  seated: flag,
  awayUntilMs: orNull(finite),
  reprieved: optional(field.oneOf(true)),
  connectedMs: optional(finite),
  spent: optional(spent),
  ...placeFields,
  floor: listOf(finite, 3, 3),
  data,
  sources: listOf(record({ name: text, enabled: flag, overrides, tags: optional(tagsField) })),
});
const rowKey: Check = (value, path) => pair(text, text)(nameInKey(text(value, path)), path);
const checkpointRow = record({
  revision: nonNegative,
  objects: listOf(pair(rowKey, sparseRecord({}, poseFields))),
  players: listOf(pair(count, record(placeFields))),
});
const busyRow = record({ sinceMs: finite, warned: flag });
const timerRow = record({ dueMs: finite, data: copyJson });
const taskRow = record({
  name: text,
  input: copyJson,
  attempts: count,
  timeoutMs: nonNegative,
  order: nonNegative,
  runs: count,
  failures: count,
  retryMs: orNull(finite),
  contextId: optional(text),
});

/** Throws a `StorageError` that names the first damaged row. Rows with other keys are left alone. */
export function checkRows(rows: Rows, mechanics: readonly ServerMechanic[]): Stored {
  const stored: Stored = {
    objects: new Map(),
    players: [],
    npcs: [],
    secrets: new Map(),
    timers: new Map(),
    tasks: new Map(),
  };
  // The counters come first, because other rows are held against them.
  if (rows.size > 0) naming(META, () => take(stored, META, rows.get(META), mechanics));
  for (const [key, value] of rows) if (key !== META) naming(key, () => take(stored, key, value, mechanics));
  return stored;
}

/** Throws a `StorageError` if a departed player's row is damaged. */
export function checkDeparted(key: string, text: string, nextPlayer: number): PlayerRow {
  return naming(key, () => checkPlayer(JSON.parse(text), nextPlayer, (row) => key === departedKey(row) && !row.seated));
}

function transientCheck(mechanics: readonly ServerMechanic[]): Check {
  const parts = Object.entries(merge(mechanics, 'transients')).map(([key, { check }]) => [
    key,
    optional(listOf(check)),
  ]);
  return record({
    data: listOf(pair(text, copyData)),
    over: optional(listOf(finite)),
    links: listOf(pair(text, text)),
    ...Object.fromEntries(parts),
  });
}

function naming<Value>(key: string, check: () => Value): Value {
  try {
    return check();
  } catch (error) {
    // A guest's key holds their resume token, which must stay out of logs.
    const name = key.startsWith(`${DEPARTED}["guest"`) ? 'of a departed guest' : JSON.stringify(key);
    throw new StorageError(`row ${name} cannot be read: ${(error as Error).message}`);
  }
}

function checkPlayer(value: unknown, nextPlayer: number, isInPlace: (row: PlayerRow) => boolean): PlayerRow {
  playerRow(value, 'value');
  const row = value as PlayerRow;
  if (!isInPlace(row)) throw new Error('it is the row of another player');
  field.integerFrom(1, nextPlayer - 1)(row.number, 'number');
  return row;
}

function take(stored: Stored, key: string, value: unknown, mechanics: readonly ServerMechanic[]): void {
  const checked = <Row>(check: Check): Row => {
    check(value, 'value');
    return value as Row;
  };
  const { nextObject = 0, nextPlayer = 0 } = stored.meta ?? {};
  if (key === META) stored.meta = checked(metaRow);
  else if (key === ROOM) stored.room = checked(data);
  else if (key === CHECKPOINT) stored.checkpoint = checked(checkpointRow);
  else if (key === TRANSIENT) stored.transient = checked(transientCheck(mechanics));
  else if (key === BUSY) stored.busy = checked(busyRow);
  else if (key === ADDRESSES) stored.addresses = checked(listOf(pair(text, spent)));
  else if (key.startsWith(SECRET)) stored.secrets.set(key.slice(SECRET.length), copyJson(value, 'value'));
  else if (key.startsWith(TIMER)) stored.timers.set(key.slice(TIMER.length), timerRow(value, 'value'));
  else if (key.startsWith(TASK)) stored.tasks.set(key.slice(TASK.length), checked(taskRow));
  else if (key.startsWith(PLAYER)) {
    stored.players.push(checkPlayer(value, nextPlayer, ({ number }) => key === PLAYER + number));
  } else if (key.startsWith(NPCS)) {
    const isInPlace = ({ number, npcKey, seated }: PlayerRow): boolean =>
      key === npcsKey(number) && npcKey !== null && seated;
    stored.npcs.push(...listOf((row) => checkPlayer(row, 2 ** 31, isInPlace))(value, 'value'));
  } else if (key.startsWith(OBJECT)) {
    const row = checked<ObjectRow>(objectRow);
    if (key !== objectKey(row.kind, row.id)) throw new Error('it is the row of another object');
    if (row.start || row.id.startsWith('#')) {
      pose(row.start, 'value.start');
      field.integerFrom(1, nextObject)(Number(/^#([1-9]\d*)$/.exec(row.id)?.[1]), 'the number in its id');
    }
    stored.objects.set(key, row);
  }
}
