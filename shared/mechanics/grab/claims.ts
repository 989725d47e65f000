import { type MutablePose, newPose, type Pose, pointToLocal, poseToLocal } from '../../math/pose.ts';
import type { Scene } from '../../scene/scene.ts';
import { shareOf } from '../../scene/shares.ts';
import { firstSolid, NOBODY } from '../../scene/sight.ts';
import {
  type Claim,
  type Grip,
  hasLimitedGrip,
  type SceneObject,
  type ScenePlayer,
  type SceneSource,
} from '../../scene/state.ts';
import type { Reached } from './check.ts';

/** The player's share that a granted grab leads to. The server applies it and the client predicts with it. */
export function claimWithGrip(
  scene: Scene,
  player: ScenePlayer,
  source: SceneSource,
  number: number,
  object: SceneObject,
  reached: Reached,
): Claim {
  const own = shareOf(object.claim, player.number);
  const hand = poseOnceHeld(scene, player, source, object);
  const grip = {
    source: source.index,
    number,
    phase: 0,
    ...anchor(hand, source.index, object, reached, !own?.grips.length),
  };
  object.kind.dragging?.addLever(scene, object, hand, grip.offset.position);
  const base = own ?? { player: player.number, grips: [], scale: object.scale, parent: null, offer: null };
  const claim = { ...base, scale: object.scale, grips: [...base.grips, grip] };
  const hands = player.sources.map((other) => (other === source ? hand : other));
  return object.kind.handle || claim.grips.length > 1 ? rebased(scene, hands, object, claim) : claim;
}

/** A hand that has sunk into a door rests on it only until it holds that door. */
function poseOnceHeld(scene: Scene, player: ScenePlayer, source: SceneSource, object: SceneObject): Pose {
  const { raw } = source;
  return scene.isWithin(firstSolid(scene, player.head.position, raw.position, NOBODY, null), object) ? raw : source;
}

/** A share once one hand has left. With no hand left, only a link keeps it. */
export function claimWithoutGrip(
  scene: Scene,
  player: ScenePlayer,
  object: SceneObject,
  claim: Claim,
  source: number,
): Claim | null {
  const grips = claim.grips.filter((grip) => grip.source !== source);
  if (grips.length > 0) return rebased(scene, player.sources, object, { ...claim, grips });
  return claim.parent === null ? null : { ...claim, grips, offer: null };
}

/** Measures every grip afresh from where things are now, which is why nothing jumps when a hand joins or leaves. */
function rebased(scene: Scene, hands: readonly Pose[], object: SceneObject, claim: Claim): Claim {
  // A limited grip is measured from the object, which may be well behind the hands.
  if (hasLimitedGrip(object)) return claim;
  const { dragging } = object.kind;
  const grips = claim.grips.map((grip): Grip => {
    const hand = hands[grip.source] as Pose;
    if (dragging) return { ...grip, phase: (dragging.coordinate(scene, object, hand, grip) ?? 0) - object.travel };
    const offset = newPose();
    poseToLocal(offset, hand, object);
    return { ...grip, offset };
  });
  return { ...claim, grips, scale: object.scale };
}

function anchor(
  hand: Pose,
  source: number,
  object: SceneObject,
  { contact, at }: Reached,
  first: boolean,
): { point: Grip['point']; offset: MutablePose } {
  const offset = newPose();
  if (object.kind.handle) {
    // Pointing drags the spot that was pointed at.
    if (contact.by === 'ray') pointToLocal(offset.position, hand, contact.point);
    return { point: null, offset };
  }
  const { gripping } = object.kind;
  const point = gripping?.nearestOpenPoint(object, { contact, at }, hand, source) ?? null;
  if (point !== null && first) {
    gripping?.snap(offset, object, point, source);
  } else {
    // Pointing brings the spot that was pointed at into the hand.
    poseToLocal(offset, contact.by === 'ray' ? { position: contact.point, rotation: hand.rotation } : hand, at);
  }
  return { point, offset };
}
