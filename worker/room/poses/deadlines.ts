import type { Room } from '../core.ts';
import type { LivePlayer } from '../state/live-player.ts';
import { loseSource } from './packets.ts';

/** Ends what a player has been silent, untracked or still for too long to keep. */
export function enforceDeadlines(room: Room, player: LivePlayer): void {
  const { nowMs } = room;
  const { trackingLossGraceMs, idleTimeoutMs } = room.world.limits;
  for (const source of player.sources) {
    const lost = source.untrackedMs !== null && nowMs - source.untrackedMs > trackingLossGraceMs;
    if (lost) {
      source.untrackedMs = null;
      source.present = false;
      player.stream.changed(false);
    }
    if (!source.held) continue;
    if (lost || (!player.local && nowMs - source.contactMs > source.limits.poseTimeoutMs))
      loseSource(room, player, source, 'TrackingLost');
    else if (nowMs - player.activeMs > idleTimeoutMs) loseSource(room, player, source, 'Cancelled');
  }
  if (player.correctAtMs !== null && nowMs >= player.correctAtMs) {
    player.correctAtMs = null;
    room.changes.sendTo(player, { type: 'corrected', eyes: player.head.position });
  }
}

export function hasDeadline(player: LivePlayer): boolean {
  return player.correctAtMs !== null || player.sources.some((source) => source.held || source.untrackedMs !== null);
}

/** Time that the room itself lost is not the player's silence. */
export function postponeDeadlines(player: LivePlayer, byMs: number): void {
  player.activeMs += byMs;
  if (player.connection) player.connection.heardMs += byMs;
  for (const source of player.sources) {
    source.contactMs += byMs;
    if (source.untrackedMs !== null) source.untrackedMs += byMs;
  }
}
