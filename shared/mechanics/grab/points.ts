import type { Pose } from '../../math/pose.ts';
import type { SceneObject } from '../../scene/state.ts';
import type { GripPoint } from './definition.ts';

/** The first two sources of every world. */
const HANDS = ['left', 'right'];

/** Whether one of an object's grip points is turned on, and is for this source. */
export function isOpenTo({ kind, closedPoints }: SceneObject, point: number, source: number): boolean {
  const hand = kind.grab?.points[point]?.hand;
  return (closedPoints & (1 << point)) === 0 && (hand === null || hand === HANDS[source]);
}

/** A grip point's pose for this source, in the object's frame. */
export function pointPose(point: GripPoint, source: number): Pose {
  if (!point.mirror || HANDS[source] !== 'left') return point;
  const { position, rotation } = point;
  return {
    position: [-position[0], position[1], position[2]],
    rotation: [rotation[0], -rotation[1], -rotation[2], rotation[3]],
  };
}
