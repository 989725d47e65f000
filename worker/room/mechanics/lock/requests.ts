import type { LockReason, Refusal } from '../../../../shared/api/reasons.ts';
import { candidateOf } from '../../../../shared/mechanics/lock/candidates.ts';
import { findTarget, objectTarget } from '../../../../shared/mechanics/lock/targets.ts';
import type { RequestContext, RequestHandler, ServerMechanic } from '../../state/mechanic.ts';
import type { LockParts, Locks } from './locks.ts';

/** For what rounding on the wire may have changed. */
const TOLERANCE = 0.05;

interface Pick {
  readonly ref: number;
  readonly reason: LockReason;
}

export function lockRequests(room: LockParts, locks: Locks): ServerMechanic['requests'] {
  /** The rules' veto is one of the filters, so a vetoed pick gets a substitute like any other. */
  const lock: RequestHandler<'lock', Pick> = {
    check(context): Refusal | Pick {
      const { player, request } = context;
      if (request.target !== null && room.world.lock && isAcquirable(context))
        return { ref: request.target, reason: 'Chosen' };
      const [best] = locks.pool(player);
      return best ? { ref: best.ref, reason: 'Substituted' } : 'NoTarget';
    },
    isAtomic: true,
    apply({ player }, { ref, reason }): undefined {
      locks.set(player, ref, reason);
    },
  };

  const unlock: RequestHandler<'unlock', object> = {
    check: () => ({}),
    apply({ player }): undefined {
      locks.set(player, null, 'Unlocked');
    },
  };

  /** Where it is now, or where the player was seeing it. */
  function isAcquirable({ player, request }: RequestContext<'lock'>): boolean {
    const { scene, players, lag } = room;
    const target = findTarget(scene, players.values(), request.target);
    const object = scene.get(target?.object?.index);
    const seen = object ? lag.placesSeen(player, object, request) : [];
    const places = object ? seen.map((at) => objectTarget(object, at)) : [];
    return !!target && [target, ...places].some((place) => candidateOf(scene, locks.seeker(player, TOLERANCE), place));
  }

  return { lock, unlock };
}
