import * as vec3 from 'gl-matrix/esm/vec3.js';
import { type MutablePose, type Pose, pointToRoom } from '../../math/pose.ts';
import * as quat from '../../math/quat.ts';
import { newVec3 } from '../../math/vectors.ts';
import type { SceneObject } from '../../scene/state.ts';
import type { Reached } from '../grab/check.ts';
import type { GripPoint } from '../grab/definition.ts';

/** The first two sources of every world. */
const HANDS = ['left', 'right'];

/** Whether a source finds a point on an object that has some, when its player has this many grips on it. */
export function hasOpenPoint(object: SceneObject, source: number, grips: number): boolean {
  const points = object.kind.grab?.points ?? [];
  // A second hand does not snap, so it needs no point of its own.
  if (grips > 0) return object.closedPoints !== 2 ** points.length - 1;
  return points.some((_, point) => isOpenTo(object, point, source));
}

export function nearestOpenPoint(
  object: SceneObject,
  { contact, at }: Reached,
  hand: Pose,
  source: number,
): number | null {
  const near = contact.by === 'ray' ? contact.point : hand.position;
  let nearest: number | null = null;
  let least = Infinity;
  for (const [index, point] of (object.kind.grab?.points ?? []).entries()) {
    const distance = vec3.distance(pointToRoom(newVec3(), at, pointPose(point, source).position, at.scale), near);
    if (!isOpenTo(object, index, source) || distance >= least) continue;
    nearest = index;
    least = distance;
  }
  return nearest;
}

/** Writes the offset of a grip that has this point in its hand. */
export function snap(offset: MutablePose, object: SceneObject, point: number, source: number): void {
  const { position, rotation } = pointPose(object.kind.grab?.points[point] as GripPoint, source);
  quat.conjugate(offset.rotation, rotation);
  vec3.scale(offset.position, vec3.transformQuat(offset.position, position, offset.rotation), -object.scale);
}

/** Whether one of an object's grip points is turned on, and is for this source. */
function isOpenTo({ kind, closedPoints }: SceneObject, point: number, source: number): boolean {
  const hand = kind.grab?.points[point]?.hand;
  return (closedPoints & (1 << point)) === 0 && (hand === null || hand === HANDS[source]);
}

/** A grip point's pose for this source, in the object's frame. */
function pointPose(point: GripPoint, source: number): Pose {
  if (!point.mirror || HANDS[source] !== 'left') return point;
  const { position, rotation } = point;
  return {
    position: [-position[0], position[1], position[2]],
    rotation: [rotation[0], -rotation[1], -rotation[2], rotation[3]],
  };
}
