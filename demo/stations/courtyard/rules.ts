import type { Rules } from 'handhold';
import type { DemoWorld } from '../../world.ts';

export const courtyard: Rules<DemoWorld> = {
  // Nobody stands on the furniture.
  canTeleport: (_room, { position }) => position[1] < 0.2,
};
