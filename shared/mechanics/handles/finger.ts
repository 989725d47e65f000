import * as vec3 from 'gl-matrix/esm/vec3.js';
import { rayToCollider } from '../../math/collider.ts';
import { newPlacement } from '../../math/pose.ts';
import { newVec3, type ReadonlyVec3 } from '../../math/vectors.ts';
import { limitTravel } from '../../scene/guides.ts';
import { mountPose } from '../../scene/mounts.ts';
import type { Scene } from '../../scene/scene.ts';
import { isWalledOff } from '../../scene/sight.ts';
import type { Mount, SceneObject, SceneSource } from '../../scene/state.ts';
import { matchesTags } from '../../world/tags.ts';
import type { Handle } from './definition.ts';

const FINGER_RADIUS = 0.02;
/** A hand this far past a button's full travel has gone through it. */
const MAX_OVERSHOOT = 0.1;
/** A hand that is farther than this from its last sample did not come in a straight line. */
const MAX_STROKE = 0.4;
/** How near to a button a hand can be and have anything to do with it. */
export const PRESS_REACH: number = MAX_STROKE + MAX_OVERSHOOT;

const rest = newPlacement();
const axis = newVec3();
const point = newVec3();
const crossing = newVec3();
const work = newVec3();

/** One hand's dealings with buttons. It pushes only those that it came to from the front or the side. */
export class Finger {
  readonly #from = newVec3();
  readonly #at = newVec3();
  #present = false;
  /** Whether it moved from `#from` to `#at`. */
  #stroked = false;
  /** The buttons that it is in, at this sample and at the last, and whether it pushes each. */
  #inside = new Map<SceneObject, boolean>();
  #wasInside = new Map<SceneObject, boolean>();

  /** Call for each sample, before `depth`. Null is a hand with no pose. */
  move(position: ReadonlyVec3 | null, jumped: boolean): void {
    this.#stroked = this.#present && !jumped && !!position && vec3.distance(this.#at, position) <= MAX_STROKE;
    this.#present = position !== null;
    vec3.copy(this.#from, this.#at);
    if (position) vec3.copy(this.#at, position);
    if (this.#inside.size + this.#wasInside.size === 0) return;
    [this.#wasInside, this.#inside] = [this.#inside, this.#wasInside];
    this.#inside.clear();
  }

  /** How far it pushes a button in. A button that is `down` may be so from before the room slept. */
  depth(scene: Scene, button: SceneObject, eyes: ReadonlyVec3, hand: SceneSource, down: boolean): number {
    if (!matchesTags(button.kind, hand.allowedTags)) return 0;
    const handle = button.kind.handle as Handle;
    const full = limitTravel(handle, Infinity);
    if (vec3.distance(hand.position, button.position) > button.collider.radius * button.scale + full + PRESS_REACH)
      return 0;
    mountPose(rest, scene, button.mount as Mount, undefined);
    rest.scale = button.scale;
    vec3.transformQuat(axis, handle.axis, rest.rotation);
    const inwards = this.#stroked ? vec3.dot(vec3.subtract(work, this.#at, this.#from), axis) : 0;
    const depth = depthAt(scene, button, eyes, hand, hand.position);
    if (depth === 0) {
      // A jab can be in front of a button at one sample and through it at the next.
      const beyond = vec3.dot(vec3.subtract(work, this.#at, rest.position), axis) - full;
      if (!(beyond > 0 && beyond < inwards)) return 0;
      vec3.lerp(crossing, this.#at, this.#from, beyond / inwards);
      return Math.min(full, depthAt(scene, button, eyes, hand, crossing));
    }
    const fromFront = depth - inwards <= full + 2 * FINGER_RADIUS;
    const pushes = this.#inside.get(button) ?? this.#wasInside.get(button) ?? (fromFront || (down && !this.#stroked));
    this.#inside.set(button, pushes);
    return pushes ? Math.min(full, depth) : 0;
  }
}

/** How far a finger at `position` is past the face of the button at `rest`, or 0 if it is clear of it. */
function depthAt(
  scene: Scene,
  button: SceneObject,
  eyes: ReadonlyVec3,
  hand: SceneSource,
  position: ReadonlyVec3,
): number {
  const back = limitTravel(button.kind.handle as Handle, Infinity) + MAX_OVERSHOOT;
  // A finger has width, so the probe leans towards the button's middle.
  vec3.subtract(work, rest.position, position);
  vec3.scaleAndAdd(work, work, axis, -vec3.dot(work, axis));
  vec3.scaleAndAdd(point, position, work, Math.min(1, FINGER_RADIUS / (vec3.length(work) || 1)));
  vec3.scaleAndAdd(point, point, axis, -back);
  const distance = rayToCollider(button.collider, rest, point, axis, back + FINGER_RADIUS, work);
  if (distance === Infinity || distance === 0) return 0;
  vec3.scaleAndAdd(point, point, axis, distance);
  // A hand can be behind a lid that it holds, that it has let go of, or that has shut over it.
  const carried = hand.held?.kind.handle ? null : hand.held;
  const hidden =
    isWalledOff(scene, position, point, carried, button) || isWalledOff(scene, eyes, position, carried, button);
  return hidden ? 0 : back + FINGER_RADIUS - distance;
}
