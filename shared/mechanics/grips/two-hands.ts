import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Placement, Pose } from '../../math/pose.ts';
import * as quat from '../../math/quat.ts';
import { clamp, newQuat, newVec3, rotationFromTurn, smoothstep } from '../../math/vectors.ts';
import type { Claim, Grip, SceneObject } from '../../scene/state.ts';
import { anchorOf } from '../grab/solve.ts';

// Between these distances apart, two hands gain their say over the direction.
const TOUCHING = 0.02;
const APART = 0.12;
/** Past this the swing eases back to none, since at half a turn it has no one axis. */
const MAX_SWING = (2 * Math.PI) / 3;

const firstAnchor = newVec3();
const secondAnchor = newVec3();
const before = newVec3();
const now = newVec3();
const work = newVec3();
const swing = newQuat();

/** Turns, scales and shifts what the first grip alone would give. */
export function addSecondHand(out: Placement, object: SceneObject, claim: Claim, hands: readonly Pose[]): void {
  const first = claim.grips[0] as Grip;
  const second = claim.grips[1] as Grip;
  const primary = hands[first.source] as Pose;
  const secondary = hands[second.source] as Pose;
  anchorOf(firstAnchor, first);
  anchorOf(secondAnchor, second);
  vec3.transformQuat(before, vec3.subtract(before, secondAnchor, firstAnchor), out.rotation);
  vec3.subtract(now, secondary.position, primary.position);
  const spanBefore = vec3.length(before);
  const span = vec3.length(now);

  const angle = Math.atan2(vec3.length(vec3.cross(work, before, now)), vec3.dot(before, now));
  const eased = angle <= MAX_SWING ? angle : (MAX_SWING * (Math.PI - angle)) / (Math.PI - MAX_SWING);
  vec3.normalize(work, work);
  rotationFromTurn(swing, work, eased * smoothstep(TOUCHING, APART, Math.min(span, spanBefore)));
  quat.multiply(out.rotation, swing, out.rotation);

  const bounds = object.kind.grab?.scale;
  if (bounds) {
    const wanted = (claim.scale * Math.max(span, APART / 2)) / Math.max(spanBefore, APART / 2);
    out.scale = clamp(wanted, Math.min(bounds[0], claim.scale), Math.max(bounds[1], claim.scale));
  }
  // A snapped grip stays in its hand, as a rifle does. Otherwise the hands share the object.
  const share = first.point === null ? 0.5 : 0;
  vec3.transformQuat(work, vec3.lerp(work, firstAnchor, secondAnchor, share), out.rotation);
  vec3.scaleAndAdd(out.position, primary.position, now, share);
  vec3.scaleAndAdd(out.position, out.position, work, -out.scale / claim.scale);
}
