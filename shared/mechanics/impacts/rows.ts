import type { MechanicRows } from '../../mechanic.ts';
import * as field from '../../world/fields.ts';

export const impactsRows: MechanicRows = {
  object: {
    health: {
      check: field.nonNegative,
      read: (stored: number, { kind }) => (kind.damage ? Math.min(kind.damage.health, stored) : undefined),
    },
  },
};
