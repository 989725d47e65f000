import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Refusal } from '../../api/reasons.ts';
import { FORWARD, newVec3, type ReadonlyVec3, UP, type Vec3 } from '../../math/vectors.ts';
import type { Scene } from '../../scene/scene.ts';
import { isWalledOff, NOBODY, newBlock } from '../../scene/sight.ts';
import type { ScenePlayer } from '../../scene/state.ts';
import { EYE_HEIGHT, MAX_COORDINATE, TELEPORT_INTERVAL_MS } from '../../world/limits.ts';
import { eyesAbove } from '../../world/places.ts';

const ANKLE_HEIGHT = 0.1;
const HEADROOM = 0.1;
/** Under the eyes' radius, so that the lines beside the path start in the open. */
const HALF_CRACK = 0.035;

/** Returns where the eyes would land. */
export function checkTeleport(
  scene: Scene,
  player: ScenePlayer,
  point: ReadonlyVec3,
  sinceLastMs: number,
): Refusal | Vec3 {
  if (sinceLastMs < TELEPORT_INTERVAL_MS) return 'Cooldown';
  const eyes = player.head.position;
  const ankle = vec3.scaleAndAdd(newVec3(), point, UP, ANKLE_HEIGHT) as Vec3;
  const top = eyesAbove(point);
  // A player's height is not travel: the rise counts only beyond what standing and crouching explain.
  const rise = Math.max(0, point[1] - eyes[1], eyes[1] - point[1] - 2 * EYE_HEIGHT);
  const distance = Math.hypot(point[0] - eyes[0], rise, point[2] - eyes[2]);
  const inRange = distance <= scene.world.limits.maxTeleportDistance + 0.001 && vec3.length(point) < MAX_COORDINATE;
  if (!inRange) return 'NotReachable';

  const ceiling = newBlock();
  const low = isWalledOff(scene, ankle, top, NOBODY, null, ceiling);
  if (low && ceiling.distance < 2 * HEADROOM) return 'NotReachable';
  if (low) top[1] = ceiling.point[1] - HEADROOM;
  return isOpen(scene, eyes, ankle) || isOpen(scene, eyes, top) ? top : 'NotReachable';
}

/** A line may brush one surface. One that is hemmed in from two opposite sides runs through a crack. */
function isOpen(scene: Scene, from: ReadonlyVec3, to: ReadonlyVec3): boolean {
  const isBlocked = (side: ReadonlyVec3, by: number): boolean =>
    isWalledOff(
      scene,
      vec3.scaleAndAdd(newVec3(), from, side, by) as Vec3,
      vec3.scaleAndAdd(newVec3(), to, side, by) as Vec3,
      NOBODY,
      null,
    );
  if (isBlocked(UP, 0)) return false;
  const along = vec3.subtract(newVec3(), to, from);
  const across = vec3.cross(newVec3(), along, along[0] === 0 && along[2] === 0 ? FORWARD : UP) as Vec3;
  return [across, vec3.cross(newVec3(), along, across) as Vec3].every((side) => {
    vec3.normalize(side, side);
    return !isBlocked(side, HALF_CRACK) || !isBlocked(side, -HALF_CRACK);
  });
}
