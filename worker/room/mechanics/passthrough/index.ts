import { jumpTo, type TeleportParts } from '../../poses/teleport.ts';
import type { LivePlayer } from '../../state/live-player.ts';
import type { ServerMechanic } from '../../state/mechanic.ts';
import { type ColocationParts, locate } from './colocation.ts';
import { type DetourParts, Detours } from './detours.ts';

/** Players who see their real room, and so cannot be moved. */
export function createPassthrough(room: ColocationParts & DetourParts & TeleportParts): ServerMechanic {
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
    // Their rig cannot fall, so a teleport into the air goes on to the ground.
    onPoses(player, { teleported }): void {
      if (!teleported || !player.inPassthrough) return;
      const ground = room.support.dropOf(player);
      if (ground) jumpTo(room, player, { position: ground, rotation: null });
    },
    onConnect: forget,
    onLeave: forget,
  };
}
