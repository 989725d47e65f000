import * as vec3 from 'gl-matrix/esm/vec3.js';
import { rayToCollider } from '../../../../shared/math/collider.ts';
import { pointToRoom } from '../../../../shared/math/pose.ts';
import { newVec3, type ReadonlyVec3 } from '../../../../shared/math/vectors.ts';
import type { Scene } from '../../../../shared/scene/scene.ts';
import { isWalledOff } from '../../../../shared/scene/sight.ts';
import type { SceneObject } from '../../../../shared/scene/state.ts';
import type { Touch } from '../../../physics/touches.ts';

/** A line ends this far short of a solid, which may be flush with another. */
const SHORT = 0.002;
/** And up to this far inside anything else, which may lean on the far side of a sheet. */
const MAX_INSET = 0.02;

const core = newVec3();
const end = newVec3();
const direction = newVec3();

/**
 * Whether two things met only because one of them pokes through a wall. A held thing can, and so can one that has
 * just been let go. Its core is always on the holder's side.
 */
export function isThroughWall(scene: Scene, { item, other, position }: Touch<SceneObject>): boolean {
  return isCutOff(scene, item, other, position) || isCutOff(scene, other, item, position);
}

function isCutOff(scene: Scene, mover: SceneObject, other: SceneObject, contact: ReadonlyVec3): boolean {
  const { body, portable, guide } = mover.kind;
  if (guide || !(body || portable)) return false;
  pointToRoom(core, mover, mover.collider.core, mover.scale);
  vec3.normalize(direction, vec3.subtract(direction, contact, core));
  // A fast swing's contact can lie deep in the other thing, or in the floor under it, so its near face counts.
  const distance = vec3.distance(core, contact);
  const face = rayToCollider(other.collider, other, core, direction, distance + MAX_INSET, end);
  const inset = other.kind.solid ? -SHORT : Math.min(MAX_INSET, (other.collider.coreRadius * other.scale) / 2);
  vec3.scaleAndAdd(end, core, direction, Math.max(0, face < Infinity ? face + inset : distance - SHORT));
  if (!isWalledOff(scene, core, end, mover, other)) return false;
  // A loose body has already bounced away from the contact.
  if (!other.kind.body) return true;
  return isWalledOff(scene, core, pointToRoom(end, other, other.collider.core, other.scale), mover, other);
}
