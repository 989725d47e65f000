import type { MechanicChecks } from '../../mechanic.ts';
import { expected, type Field, flag, nonNegative, numberFrom, positive, settings } from '../../world/fields.ts';
import type { PlayerBody } from './definition.ts';

const size = numberFrom(0.02, 3);

const capsule = settings({ radius: size, height: size });
const sizes = { head: settings({ radius: size }), torso: capsule, legs: capsule };

export const sizesField: Field<object> = settings(sizes);

export function checkTorso({ radius, height }: PlayerBody['torso'], path: string): void {
  if (height < 2 * radius) expected(`${path}.torso.height`, `at least twice the radius of ${radius}`, height);
}

export const hitboxesChecks: MechanicChecks = {
  kind: { blocks: flag },
  world: {
    playerBody: settings({
      ...sizes,
      hands: settings({ radius: numberFrom(0.02, 0.3), maxForce: positive }),
      minSpeed: nonNegative,
    }),
  },
  checkRules({ onTouch }, { playerBody }): void {
    if (onTouch && !playerBody?.hands)
      throw new TypeError('rules.onTouch: it can never run, since the world has no playerBody.hands');
  },
  checkWorld({ playerBody }): void {
    if (playerBody) checkTorso(playerBody.torso, 'playerBody');
  },
};
