import type { MechanicSchema, StateField } from '../../mechanic.ts';
import { objectId } from '../../scene/scene.ts';
import { flag, index, list, struct, type Values } from '../../wire/codecs.ts';
import type { CompiledWorld } from '../../world/compiled.ts';
import * as field from '../../world/fields.ts';

const records = { crossed: struct({ zone: index, ref: index, entered: flag }) };

declare module '../../mechanic.ts' {
  interface Records extends Values<typeof records> {}
}

declare module '../../scene/state.ts' {
  interface ObjectState extends Member {}
  interface PlayerState extends Member {}
}

/** Kept with the member and not with the zone, so that a crossing writes one short row, however full the zone is. */
export interface Member {
  /** The indexes of the zones that it is in. */
  zones: readonly number[];
}

export const NO_ZONES: readonly number[] = Object.freeze([]);

const zones: StateField<readonly number[], unknown, unknown> = {
  initial: () => NO_ZONES,
  codec: list(index, 2 ** 20),
  lifetime: 'stored',
  row: {
    check: field.listOf(field.text),
    skipsReset: true,
    rename: (ids: string[], idOf) => ids.map(idOf),
    write: (indexes, _origin, world) => (indexes.length > 0 ? indexes.map((zone) => objectId(world, zone)) : undefined),
    read: (ids: string[], _origin, world) => ids.map((id) => indexOfId(world, id)).filter((zone) => zone >= 0),
  },
};

function indexOfId({ starts }: CompiledWorld, id: string): number {
  return id.startsWith('#') ? starts.length + Number(id.slice(1)) - 1 : starts.findIndex((start) => start.id === id);
}

export const zonesSchema: MechanicSchema = { records, objectFields: { zones }, playerFields: { zones } };
