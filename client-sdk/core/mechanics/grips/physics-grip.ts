import { blendPoses, newPlacement } from '../../../../shared/math/pose.ts';
import { smoothstep } from '../../../../shared/math/vectors.ts';
import { followGrips, solveGrips } from '../../../../shared/mechanics/grab/solve.ts';
import type { ClientState, PhysicsGrip, ShownObject } from '../../state.ts';

const BLEND_MS = 60;

const solved = newPlacement();

/** Its holder sees it in the hand until the room's body falls behind. Others see the room's body. */
export function createPhysicsGrip({ scene, me }: ClientState): PhysicsGrip {
  /** How much of the server's pose the holder is shown. */
  const blends = new WeakMap<ShownObject, number>();
  return {
    advance(object, isNew, frameMs): void {
      const tolerance = object.kind.grab?.ownerPredictionTolerance as number;
      const wanted = smoothstep(tolerance / 2, tolerance, object.lag);
      const blend = isNew ? wanted : (blends.get(object) ?? wanted);
      blends.set(object, blend + (wanted - blend) * (1 - Math.exp(-frameMs / BLEND_MS)));
    },
    place(out, object, claim, hands): void {
      if (claim.player === me.number) {
        followGrips(solved, scene, object, claim, hands);
        blendPoses(out, solved, out, blends.get(object) ?? 0);
      } else solveGrips(solved, object, claim, hands);
      out.scale = solved.scale;
    },
  };
}
