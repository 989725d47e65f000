import * as vec3 from 'gl-matrix/esm/vec3.js';
import { directionToLocal, newPlacement, type Pose, pointToLocal, pointToRoom } from '../../math/pose.ts';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../math/vectors.ts';
import { limitTravel } from '../../scene/guides.ts';
import { mountPose } from '../../scene/mounts.ts';
import type { Measure, Scene } from '../../scene/scene.ts';
import { byShape } from '../../scene/scene.ts';
import type { Claim, Grip, Mount, SceneObject } from '../../scene/state.ts';
import { TICK_MS } from '../../world/limits.ts';
import type { Dragging } from '../grab/dragging.ts';
import type { Handle } from './definition.ts';

const TURN = 2 * Math.PI;
/** Nearer to the axis than this, a hand has no angle worth following. */
const HUB_RADIUS = 0.02;
/** A hand that takes hold this near to the axis gets a lever of this length. */
const KNOB_RADIUS = 0.04;
const LEVER = 0.15;
/** A free handle crosses its whole range in this time. */
const SETTLE_MS = 150;
/** A slow spring starts ahead of the room's picture, and is drawn at this share of its speed until that catches up. */
const FORECAST_PACE = 0.5;

const rest = newPlacement();
const point = newVec3();
const across = newVec3();
const work = newVec3();

export const DRAGGING: Dragging = {
  addLever,
  coordinate: dragCoordinate,
  drag: dragHandle,
  leadMs: ({ kind }, elapsedMs) =>
    isSlow(kind.handle as Handle) ? elapsedMs * FORECAST_PACE : SETTLE_MS + 2 * TICK_MS,
  settle({ kind }, travel, stepMs): number {
    const handle = kind.handle as Handle;
    const pace = isSlow(handle) ? FORECAST_PACE : 1;
    return moveTowards(travel, restingTravel(handle, travel), settleSpeed(handle) * stepMs * pace);
  },
};

export function isTurning({ type }: Handle): boolean {
  return type === 'hinge' || type === 'wheel';
}

function dragCoordinate(scene: Scene, object: SceneObject, hand: Pose, grip: Grip): number | null {
  const handle = object.kind.handle as Handle;
  locate(scene, object, hand, grip.offset.position);
  if (!isTurning(handle)) return vec3.dot(point, handle.axis);
  const x = vec3.dot(point, across);
  const y = vec3.dot(point, vec3.cross(work, handle.axis, across));
  return Math.hypot(x, y) < HUB_RADIUS ? null : Math.atan2(y, x);
}

function addLever(scene: Scene, object: SceneObject, hand: Pose, dragged: Vec3): void {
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
  const { spring, range } = handle;
  if (typeof spring !== 'object') return freeSpeed(handle);
  return (range ? Math.max(-range[0], range[1]) : TURN) / spring.durationMs;
}

/** The same, with nothing to slow it. */
export function freeSpeed({ range }: Handle): number {
  return (range ? range[1] - range[0] : TURN) / SETTLE_MS;
}

function isSlow({ spring }: Handle): boolean {
  return typeof spring === 'object' && spring.durationMs > SETTLE_MS;
}

export function moveTowards(value: number, goal: number, step: number): number {
  return Math.abs(goal - value) <= step ? goal : value + Math.sign(goal - value) * step;
}

/** Buttons, by a sphere that also holds their travel. */
export const byButton: Measure = (kind) =>
  kind.handle?.type === 'button' ? { ...byShape(kind), margin: kind.handle.range?.[1] ?? Infinity } : null;
