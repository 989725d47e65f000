import { vec3 } from 'gl-matrix';
import { rayToCollider } from '../../math/collider.ts';
import { directionToLocal, newPlacement, type Pose, pointToLocal, pointToRoom } from '../../math/pose.ts';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../math/vectors.ts';
import { limitTravel, mountPose } from '../../scene/mounts.ts';
import type { Measure, Scene } from '../../scene/scene.ts';
import { byShape } from '../../scene/scene.ts';
import { isWalledOff } from '../../scene/sight.ts';
import type { Claim, Grip, Mount, SceneObject, SceneSource } from '../../scene/state.ts';
import type { Handle } from './definition.ts';
import { isTurning } from './definition.ts';

const TURN = 2 * Math.PI;
/** Nearer to the axis than this, a hand has no angle worth following. */
const HUB_RADIUS = 0.02;
/** A hand that takes hold this near to the axis gets a lever of this length. */
const KNOB_RADIUS = 0.04;
const LEVER = 0.15;
const FINGER_RADIUS = 0.02;
export const MAX_PRESS_OVERSHOOT = 0.1;
/** A free handle crosses its whole range in this time. */
export const SETTLE_MS = 150;

const rest = newPlacement();
const point = newVec3();
const across = newVec3();
const work = newVec3();

/** The hand's place along the handle's way, in the units of travel. Null on the axis of a turning handle. */
export function dragCoordinate(scene: Scene, object: SceneObject, hand: Pose, grip: Grip): number | null {
  const handle = object.kind.handle as Handle;
  locate(scene, object, hand, grip.offset.position);
  if (!isTurning(handle)) return vec3.dot(point, handle.axis);
  const x = vec3.dot(point, across);
  const y = vec3.dot(point, vec3.cross(work, handle.axis, across));
  return Math.hypot(x, y) < HUB_RADIUS ? null : Math.atan2(y, x);
}

/** Moves a dragged point, in the hand's frame, off the axis of a turning handle, so that the wrist can turn a knob. */
export function addLever(scene: Scene, object: SceneObject, hand: Pose, dragged: Vec3): void {
  const handle = object.kind.handle as Handle;
  if (!isTurning(handle)) return;
  locate(scene, object, hand, dragged);
  vec3.scaleAndAdd(work, point, handle.axis, -vec3.dot(point, handle.axis));
  const radius = vec3.length(work);
  if (radius >= KNOB_RADIUS) return;
  if (radius > HUB_RADIUS) vec3.normalize(across, work);
  vec3.transformQuat(across, across, rest.rotation);
  vec3.scaleAndAdd(dragged, dragged, directionToLocal(across, hand, across), LEVER);
}

/** Sets `rest`, `point` (the dragged one, from the pivot at rest) and `across` (where angles count from). */
function locate(scene: Scene, object: SceneObject, hand: Pose, dragged: ReadonlyVec3): void {
  const { axis, pivot } = object.kind.handle as Handle;
  mountPose(rest, scene, object.mount as Mount, undefined);
  pointToLocal(point, rest, pointToRoom(point, hand, dragged));
  vec3.scaleAndAdd(point, point, pivot, -object.scale);
  vec3.cross(across, axis, Math.abs(axis[0]) < 0.9 ? vec3.set(work, 1, 0, 0) : vec3.set(work, 0, 1, 0));
  vec3.normalize(across, across);
}

/** Moves a held handle's travel with the hands on it. */
export function dragHandle(scene: Scene, object: SceneObject, claim: Claim, hands: readonly Pose[]): void {
  const handle = object.kind.handle as Handle;
  if (handle.bothHands && claim.grips.length < 2) return;
  let change = 0;
  for (const grip of claim.grips) {
    const coordinate = dragCoordinate(scene, object, hands[grip.source] as Pose, grip);
    if (coordinate === null) continue;
    const gap = coordinate - grip.phase - object.pull;
    change += (isTurning(handle) ? gap - TURN * Math.round(gap / TURN) : gap) / claim.grips.length;
  }
  object.pull += change;
  object.travel = limitTravel(handle, object.pull);
  // Whole turns made against a stop do not have to be unwound.
  if (isTurning(handle)) object.pull -= TURN * Math.trunc((object.pull - object.travel) / TURN);
}

/** Where a handle goes when it is let go at this travel. */
export function restingTravel(handle: Handle, travel: number): number {
  if (handle.spring || handle.type === 'button') return 0;
  let nearest = handle.detents[0] ?? travel;
  for (const detent of handle.detents) if (Math.abs(detent - travel) < Math.abs(nearest - travel)) nearest = detent;
  return nearest;
}

/** In travel per millisecond. */
export function settleSpeed(handle: Handle): number {
  return (handle.range ? handle.range[1] - handle.range[0] : TURN) / SETTLE_MS;
}

export function moveTowards(value: number, goal: number, step: number): number {
  return Math.abs(goal - value) <= step ? goal : value + Math.sign(goal - value) * step;
}

/** Buttons, by a sphere that also holds their travel. */
export const byButton: Measure = (kind) =>
  kind.handle?.type === 'button' ? { ...byShape(kind), margin: kind.handle.range?.[1] ?? Infinity } : null;

/** How far a hand at this pose pushes a button in. */
export function pressDepth(scene: Scene, button: SceneObject, eyes: ReadonlyVec3, hand: SceneSource): number {
  const handle = button.kind.handle as Handle;
  const full = limitTravel(handle, Infinity);
  const back = full + MAX_PRESS_OVERSHOOT;
  if (vec3.distance(hand.position, button.position) > button.collider.radius * button.scale + back) return 0;
  mountPose(rest, scene, button.mount as Mount, undefined);
  rest.scale = button.scale;
  vec3.transformQuat(across, handle.axis, rest.rotation);

  // A finger has width, so the probe leans towards the button's middle.
  vec3.subtract(work, rest.position, hand.position);
  vec3.scaleAndAdd(work, work, across, -vec3.dot(work, across));
  vec3.scaleAndAdd(point, hand.position, work, Math.min(1, FINGER_RADIUS / (vec3.length(work) || 1)));
  vec3.scaleAndAdd(point, point, across, -back);
  const distance = rayToCollider(button.collider, rest, point, across, back + FINGER_RADIUS, work);
  if (distance === Infinity || distance === 0) return 0;
  vec3.scaleAndAdd(point, point, across, distance);
  // A hand can be behind a lid that it holds, that it has let go of, or that has shut over it.
  const carried = hand.held?.kind.handle ? null : hand.held;
  const hidden =
    isWalledOff(scene, hand.position, point, carried, button) ||
    isWalledOff(scene, eyes, hand.position, carried, button);
  return hidden ? 0 : Math.min(full, back + FINGER_RADIUS - distance);
}
