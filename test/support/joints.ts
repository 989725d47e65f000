import { vec3 } from 'gl-matrix';
import type { Joint, RoomObject } from '../../shared/index.ts';

type Triple = [number, number, number];

interface Objects {
  readonly objects: { get(id: string): RoomObject | undefined; values(): Iterable<RoomObject> };
}

export function pointOn(object: RoomObject | undefined, local: ArrayLike<number>): Triple {
  const point = Array.from(local) as Triple;
  if (!object) return point;
  const turned = vec3.transformQuat([0, 0, 0], point, [...object.rotation]);
  return vec3.scaleAndAdd([0, 0, 0], object.position, turned, object.scale) as Triple;
}

/** The distance between a joint's anchors. */
export function spanOf({ objects }: Objects, { from, to, fromAnchor, toAnchor }: Joint): number {
  return vec3.distance(pointOn(objects.get(from ?? ''), fromAnchor), pointOn(objects.get(to), toAnchor));
}

/** How far the worst joint is from true, leaving out springs and sliders. */
export function widestGap(room: Objects): number {
  const joints = [...room.objects.values()].flatMap(({ joints }) => joints);
  const firm = joints.filter(({ type }) => type !== 'spring' && type !== 'slider');
  return Math.max(0, ...firm.map((joint) => spanOf(room, joint) - (joint.length ?? 0)));
}

export function topSpeed({ objects }: Objects): number {
  return Math.max(...[...objects.values()].map(({ velocity }) => Math.hypot(...velocity.linear)));
}
