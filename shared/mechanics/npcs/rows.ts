import type { MechanicRows } from '../../mechanic.ts';
import { gripsField } from '../../scene/grips-field.ts';
import * as field from '../../world/fields.ts';
import type { Carried, Walk } from './schema.ts';

export const speedField: field.Field<number> = field.numberFrom(0.05, 20);
export const withinField: field.Field<number> = field.numberFrom(0, 1000);

const { settings, finite, flag, text, vector, rotation } = field;
const pose = { position: vector, rotation };
const hands = field.named(settings({ aim: field.record(pose) }, pose));
const to: field.Field<unknown> = (value, path) =>
  typeof value === 'string' ? value : field.listOf(finite, 3, 3)(value, path);

export const npcsRows: MechanicRows = {
  player: {
    carried: {
      check: field.listOf(field.record({ id: text, grips: gripsField })),
      write: (carried) => (carried.length > 0 ? carried : undefined),
      rename: (carried: readonly Carried[], idOf) => carried.map(({ id, grips }) => ({ id: idOf(id), grips })),
    },
    stoop: { check: finite, write: (stoop) => stoop || undefined },
    walk: {
      check: settings(
        { on: text, heading: finite, ranged: flag, told: flag, hands },
        { to, speed: speedField, within: withinField },
      ),
      rename: (walk: Walk, idOf) => ({
        ...walk,
        to: typeof walk.to === 'string' ? idOf(walk.to) : walk.to,
        on: walk.on && idOf(walk.on),
      }),
    },
  },
};
