import type { MechanicChecks } from '../../mechanic.ts';
import {
  expected,
  flag,
  integerFrom,
  named,
  oneOf,
  positive,
  range,
  rotation,
  settings,
  vector,
} from '../../world/fields.ts';
import { MAX_HOLDERS } from '../../world/limits.ts';

export const grabChecks: MechanicChecks = {
  kind: {
    grab: settings({
      hands: oneOf(1, 2),
      players: integerFrom(1, MAX_HOLDERS),
      mode: oneOf('direct', 'physics'),
      by: oneOf('any', 'touch', 'ray'),
      points: named(settings({ position: vector, rotation, hand: oneOf('left', 'right'), mirror: flag }), 16),
      scale: range,
      release: oneOf('throw', 'drop', 'stay'),
      predict: flag,
      breakDistance: positive,
      ownerPredictionTolerance: positive,
      maxForce: positive,
    }),
    interact: flag,
  },
  checkKind({ grab, body, maxHolders, strike }, path): void {
    if (!grab) return;
    for (const { name, mirror, hand } of grab.points) {
      if (mirror && hand)
        expected(`${path}.grab.points.${name}.hand`, 'no hand, since a mirrored point is for both', hand);
    }
    if (!body && grab.mode === 'physics') expected(`${path}.body`, 'a body, for a physics grip', undefined);
    if (maxHolders > 1 && !body) expected(`${path}.body`, 'a body, for several players to carry', undefined);
    if (maxHolders > 1 && (grab.scale || strike))
      expected(`${path}.grab.players`, '1, for something that strikes or can be resized', maxHolders);
    if (grab.scale && grab.hands !== 2) expected(`${path}.grab.hands`, '2, for scaling', grab.hands);
    if (grab.scale && grab.scale[0] < 0.01) expected(`${path}.grab.scale`, 'at least 0.01', grab.scale);
  },
};
