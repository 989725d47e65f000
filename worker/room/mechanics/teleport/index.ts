import type { Vec3 } from '../../../../shared/math/vectors.ts';
import { checkTeleport } from '../../../../shared/mechanics/teleport/check.ts';
import type { Room } from '../../core.ts';
import type { RequestHandler, ServerMechanic } from '../../mechanic.ts';
import { jumpTo } from '../../poses/teleport.ts';

export function createTeleport(room: Room): ServerMechanic {
  const teleport: RequestHandler<'teleport', Vec3> = {
    check: ({ player, request }) =>
      checkTeleport(room.scene, player, request.point, player.stamps.nowMs - player.teleportedMs),
    allowed: ({ player, request }) => room.rules.ask('canTeleport', { player: player.view, position: request.point }),
    apply({ player, request }, eyes): undefined {
      player.teleportedMs = player.stamps.nowMs;
      jumpTo(room, player, { position: request.point, rotation: null }, eyes);
    },
  };

  return { requests: { teleport } };
}
