import { nearestOnCollider } from '../../../shared/math/collider.ts';
import { newVec3 } from '../../../shared/math/vectors.ts';
import type { Scene } from '../../../shared/scene/scene.ts';
import type { LiveObject } from '../state/live-object.ts';
import { hasJoints, tiesOf } from './assemblies.ts';
import { isDynamic, isFree } from './carriers.ts';

// Clockwork is an object whose travel is a function of the room's clock, with all that is mounted on it. Nobody is told
// of its moves, and it goes on while the room sleeps.

const NEARBY = 0.05;
/** Half a degree of a turn. */
const SAMPLES = 720;

const unused = newVec3();

export function isClockwork(scene: Scene<LiveObject>, object: LiveObject | null): boolean {
  return !!object && (!!object.kind.guide?.travelAt || isClockwork(scene, scene.parentOf(object)));
}

/** Whether a loose body is jointed to the object, or touches it, or nearly. */
export function isAtLoose(scene: Scene<LiveObject>, object: LiveObject): boolean {
  if (hasJoints(object) && tiesOf(scene, object, isDynamic).some(([, other]) => other && isFree(other))) return true;
  const reaches = ({ position, collider, scale }: LiveObject): boolean =>
    nearestOnCollider(object.collider, object, position, collider.radius * scale + NEARBY, unused) < Infinity;
  return scene.shapes
    .near(object.position, object.collider.radius * object.scale + NEARBY)
    .some((other) => isFree(other) && reaches(other));
}

/** A time shortly before the first at which something is so, within one cycle. Infinity if it never is. */
export function timeBefore(
  fromMs: number,
  cycleMs: number,
  isSo: (timeMs: number, beforeMs: number) => boolean,
): number {
  const stepMs = cycleMs / SAMPLES;
  for (let step = 0; step < SAMPLES; step++)
    if (isSo(fromMs + (step + 1) * stepMs, fromMs + step * stepMs)) return fromMs + step * stepMs;
  return Infinity;
}
