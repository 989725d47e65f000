import type { MechanicRows, RowForm } from '../../../shared/mechanic.ts';
import { ROWS } from '../../../shared/mechanics/rows.ts';
import { merge } from '../../../shared/merge.ts';
import { type FieldTable, OBJECT_FIELDS, PLAYER_FIELDS, PRIORITIES } from '../../../shared/scene/field-table.ts';
import type { ObjectState, PlayerState } from '../../../shared/scene/state.ts';
import type { CompiledWorld, Start } from '../../../shared/world/compiled.ts';
import { type Field, finite, flag, oneOf, optional, text } from '../../../shared/world/fields.ts';
import { transferRows } from './transfer-fields.ts';
import '../../../shared/mechanics/schemas.ts';

/** The fields that have a form in a row. */
export type RowFields<State, Origin> = readonly {
  readonly key: keyof State & string;
  readonly row: RowForm<unknown, Origin>;
  initial(origin: Origin): unknown;
}[];

const coreRows: MechanicRows = {
  object: {
    state: { check: text, read: (state: string, { kind }) => (kind.states.includes(state) ? state : undefined) },
  },
  player: {
    flying: { check: flag, write: (flying) => flying || undefined },
    ceilingY: { check: finite },
    priority: { check: oneOf(...PRIORITIES), write: (priority) => (priority === 'normal' ? undefined : priority) },
  },
};

function rowFields<State, Holder, Origin>(
  table: FieldTable<State, Holder, Origin>,
  part: keyof MechanicRows,
): RowFields<State, Origin> {
  const forms = merge([coreRows, transferRows, ...ROWS], part) as Record<string, RowForm<unknown, Origin>>;
  return table.all.flatMap(({ key, initial }) => (forms[key] ? { key, initial, row: forms[key] } : []));
}

export const OBJECT_ROW: RowFields<ObjectState, Start> = rowFields(OBJECT_FIELDS, 'object');
export const PLAYER_ROW: RowFields<PlayerState, CompiledWorld> = rowFields(PLAYER_FIELDS, 'player');

/** The checks for those fields in a row. */
export function fieldChecks<State, Origin>(fields: RowFields<State, Origin>): Record<string, Field<unknown>> {
  return Object.fromEntries(fields.map(({ key, row }) => [key, optional(row.check)]));
}

/** The fields in their stored form. With `onlyChanged`, those that still have their first value are left out. */
export function writeFields<State, Origin>(
  fields: RowFields<State, Origin>,
  state: NoInfer<State>,
  origin: NoInfer<Origin>,
  world: CompiledWorld,
  onlyChanged: boolean,
): Record<string, unknown> {
  const stored: Record<string, unknown> = {};
  for (const { key, row, initial } of fields) {
    if (onlyChanged && state[key] === initial(origin)) continue;
    stored[key] = (row.write ? row.write(state[key], origin, world) : state[key]) ?? undefined;
  }
  return stored;
}

/** The fields of a row, as far as this world has a place for them. */
export function readFields<State, Origin>(
  fields: RowFields<State, Origin>,
  stored: Readonly<Record<string, unknown>>,
  origin: NoInfer<Origin>,
  world: CompiledWorld,
): Partial<State> {
  const state: Partial<Record<keyof State, unknown>> = {};
  for (const { key, row } of fields) {
    if (stored[key] === undefined) continue;
    const value = row.read ? row.read(stored[key] as never, origin, world) : stored[key];
    if (value !== undefined) state[key] = value;
  }
  return state as Partial<State>;
}
