import type { MechanicRows } from '../../mechanic.ts';
import * as field from '../../world/fields.ts';

const { text, finite, positive } = field;
const pose = field.record({ position: field.listOf(finite, 3, 3), rotation: field.rotation });

/** One player's grips on one object. */
export const gripsField: field.Field<unknown> = field.listOf(
  field.record({ source: text, point: field.orNull(text), offset: pose, phase: finite, scale: positive, hand: pose }),
  0,
  2,
);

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
