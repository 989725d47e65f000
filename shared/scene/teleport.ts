import { vec3 } from 'gl-matrix';
import type { Refusal } from '../api/reasons.ts';
import { newVec3, type ReadonlyVec3, UP, type Vec3 } from '../math/vectors.ts';
import { EYE_HEIGHT, MAX_COORDINATE, TELEPORT_INTERVAL_MS } from '../world/limits.ts';
import type { Scene } from './scene.ts';
import { isWalledOff, NOBODY, newBlock } from './sight.ts';
import type { ScenePlayer } from './state.ts';

const ANKLE_HEIGHT = 0.1;
const HEADROOM = 0.1;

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
  const top = vec3.scaleAndAdd(newVec3(), point, UP, EYE_HEIGHT) as Vec3;
  // A player's height is not travel: the rise counts only beyond what standing and crouching explain.
  const rise = Math.max(0, point[1] - eyes[1], eyes[1] - point[1] - 2 * EYE_HEIGHT);
  const distance = Math.hypot(point[0] - eyes[0], rise, point[2] - eyes[2]);
  const inRange = distance <= scene.world.limits.maxTeleportDistance + 0.001 && vec3.length(point) < MAX_COORDINATE;
  if (!inRange) return 'NotReachable';

  const ceiling = newBlock();
  const low = isWalledOff(scene, ankle, top, NOBODY, null, ceiling);
  if (low && ceiling.distance < 2 * HEADROOM) return 'NotReachable';
  if (low) top[1] = ceiling.point[1] - HEADROOM;
  const hidden = isWalledOff(scene, eyes, ankle, NOBODY, null) && isWalledOff(scene, eyes, top, NOBODY, null);
  return hidden ? 'NotReachable' : top;
}
