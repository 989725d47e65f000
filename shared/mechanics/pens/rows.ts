import type { Ink } from '../../api/strokes.ts';
import type { MechanicRows } from '../../mechanic.ts';
import { record } from '../../world/fields.ts';
import { colorField, inkWith, widthField } from './ink.ts';

export const pensRows: MechanicRows = {
  object: {
    ink: {
      check: record({ color: colorField, width: widthField }),
      read: (stored: Ink, { kind }) => (kind.pen ? inkWith(stored, {}, 'ink') : undefined),
    },
  },
};
