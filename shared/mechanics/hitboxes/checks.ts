import type { MechanicChecks } from '../../mechanic.ts';
import { expected, flag, nonNegative, numberFrom, positive, settings } from '../../world/fields.ts';

const size = numberFrom(0.02, 3);

export const hitboxesChecks: MechanicChecks = {
  kind: { blocks: flag },
  world: {
    playerBody: settings({
      head: settings({ radius: size }),
      torso: settings({ radius: size, height: size }),
      hands: settings({ radius: numberFrom(0.02, 0.3), maxForce: positive }),
      minSpeed: nonNegative,
    }),
  },
  checkRules({ onTouch }, { playerBody }): void {
    if (onTouch && !playerBody?.hands)
      throw new TypeError('rules.onTouch: it can never run, since the world has no playerBody.hands');
  },
  checkWorld({ playerBody }): void {
    const torso = playerBody?.torso;
    if (torso && torso.height < 2 * torso.radius)
      expected('playerBody.torso.height', `at least twice the radius of ${torso.radius}`, torso.height);
  },
};
