import type { FieldTable } from '../../../shared/scene/field-table.ts';
import type { CompiledWorld } from '../../../shared/world/compiled.ts';
import type { Field } from '../../../shared/world/fields.ts';
import { optional } from '../../../shared/world/fields.ts';

/** The checks for a table's fields in a row. */
export function fieldChecks(table: {
  all: readonly { key: string; row?: { check: Field<unknown> } }[];
}): Record<string, Field<unknown>> {
  return Object.fromEntries(table.all.flatMap(({ key, row }) => (row ? [[key, optional(row.check)]] : [])));
}

/** The fields in their stored form. With `onlyChanged`, those that still have their first value are left out. */
export function writeFields<State, Holder, Origin>(
  table: FieldTable<State, Holder, Origin>,
  state: NoInfer<State>,
  origin: NoInfer<Origin>,
  world: CompiledWorld,
  onlyChanged: boolean,
): Record<string, unknown> {
  const stored: Record<string, unknown> = {};
  for (const { key, row, initial } of table.all) {
    if (!row || (onlyChanged && state[key] === initial(origin))) continue;
    stored[key] = (row.write ? row.write(state[key], origin, world) : state[key]) ?? undefined;
  }
  return stored;
}

/** The fields of a row, as far as this world has a place for them. */
export function readFields<State, Holder, Origin>(
  table: FieldTable<State, Holder, Origin>,
  stored: Readonly<Record<string, unknown>>,
  origin: NoInfer<Origin>,
  world: CompiledWorld,
): Partial<State> {
  const state: Partial<Record<keyof State, unknown>> = {};
  for (const { key, row } of table.all) {
    if (!row || stored[key] === undefined) continue;
    const value = row.read ? row.read(stored[key] as never, origin, world) : stored[key];
    if (value !== undefined) state[key] = value;
  }
  return state as Partial<State>;
}
