import type { Pose } from '../../../../shared/math/pose.ts';
import { copyPlacement } from '../../../../shared/math/pose.ts';
import { followGrips } from '../../../../shared/mechanics/grab/solve.ts';
import { type Claim, hasLimitedGrip } from '../../../../shared/scene/state.ts';
import type { PoseDriver } from '../../mechanic.ts';
import type { ClientState } from '../../state.ts';
import { findPlayer } from '../../state.ts';

/** Draws a held object from the hands that are drawn. */
export function createGripDriver(client: ClientState): PoseDriver<Claim> {
  const { scene, me } = client;

  /** A claim is told at once, but a hand that has only just appeared comes with the next tick. */
  function hasHands({ player, grips }: Claim): boolean {
    const holder = player === me.number ? undefined : findPlayer(client, player);
    for (const { source } of grips) if (holder && holder.histories[source]?.isEmpty !== false) return false;
    return true;
  }

  return {
    causeOf: (object, { claim }) => (claim?.grips.length && !hasLimitedGrip(object) && hasHands(claim) ? claim : null),
    advance(object, claim, previous, frameMs): void {
      if (claim.player !== me.number) return;
      const isNew = previous?.player !== me.number;
      if (isNew) object.pull = object.travel;
      if (object.kind.grab?.mode === 'physics') client.physicsGrip?.advance(object, isNew, frameMs);
    },
    place(out, object, claim): void {
      const own = claim.player === me.number;
      const hands: readonly Pose[] | undefined = own ? me.sources : findPlayer(client, claim.player)?.poses;
      if (object.kind.dragging) {
        if (!own) return;
        object.kind.dragging.drag(scene, object, claim, me.sources);
        out.travel = object.travel;
      } else if (!hands) {
        // Its holder has gone, and news of where it went is still being held back.
        copyPlacement(out, object);
      } else if (object.kind.grab?.mode !== 'physics') {
        followGrips(out, scene, object, claim, hands);
      } else {
        client.physicsGrip?.place(out, object, claim, hands);
      }
    },
  };
}
