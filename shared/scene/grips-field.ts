import { type Field, finite, listOf, orNull, positive, record, rotation, text } from '../world/fields.ts';

export const poseField: Field<unknown> = record({ position: listOf(finite, 3, 3), rotation });

/** Checks one player's stored grips on one object. */
export const gripsField: Field<unknown> = listOf(
  record({ source: text, point: orNull(text), offset: poseField, phase: finite, scale: positive, hand: poseField }),
  0,
  2,
);
