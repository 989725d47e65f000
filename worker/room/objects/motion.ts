import { vec3 } from 'gl-matrix';
import { falls } from '../../../shared/grab/throws.ts';
import { newPose, type Pose } from '../../../shared/math/pose.ts';
import { angleBetween, RADIANS_PER_DEGREE } from '../../../shared/math/vectors.ts';
import { hasParent } from '../../../shared/scene/mounts.ts';
import { isHeld } from '../../../shared/scene/state.ts';
import type { BodyOptions } from '../../physics/bodies.ts';
import type { LiveObject, Room } from '../state.ts';

/** A body that only shifts this much as it settles is left where it was, and costs no bytes. */
const SETTLING = { metres: 0.002, radians: 0.25 * RADIANS_PER_DEGREE };
/** One that stays within this for so long is only trembling, and must not keep the room awake. */
const TREMBLE = { metres: 0.02, radians: 20 * RADIANS_PER_DEGREE };
const TREMBLE_MS = 3000;

/** What the room knows of a loose body that has not come to rest. */
export interface Motion {
  /** It has met nothing since it was let go. */
  flying: boolean;
  /** Until then it passes through held things. 0 once that is over. */
  ghostUntilMs: number;
  /** Where it last really was, and when it got there. */
  anchor: Pose;
  anchoredMs: number;
  readonly wokeMs: number;
}

export function newMotion(object: LiveObject, timeMs: number, before: Motion | undefined): Motion {
  const { flying = false, ghostUntilMs = 0 } = before ?? {};
  return { flying, ghostUntilMs, anchor: newPose(object), anchoredMs: timeMs, wokeMs: timeMs };
}

export function notePose(motion: Motion, pose: Pose, timeMs: number): void {
  if (isWithin(motion.anchor, pose, TREMBLE)) return;
  motion.anchor = newPose(pose);
  motion.anchoredMs = timeMs;
}

export function isTrembling(motion: Motion, timeMs: number): boolean {
  return timeMs - motion.anchoredMs > TREMBLE_MS;
}

export function isOnlySettling(object: LiveObject, pose: Pose): boolean {
  return isWithin(object, pose, SETTLING);
}

/** Whether nothing but the physics moves it. */
export function isFree(object: LiveObject): boolean {
  return falls(object.kind) && !object.destroyed && !isHeld(object) && !hasParent(object.mount);
}

/** How the engine should move an object now. Null if it should have no body. */
export function bodyOptions(
  { scene, rewind }: Room,
  object: LiveObject,
  motion: Motion | undefined,
): BodyOptions | null {
  const root = scene.rootOf(object);
  // What rides on a loose object or a player would only push its own carrier about.
  const rides = root.mount?.player || (root !== object && !root.kind.handle && (root.kind.body || root.kind.grab));
  if (object.destroyed || rides) return null;
  const options = { awake: !!motion, flying: motion?.flying ?? false, ghost: !!motion?.ghostUntilMs };
  if (isFree(object)) return { ...options, mode: 'free' };
  if (!isHeld(object) || object.kind.handle) return { ...options, mode: rewind.moved.has(object) ? 'moved' : 'fixed' };
  return object.kind.grab?.mode === 'physics'
    ? { ...options, mode: 'driven', awake: true }
    : { ...options, mode: 'held' };
}

function isWithin(a: Pose, b: Pose, { metres, radians }: typeof TREMBLE): boolean {
  return vec3.distance(a.position, b.position) <= metres && angleBetween(a.rotation, b.rotation) <= radians;
}
