import type { ReadonlyVec3, Rules } from 'handhold';
import type { DemoWorld } from '../../world.ts';
import { FRONT_X } from '../vault/world.ts';

const WAY_BACK = [-1.4, 0, 1.5];

/** Beyond the walls or under the floor, or above the vault, which has no roof and must be entered by its doors. */
function isAstray([x, y, z]: ReadonlyVec3): boolean {
  const isOverVault = y > 2.9 && x < FRONT_X && Math.abs(z - 0.8) < 2.3;
  return Math.abs(x) > 6.3 || Math.abs(z + 1) > 5.8 || y < 0 || isOverVault;
}

export const courtyard: Rules<DemoWorld> = {
  // Nobody teleports on to the furniture.
  canTeleport: (_room, { position }) => position[1] < 0.2,
  // A climber can throw themselves a long way, and the world's bounds bring back only objects.
  onTick(room) {
    for (const player of room.players.values()) if (isAstray(player.head.position)) player.teleport(WAY_BACK);
  },
};
