import type { LockReason, Refusal } from '../../../../shared/api/reasons.ts';
import { candidateOf } from '../../../../shared/mechanics/lock/candidates.ts';
import { findTarget, objectTarget } from '../../../../shared/mechanics/lock/targets.ts';
import type { RequestContext, Mechanic } from '../../requests.ts';

/** For what rounding on the wire may have changed. */
const TOLERANCE = 0.05;

interface Pick {
  readonly ref: number;
  readonly reason: LockReason;
}

/** The rules' veto is one of the filters, so a vetoed pick gets a substitute like any other. */
export const lock: Mechanic<'lock', Pick> = {
  check(asked): Refusal | Pick {
    const { room, player, request } = asked;
    if (request.target !== null && room.world.lock && isAcquirable(asked))
      return { ref: request.target, reason: 'Chosen' };
    const [best] = room.locks.pool(player);
    return best ? { ref: best.ref, reason: 'Substituted' } : 'NoTarget';
  },
  apply({ room, player }, { ref, reason }): () => void {
    const before = player.lockTarget;
    room.locks.set(player, ref, reason);
    return () => room.locks.set(player, before, 'Cancelled');
  },
};

export const unlock: Mechanic<'unlock', object> = {
  check: () => ({}),
  apply({ room, player }): undefined {
    room.locks.set(player, null, 'Unlocked');
  },
};

/** Where it is now, or where the player was seeing it. */
function isAcquirable({ room, player, request }: RequestContext<'lock'>): boolean {
  const { scene, players, locks, rewind } = room;
  const target = findTarget(scene, players.values(), request.target);
  const object = scene.get(target?.object?.index);
  const seen = object ? rewind.seen(object, player.number, { seenMs: request.seenMs, sinceRelease: false }) : [];
  const places = object ? seen.map((at) => objectTarget(object, at)) : [];
  return !!target && [target, ...places].some((place) => candidateOf(scene, locks.seeker(player, TOLERANCE), place));
}
