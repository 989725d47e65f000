import type { LivePlayer } from '../../state/live-player.ts';
import type { ServerMechanic } from '../../state/mechanic.ts';
import { type ColocationParts, locate } from './colocation.ts';
import { type DetourParts, Detours } from './detours.ts';

/** Players who see their real room, and so cannot be moved. */
export function createPassthrough(room: ColocationParts & DetourParts): ServerMechanic {
  const detours = new Detours(room);

  /** The page that comes back may be another, and one that is still in passthrough says so first of all. */
  function forget(player: LivePlayer): void {
    if (player.inPassthrough) locate(room, player, { number: 0, realRoom: null });
  }

  return {
    notices: { passthrough: (player, notice) => locate(room, player, notice) },
    playerExtras: (player) => ({
      get inPassthrough(): boolean {
        return player.inPassthrough;
      },
    }),
    leadEyes: (player, head) =>
      player.inPassthrough && room.world.limits.wallChecks ? detours.lead(player, head) : head,
    onConnect: forget,
    onLeave: forget,
  };
}
