import type { MechanicRows } from '../../mechanic.ts';
import * as field from '../../world/fields.ts';

export const grabRows: MechanicRows = {
  object: {
    grabbable: { check: field.flag, read: (stored: boolean, { kind }) => (kind.grab ? stored : undefined) },
    closedPoints: {
      check: field.listOf(field.text),
      write: (closed, { kind }) => kind.grab?.points.filter((_, i) => closed & (1 << i)).map(({ name }) => name),
      read: (names: string[], { kind }) =>
        kind.grab?.points.reduce((closed, { name }, i) => (names.includes(name) ? closed | (1 << i) : closed), 0),
    },
  },
};
