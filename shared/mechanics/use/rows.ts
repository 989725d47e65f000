import type { MechanicRows } from '../../mechanic.ts';
import * as field from '../../world/fields.ts';

export const useDefaultsField: field.Field<unknown> = field.record({
  holdMs: field.optional(field.numberFrom(0, 60_000)),
  facingDeg: field.optional(field.numberFrom(0, 360)),
});

export const useRows: MechanicRows = {
  object: {
    usable: { check: field.flag, read: (stored: boolean, { kind }) => (kind.use ? stored : undefined) },
    owner: { check: field.count, renumber: (owner: number, numberOf) => numberOf(owner) },
  },
  player: {
    useDefaults: {
      check: useDefaultsField,
      write: (defaults) => (Object.keys(defaults).length > 0 ? defaults : undefined),
    },
  },
};
