import type { MechanicRows } from '../../mechanic.ts';
import * as field from '../../world/fields.ts';

export const lockRows: MechanicRows = {
  object: {
    targetable: { check: field.flag, read: (stored: boolean, { kind }) => (kind.target ? stored : undefined) },
  },
  player: { targetable: { check: field.flag } },
};
