import * as vec3 from 'gl-matrix/esm/vec3.js';
import { directionToLocal, type Placement, type Pose, poseToRoom } from '../../math/pose.ts';
import type { Vec3 } from '../../math/vectors.ts';
import { keepOnNearSide } from '../../scene/near-side.ts';
import type { Scene } from '../../scene/scene.ts';
import type { Claim, Grip, SceneObject } from '../../scene/state.ts';

/** Where a grip's hand is, in the object's frame. */
export function anchorOf(out: Vec3, { offset }: Grip): Vec3 {
  return vec3.negate(out, directionToLocal(out, offset, offset.position)) as Vec3;
}

/** Where the grips want the object. It depends only on the claim and these poses, so any frame rate agrees. */
export function solveGrips(out: Placement, object: SceneObject, claim: Claim, hands: readonly Pose[]): void {
  const first = claim.grips[0] as Grip;
  poseToRoom(out, hands[first.source] as Pose, first.offset);
  out.scale = claim.scale;
  if (claim.grips[1]) object.kind.gripping?.addSecondHand(out, object, claim, hands);
}

/** A direct grip: the solution, on the near side of any wall. */
export function followGrips(
  out: Placement,
  scene: Scene,
  object: SceneObject,
  claim: Claim,
  hands: readonly Pose[],
): void {
  solveGrips(out, object, claim, hands);
  keepOnNearSide(out, scene, object, (hands[(claim.grips[0] as Grip).source] as Pose).position);
}
