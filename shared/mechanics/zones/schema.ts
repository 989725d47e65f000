import type { MechanicSchema, StateField } from '../../mechanic.ts';
import { flag, index, list, struct, type Values } from '../../wire/codecs.ts';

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
};

export const zonesSchema: MechanicSchema = { records, objectFields: { zones }, playerFields: { zones } };
