import type { MechanicRows } from '../../../shared/mechanic.ts';
import { gripsField, poseField } from '../../../shared/scene/grips-field.ts';
import { type Field, flag, listOf, orElse, orNull, record, text } from '../../../shared/world/fields.ts';

export const awaitedField: Field<unknown> = listOf(
  record({
    uid: text,
    grips: gripsField,
    worn: orNull(record({ socket: orNull(text), offset: poseField })),
    cargo: orElse(listOf(record({ uid: text, offset: poseField })), []),
  }),
);

export const transferRows: MechanicRows = {
  object: { uid: { check: text, skipsReset: true }, arrived: { check: flag } },
  player: {
    awaited: { check: awaitedField, write: (awaited) => (awaited.length > 0 ? awaited : undefined) },
    journey: { check: record({ id: text, via: listOf(text), due: flag }) },
  },
};
