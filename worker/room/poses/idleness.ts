import { shareOf } from '../../../shared/scene/shares.ts';
import type { Parts } from '../core.ts';
import type { LivePlayer } from '../state/live-player.ts';

export type IdleParts = Parts<'world' | 'ledger' | 'nowMs'>;

export function isIdle({ world, nowMs }: IdleParts, player: LivePlayer): boolean {
  return player.awayUntilMs === null && nowMs - player.activeMs > world.limits.idleTimeoutMs;
}

/** A player who sits still, or whose page has stalled, keeps their grips with no poses, but others may then take what they hold. */
export function updateIdleness(room: IdleParts, player: LivePlayer): void {
  if (player.awaited.length > 0) return;
  for (const source of player.sources) {
    const claim = shareOf(source.held?.claim, player.number);
    if (!source.held || !claim) continue;
    const isStalled =
      player.keepsGrips &&
      !player.local &&
      player.awayUntilMs === null &&
      room.nowMs - source.contactMs > source.limits.poseTimeoutMs;
    if (!!claim.idle === (isStalled || isIdle(room, player))) continue;
    // Their client has yet to hear that poses are wanted again.
    if (!isStalled) for (const each of player.sources) each.contactMs = room.nowMs;
    room.ledger.setShare(source.held, player.number, { ...claim, idle: claim.idle ? undefined : true });
  }
}
