import type { World, WorldDefinition } from '../api/definition.ts';
import { OBJECT_FIELDS, PLAYER_FIELDS } from '../scene/field-table.ts';
import { type Additions, RECORDS } from '../wire/additions.ts';
import { declareWorld } from '../world/declare.ts';

/** What the mechanics add to a frame. Their numbers change as mechanics come and go, so a recording has their names. */
export const NUMBERED: Readonly<Record<'records' | 'objectFields' | 'playerFields', Additions>> = {
  records: RECORDS,
  objectFields: OBJECT_FIELDS.additions,
  playerFields: PLAYER_FIELDS.additions,
};

/** The body of a `world` segment, as JSON. */
export interface RecordedWorld {
  readonly hash: number;
  readonly names: Readonly<Record<keyof typeof NUMBERED, string[]>>;
  readonly definition: WorldDefinition;
}

/** The world as every page has it, but for its code and for what only a player would be shown. */
export function packWorld({ hash, definition }: World): Uint8Array {
  const names = Object.fromEntries(Object.entries(NUMBERED).map(([sort, { names }]) => [sort, Array.from(names)]));
  const playerPrivate = definition.playerPrivate && {};
  return new TextEncoder().encode(toJson({ hash, names, definition: { ...definition, playerPrivate } }));
}

/** It keeps the hash of the world that was packed, so a room takes it for its own. */
export function unpackWorld({ hash, definition }: RecordedWorld): World {
  return { ...declareWorld(definition), hash };
}

/** A condition is a function, or an object that holds one. */
function isCode(value: unknown): boolean {
  return typeof value === 'function' || typeof (value as { clientOnly?: unknown } | null)?.clientOnly === 'function';
}

/** Unlike `JSON.stringify`, it keeps typed arrays as lists, and infinite limits as numbers too large to be finite. */
function toJson(value: unknown): string {
  if (value === Infinity || value === -Infinity) return `${Math.sign(value)}e999`;
  if (typeof value !== 'object' || !value) return JSON.stringify(value) ?? 'null';
  if (ArrayBuffer.isView(value)) return `[${(value as Float64Array).join()}]`;
  // A level may have a million of them.
  if (Array.isArray(value) && value.every(Number.isFinite)) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.flatMap((item) => (isCode(item) ? [] : toJson(item)))}]`;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined && !isCode(item));
  return `{${entries.map(([key, item]) => `${JSON.stringify(key)}:${toJson(item)}`)}}`;
}
