import type { MechanicChecks } from '../../mechanic.ts';
import {
  callback,
  finite,
  flag,
  listOf,
  nonNegative,
  numberFrom,
  oneOf,
  positive,
  settings,
  text,
  vector,
} from '../../world/fields.ts';

export const lockChecks: MechanicChecks = {
  kind: { target: settings({ point: vector, priority: finite }) },
  world: {
    lock: settings({
      distance: positive,
      coneDeg: numberFrom(1, 360),
      weights: settings({ angle: finite, distance: finite, priority: finite }),
      graceMs: nonNegative,
      whenLost: oneOf('release', 'switch'),
      whenLocked: oneOf('other', 'next'),
      players: flag,
      tags: listOf(text),
      teamKey: text,
      targetableIf: listOf(callback()),
    }),
  },
};
