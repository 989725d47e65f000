import { vec3 } from 'gl-matrix';
import { falls } from '../../../shared/mechanics/grab/throws.ts';
import type { Pose } from '../../../shared/math/pose.ts';
import { hasParent } from '../../../shared/scene/mounts.ts';
import type { Scene } from '../../../shared/scene/scene.ts';
import { isHeld } from '../../../shared/scene/state.ts';
import type { BodyOptions } from '../../physics/bodies.ts';
import type { LiveObject } from '../state.ts';
import type { Motion } from './resting.ts';

/** Further than this in one tick is a jump, which bats nothing away. It is three ticks of the fastest swing. */
const MAX_SWEEP = 1.5;

/** Whether nothing but the physics moves it. */
export function isFree(object: LiveObject): boolean {
  return falls(object.kind) && !object.destroyed && !isHeld(object) && !hasParent(object.mount);
}

export function isTooFarToSweep(from: Pose, to: Pose): boolean {
  return vec3.distance(from.position, to.position) > MAX_SWEEP;
}

/** How the engine should move an object now. Null if it should have no body. `from` is where the room is moving it from. */
export function bodyOptions(
  scene: Scene<LiveObject>,
  object: LiveObject,
  motion: Motion | undefined,
  from: Pose | undefined,
): BodyOptions | null {
  const root = scene.rootOf(object);
  // What rides on a loose object or a player would only push its own carrier about.
  const rides = root.mount?.player || (root !== object && !root.kind.handle && (root.kind.body || root.kind.grab));
  if (object.destroyed || rides) return null;
  const options = { awake: !!motion, flying: motion?.flying ?? false };
  if (isFree(object)) return { ...options, mode: 'free' };
  if (!isHeld(object) || object.kind.handle) return { ...options, from, mode: from ? 'moved' : 'fixed' };
  return object.kind.grab?.mode === 'physics'
    ? { ...options, mode: 'driven', awake: true }
    : { ...options, from, mode: 'held' };
}
