import { shareOf } from '../../../shared/scene/shares.ts';
import type { Room } from '../core.ts';
import type { LivePlayer, LiveSource } from '../state/live-player.ts';
import { isIdle, updateIdleness } from './idleness.ts';
import { loseSource } from './packets.ts';

/** Ends what a player has been silent or untracked for too long to keep. */
export function enforceDeadlines(room: Room, player: LivePlayer): void {
  const { nowMs } = room;
  const { trackingLossGraceMs } = room.world.limits;
  updateIdleness(room, player);
  for (const source of player.sources) {
    const lost = source.untrackedMs !== null && nowMs - source.untrackedMs > trackingLossGraceMs;
    if (lost) {
      source.untrackedMs = null;
      source.present = false;
      player.stream.changed(false);
    }
    if (!source.held || player.awaited.length > 0) continue;
    const silentMs = player.local || shareOf(source.held.claim, player.number)?.idle ? 0 : nowMs - source.contactMs;
    if (lost) loseSource(room, player, source, 'TrackingLost', 'the hand was not tracked');
    else if (silentMs > source.limits.poseTimeoutMs)
      loseSource(room, player, source, 'TrackingLost', `no pose came for ${Math.round(silentMs)} ms`);
  }
  if (player.correctAtMs !== null && nowMs >= player.correctAtMs) {
    player.correctAtMs = null;
    room.changes.sendTo(player, { type: 'corrected', eyes: player.head.position });
  }
}

export function hasDeadline(room: Room, player: LivePlayer): boolean {
  const isWatched = ({ held, untrackedMs }: LiveSource): boolean =>
    untrackedMs !== null ||
    (!!held && player.awaited.length === 0 && !(shareOf(held.claim, player.number)?.idle && isIdle(room, player)));
  return player.correctAtMs !== null || player.sources.some(isWatched);
}

/** Time that the room itself lost is not the player's silence. */
export function postponeDeadlines(player: LivePlayer, byMs: number): void {
  player.activeMs += byMs;
  if (player.connection) player.connection.heardMs += byMs;
  if (player.awayUntilMs !== null) keepSeatUntil(player, player.awayUntilMs + byMs);
  for (const source of player.sources) {
    source.contactMs += byMs;
    if (source.untrackedMs !== null) source.untrackedMs += byMs;
  }
}

export function keepSeatUntil(player: LivePlayer, untilMs: number): void {
  // The length of the last visit is worked out from these two.
  player.connectedMs += untilMs - (player.awayUntilMs ?? untilMs);
  player.awayUntilMs = untilMs;
}
