// What rooms send one another, and store meanwhile. All of it goes by names, so that it outlasts a deploy at either end.
import type { Joint } from '../../../shared/api/joints.ts';
import type { Pose } from '../../../shared/math/pose.ts';
import type { ReadonlyVec3 } from '../../../shared/math/vectors.ts';
import { poseField } from '../../../shared/scene/grips-field.ts';
import type { Awaited } from '../../../shared/scene/transfer-fields.ts';
import * as field from '../../../shared/world/fields.ts';
import { copyData, type Data } from '../../../shared/world/json.ts';
import { StorageError, type StoredFrame, type StoredMount } from '../host/storage-format.ts';
import { fieldChecks, OBJECT_ROW } from '../saving/fields.ts';
import { awaitedField } from '../saving/transfer-fields.ts';
import type { TransferError } from './parts.ts';

/** Ids and players' numbers are those of the room that is left. */
export interface Item {
  readonly id: string;
  readonly uid: string;
  readonly kind: string;
  /** In its load's frame, before any travel. */
  readonly pose: Pose;
  readonly scale: number;
  readonly travel: number;
  readonly linear: ReadonlyVec3;
  readonly angular: ReadonlyVec3;
  /** Where it began. */
  readonly start: Pose;
  readonly mount: StoredMount | null;
  readonly data: Data;
  /** The keys of its kind's data that it lacks. */
  readonly removed: readonly string[];
  /** Its stored fields, as in a row. */
  readonly fields: Readonly<Record<string, unknown>>;
}

/** Objects that keep their places among one another. Parents come first. */
export interface Load {
  /** The player who holds or wears it, in which case the frame is their body. */
  readonly bearer: number | null;
  readonly frame: Pose;
  /** The same on the deck that carried it. */
  readonly on: StoredFrame | null;
  readonly items: readonly Item[];
}

export interface Traveller {
  readonly number: number;
  readonly name: string;
  readonly account: string | null;
  readonly journey: string;
  readonly via: readonly string[];
  readonly data: Data;
  readonly private: Data;
  readonly things: readonly Awaited[];
  /** The uid of their seat, if that goes too. */
  readonly seat?: string | null;
  /** Their body in the frame of an earlier traveller's, with whom they carry something. */
  readonly beside?: { readonly number: number; readonly offset: Pose } | null;
}

export interface Parcel {
  readonly players: readonly Traveller[];
  readonly loads: readonly Load[];
  readonly data: Data;
}

export type Message = { readonly id: string; readonly from: string } & (
  | { readonly type: 'prepare'; readonly parcel: Parcel }
  | { readonly type: 'commit'; readonly parcel: Parcel; readonly passes: readonly string[] }
  | { readonly type: 'abort' | 'ask' }
  | { readonly type: 'release'; readonly account: string; readonly journey: string }
);

/** `later` says nothing, and has the message repeated. */
export type Reply =
  | { readonly type: 'prepared'; readonly passes: readonly string[] }
  | { readonly type: 'refused'; readonly error: TransferError; readonly final: boolean }
  | { readonly type: 'done' | 'later' };

interface Open {
  /** The room at the other end. */
  readonly peer: string;
  readonly sinceMs: number;
}

/** In the room that is left. */
export interface Outgoing extends Open {
  readonly role: 'outgoing';
  readonly parcel: Parcel;
  /** The name that the rules gave. */
  readonly wanted: string;
  /** The rooms of the failed tries that led to this one. */
  readonly tried?: readonly string[];
  /** With `overflow`, the instances that have no space. Another is being looked for while `peer` is among them. */
  readonly full: readonly string[] | null;
  /** One for each player. Once these are stored, the transfer is committed and can no longer fail. */
  readonly passes: readonly string[] | null;
}

/** In the far room, between `prepare` and `commit`. */
export interface Reservation extends Open {
  readonly role: 'reservation';
  readonly passes: readonly string[];
  readonly seats: number;
  readonly objects: number;
}

/** News, for a room that sends an account on, that its journey is over. */
export interface Release extends Open {
  readonly role: 'release';
  readonly account: string;
  readonly journey: string;
}

export type TransferRow = Outgoing | Reservation | Release;

export function itemsOf({ loads }: Parcel): Item[] {
  return loads.flatMap(({ items }) => items);
}

export function jointsOfItem({ fields }: Item): readonly Joint[] {
  return (fields.joints as { own: readonly Joint[] } | undefined)?.own ?? [];
}

type Check = field.Field<unknown>;
const { count, finite, flag, listOf, orElse, orNull, positive, record, text } = field;
const triple = listOf(finite, 3, 3);
const texts = listOf(text);

const item = record({
  id: text,
  uid: text,
  kind: text,
  pose: poseField,
  scale: positive,
  travel: finite,
  linear: triple,
  angular: triple,
  start: poseField,
  mount: orNull(record({ object: orNull(text), player: orNull(count), socket: orNull(text), offset: poseField })),
  data: copyData,
  removed: texts,
  fields: record(fieldChecks(OBJECT_ROW)),
});
const on = orNull(record({ id: text, position: triple, rotation: field.rotation }));
const parcelShape = record({
  players: listOf(
    record({
      number: count,
      name: text,
      account: orNull(text),
      journey: text,
      via: texts,
      data: copyData,
      private: copyData,
      things: awaitedField,
      seat: orElse(orNull(text), null),
      beside: orElse(orNull(record({ number: count, offset: poseField })), null),
    }),
  ),
  loads: listOf(record({ bearer: orNull(count), frame: poseField, on, items: listOf(item, 1) })),
  data: copyData,
});

const parcel: Check = (value, path) => {
  parcelShape(value, path);
  const { players, loads } = value as Parcel;
  const ids = itemsOf(value as Parcel).map(({ id }) => id);
  const isBorne = ({ bearer }: Load): boolean => bearer === null || players.some(({ number }) => number === bearer);
  if (new Set(ids).size < ids.length || !loads.every(isBorne))
    field.expected(`${path}.loads`, 'each object once, and bearers from the party', loads);
  return value;
};

function union(tag: string, common: Record<string, Check>, cases: Record<string, Record<string, Check>>): Check {
  return (value, path) => {
    const name = field.oneOf(...Object.keys(cases))((value as Record<string, unknown> | null)?.[tag], `${path}.${tag}`);
    const { parcel: sent, passes } = record({ [tag]: text, ...common, ...cases[name] })(value, path);
    if (sent && passes && (passes as string[]).length !== (sent as Parcel).players.length)
      field.expected(`${path}.passes`, 'one for each player', passes);
    return value;
  };
}

const message = union(
  'type',
  { id: field.rowName, from: text },
  {
    prepare: { parcel },
    commit: { parcel, passes: texts },
    abort: {},
    ask: {},
    release: { account: text, journey: text },
  },
);
const reply = union(
  'type',
  {},
  { prepared: { passes: texts }, refused: { error: text, final: flag }, done: {}, later: {} },
);
const row = union(
  'role',
  { peer: text, sinceMs: finite },
  {
    outgoing: { parcel, wanted: text, tried: orElse(texts, []), full: orNull(texts), passes: orNull(texts) },
    reservation: { passes: texts, seats: count, objects: count },
    release: { account: text, journey: text },
  },
);

/** Only where the fault is, since the rest of an error may quote private data. */
function placeOfFault(error: unknown): string {
  return error instanceof SyntaxError ? 'its JSON' : ((error as Error).message.split(':')[0] as string);
}

function read<Value>(check: Check, json: string, path: string): Value | string {
  try {
    return check(JSON.parse(json), path) as Value;
  } catch (error) {
    return placeOfFault(error);
  }
}

/** Each gives a string for what it cannot read. */
export const readMessage = (json: string): Message | string => read(message, json, 'message');
export const readReply = (json: string): Reply | string => read(reply, json, 'reply');

export function checkRow(key: string, value: unknown): TransferRow {
  try {
    return row(value, 'value') as TransferRow;
  } catch (error) {
    throw new StorageError(`row ${JSON.stringify(key)} cannot be read: ${placeOfFault(error)} is damaged`);
  }
}
