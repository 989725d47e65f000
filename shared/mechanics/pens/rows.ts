import type { Ink } from '../../api/strokes.ts';
import type { MechanicRows } from '../../mechanic.ts';
import * as field from '../../world/fields.ts';
import { MAX_PACKED_LENGTH, MAX_STROKE_POINTS, PACKED } from './grid.ts';
import { colorField, inkWith, widthField } from './ink.ts';
import { KEY_BITS, type Luggage } from './schema.ts';

const ink = field.record({ color: colorField, width: widthField });

const packed: field.Field<string> = (value, path) =>
  typeof value === 'string' && value.length <= MAX_PACKED_LENGTH && PACKED.test(value)
    ? value
    : field.expected(path, 'packed points', value);

/** What a stored stroke has, wherever it is. */
export const STROKE_FIELDS = {
  player: field.count,
  key: field.integerFrom(0, 2 ** KEY_BITS - 1),
  onCanvas: field.flag,
  scale: field.scale,
  count: field.integerFrom(1, MAX_STROKE_POINTS),
  packed,
};

export const pensRows: MechanicRows = {
  object: {
    ink: { check: ink, read: (stored: Ink, { kind }) => (kind.pen ? inkWith(stored, {}, 'ink') : undefined) },
    luggage: {
      check: field.listOf(field.record({ ...STROKE_FIELDS, ink })),
      // An author who stays behind has no id in the far room.
      renumber: (stored: Luggage[], numberOf) =>
        stored.map((each) => ({ ...each, player: numberOf(each.player) ?? 0 })),
    },
  },
};
