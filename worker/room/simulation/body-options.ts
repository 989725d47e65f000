import { vec3 } from 'gl-matrix';
import type { Pose } from '../../../shared/math/pose.ts';
import { hasParent } from '../../../shared/scene/mounts.ts';
import type { Scene } from '../../../shared/scene/scene.ts';
import { isHeld } from '../../../shared/scene/state.ts';
import type { BodyOptions } from '../../physics/bodies.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { Unrest } from '../state/unrest.ts';

/** Further than this in one tick is a jump, which bats nothing away. It is three ticks of the fastest swing. */
const MAX_SWEEP = 1.5;

/** Whether nothing but the physics moves it. */
export function isFree(object: LiveObject): boolean {
  return object.kind.falls && !object.destroyed && !isHeld(object) && !hasParent(object.mount);
}

export function isTooFarToSweep(from: Pose, to: Pose): boolean {
  return vec3.distance(from.position, to.position) > MAX_SWEEP;
}

/** How the engine should move an object now. Null if it should have no body. `from` is where the room is moving it from. */
export function bodyOptions(
  scene: Scene<LiveObject>,
  object: LiveObject,
  motion: Unrest | undefined,
  from: Pose | undefined,
): BodyOptions | null {
  const root = scene.rootOf(object);
  // What rides on a loose object or a player would only push its own carrier about.
  const rides = root.mount?.player || (root !== object && !root.kind.guide && (root.kind.body || root.kind.portable));
  if (object.destroyed || rides) return null;
  const options = { awake: !!motion, flying: motion?.flying ?? false };
  if (isFree(object)) return { ...options, mode: 'free' };
  if (!isHeld(object) || object.kind.guide) return { ...options, from, mode: from ? 'moved' : 'fixed' };
  return object.kind.pullForce > 0 ? { ...options, mode: 'driven', awake: true } : { ...options, from, mode: 'held' };
}
