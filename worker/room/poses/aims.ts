import * as vec3 from 'gl-matrix/esm/vec3.js';
import { MAX_AIM_OFFSET, offsetToAim } from '../../../shared/math/aim.ts';
import { newPose, type Pose, pointToRoom, type Ray, ROOM_FRAME } from '../../../shared/math/pose.ts';
import * as quat from '../../../shared/math/quat.ts';
import { newVec3 } from '../../../shared/math/vectors.ts';
import type { Scene } from '../../../shared/scene/scene.ts';
import { isWalledOff } from '../../../shared/scene/sight.ts';
import type { LivePlayer, LiveSource } from '../state/live-player.ts';

/** With some slack, since the eyes trail a walking head. */
const NEAR = MAX_AIM_OFFSET + 0.05;
const origin = newVec3();

/** Takes the offset of an accepted sample's aim. One that starts near neither the source nor the eyes starts at the source. */
export function takeAim(player: LivePlayer, source: LiveSource, offset: Pose | null): void {
  if (!offset || !(quat.squaredLength(offset.rotation) > 0.25)) {
    source.aim = null;
    return;
  }
  const isNear =
    vec3.length(offset.position) <= NEAR ||
    vec3.distance(pointToRoom(origin, source, offset.position), player.head.position) <= NEAR;
  const { position } = isNear ? offset : ROOM_FRAME;
  const { rotation } = offset;
  if (
    !source.aim ||
    !vec3.exactEquals(source.aim.position, position) ||
    !quat.exactEquals(source.aim.rotation, rotation)
  )
    source.aim = newPose({ position, rotation });
}

/** Walls are looked for only here, when a rule asks, so that packets cost no more. */
export function aimOf(scene: Scene, player: LivePlayer, source: LiveSource): Ray {
  const aim = offsetToAim(source, source.aim ?? ROOM_FRAME);
  const isBeyond = source.aim && isWalledOff(scene, player.head.position, aim.origin, source.held, null);
  return isBeyond ? { ...aim, origin: newVec3(source.position) } : aim;
}
