import type { MechanicRows } from '../../../shared/mechanic.ts';
import { gripsField } from '../../../shared/mechanics/grab/rows.ts';
import { type Field, finite, flag, listOf, orNull, record, rotation, text } from '../../../shared/world/fields.ts';

export const poseField: Field<unknown> = record({ position: listOf(finite, 3, 3), rotation });

export const awaitedField: Field<unknown> = listOf(
  record({
    uid: text,
    grips: gripsField,
    worn: orNull(record({ socket: orNull(text), offset: poseField })),
  }),
);

export const transferRows: MechanicRows = {
  object: { uid: { check: text, skipsReset: true } },
  player: {
    awaited: { check: awaitedField, write: (awaited) => (awaited.length > 0 ? awaited : undefined) },
    journey: { check: record({ id: text, via: listOf(text), due: flag }) },
  },
};
