import { pointToRoom, ROOM_FRAME } from '../../../../shared/math/pose.ts';
import { newVec3, type Vec3 } from '../../../../shared/math/vectors.ts';
import { checkTeleport } from '../../../../shared/mechanics/teleport/check.ts';
import type { Parts } from '../../core.ts';
import { canStandAt } from '../../motion/ground.ts';
import { jumpTo, type TeleportParts } from '../../poses/teleport.ts';
import type { RequestHandler, ServerMechanic } from '../../state/mechanic.ts';

export function createTeleport(room: TeleportParts & Parts<'rules' | 'history'>): ServerMechanic {
  const teleport: RequestHandler<'teleport', { position: Vec3; eyes: Vec3 }> = {
    check({ player, request, packet }) {
      // It was aimed from where the player stood before the rules moved them.
      if (packet === 'stale' && room.history.isOutdated(player, player.teleportedMs)) return 'InvalidPose';
      const frame = request.frame === undefined ? ROOM_FRAME : room.scene.get(request.frame);
      if (!frame) return 'NotReachable';
      const position = pointToRoom(newVec3(), frame, request.point);
      const eyes = checkTeleport(room.scene, player, position, player.stamps.nowMs - player.teleportedMs);
      if (typeof eyes === 'string') return eyes;
      const isHeldUp = room.support.allows(player, eyes[1]) || canStandAt(room.scene, player.number, position);
      return isHeldUp ? { position, eyes } : 'NotReachable';
    },
    allowed: ({ player }, { position }) => room.rules.ask('canTeleport', { player: player.view, position }),
    apply({ player }, { position, eyes }): undefined {
      player.teleportedMs = player.stamps.nowMs;
      jumpTo(room, player, { position, rotation: null }, { eyes, isOwnChoice: true });
    },
  };

  return { requests: { teleport } };
}
