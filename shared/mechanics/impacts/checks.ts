import type { MechanicChecks } from '../../mechanic.ts';
import { direction, expected, listOf, nonNegative, numberFrom, positive, settings, text } from '../../world/fields.ts';

export const impactsChecks: MechanicChecks = {
  kind: {
    embed: settings(
      { minSpeed: positive, maxAngleDeg: numberFrom(0, 180), depth: nonNegative, into: listOf(text) },
      { tip: direction },
    ),
    damage: settings({ minSpeed: nonNegative, perSpeed: nonNegative }, { health: positive }),
  },
  checkKind({ embed, body }, path): void {
    if (embed && !body) expected(`${path}.body`, 'a body, for something that sticks', undefined);
  },
};
