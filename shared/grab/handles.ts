import { vec3 } from 'gl-matrix';
import { rayToCollider } from '../math/collider.ts';
import { newPlacement, type Pose, pointToLocal, pointToRoom } from '../math/pose.ts';
import { clamp, newVec3 } from '../math/vectors.ts';
import { isTurning, mountPose } from '../scene/mounts.ts';
import type { Scene } from '../scene/scene.ts';
import { isWalledOff } from '../scene/sight.ts';
import type { Claim, Grip, Mount, SceneObject } from '../scene/state.ts';
import type { Handle } from '../world/kinds.ts';

const TURN = 2 * Math.PI;
/** Nearer to the axis than this, a hand has no angle worth following. */
const HUB_RADIUS = 0.02;
const FINGER_RADIUS = 0.02;
const MAX_PRESS_OVERSHOOT = 0.1;
/** A wheel with no range stops here, where its travel still fits the wire. */
const MAX_TRAVEL = 100_000;
/** A free handle crosses its whole range in this time. */
export const SETTLE_MS = 150;

const rest = newPlacement();
const point = newVec3();
const across = newVec3();
const work = newVec3();

/** The hand's place along the handle's way, in the units of travel. Null on the axis of a turning handle. */
export function dragCoordinate(scene: Scene, object: SceneObject, hand: Pose, grip: Grip): number | null {
  const handle = object.kind.handle as Handle;
  const { axis, pivot } = handle;
  mountPose(rest, scene, object.mount as Mount, undefined);
  pointToLocal(point, rest, pointToRoom(point, hand, grip.offset.position));
  if (!isTurning(handle)) return vec3.dot(point, axis);
  vec3.scaleAndAdd(point, point, pivot, -object.scale);
  vec3.normalize(
    across,
    vec3.cross(across, axis, Math.abs(axis[0]) < 0.9 ? vec3.set(work, 1, 0, 0) : vec3.set(work, 0, 1, 0)),
  );
  const x = vec3.dot(point, across);
  const y = vec3.dot(point, vec3.cross(work, axis, across));
  return x * x + y * y < HUB_RADIUS * HUB_RADIUS ? null : Math.atan2(y, x);
}

/** Moves a held handle's travel with the hands on it. */
export function dragHandle(scene: Scene, object: SceneObject, claim: Claim, hands: readonly Pose[]): void {
  const handle = object.kind.handle as Handle;
  let change = 0;
  for (const grip of claim.grips) {
    const coordinate = dragCoordinate(scene, object, hands[grip.source] as Pose, grip);
    if (coordinate === null) continue;
    const gap = coordinate - grip.phase - object.pull;
    change += (isTurning(handle) ? gap - TURN * Math.round(gap / TURN) : gap) / claim.grips.length;
  }
  object.pull += change;
  object.travel = limitTravel(handle, object.pull);
}

export function limitTravel(handle: Handle, travel: number): number {
  return clamp(travel, handle.range?.[0] ?? -MAX_TRAVEL, handle.range?.[1] ?? MAX_TRAVEL);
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

export function approach(value: number, goal: number, step: number): number {
  return Math.abs(goal - value) <= step ? goal : value + Math.sign(goal - value) * step;
}

/** How far a hand at this pose pushes a button in. */
export function pressDepth(scene: Scene, button: SceneObject, player: number, hand: Pose): number {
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
  return isWalledOff(scene, hand.position, point, player, button) ? 0 : Math.min(full, back + FINGER_RADIUS - distance);
}
