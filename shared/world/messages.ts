import type { FieldType } from '../api/definition.ts';
import { MalformedError } from '../wire/bits.ts';
import { type Field, finite, flag, pick, record, text, vector } from './fields.ts';
import { copyData, copyJson, type Data } from './json.ts';

/** One of a game's own messages. */
export interface MessageKind {
  readonly name: string;
  readonly fields: Readonly<Record<string, FieldType>>;
}

export const FIELD_TYPES: Record<FieldType, Field<unknown>> = {
  string: text,
  number: finite,
  boolean: flag,
  vec3: vector,
  json: copyJson,
};

function checkPayload(kind: MessageKind, payload: unknown): Data {
  const fields = Object.fromEntries(Object.entries(kind.fields).map(([key, type]) => [key, FIELD_TYPES[type]]));
  return copyData(record(fields)(payload, kind.name), kind.name);
}

/** A message as it travels. Throws if the world does not declare it so. */
export function packMessage(
  kinds: readonly MessageKind[],
  type: string,
  payload: unknown,
): { type: 'message'; kind: number; payload: Data } {
  const kind = pick(kinds, type, 'message type');
  return { type: 'message', kind: kinds.indexOf(kind), payload: checkPayload(kind, payload) };
}

/** The other way. Throws a `MalformedError` if the world does not declare it so. */
export function readPayload(
  kinds: readonly MessageKind[],
  message: { kind: number; payload: Data },
): { type: string; payload: Data } {
  const kind = kinds[message.kind];
  if (!kind) throw new MalformedError(`the world has no message number ${message.kind}`);
  try {
    return { type: kind.name, payload: checkPayload(kind, message.payload) };
  } catch (error) {
    throw new MalformedError((error as Error).message);
  }
}
