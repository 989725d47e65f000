import { quat, vec3 } from 'gl-matrix';
import { copyPose, type MutablePose, newPose, type Pose, pointToRoom, poseToRoom } from '../math/pose.ts';
import { rotationFromTurn, yawOf } from '../math/vectors.ts';
import type { Handle, Socket } from '../world/kinds.ts';
import type { Scene } from './scene.ts';
import type { Mount, SceneObject } from './state.ts';

const body = newPose();
const shift = newPose();

/** Where a mount puts its object, before any travel. `head` is that of the mount's player, if it has one. */
export function mountPose(out: MutablePose, scene: Scene, mount: Mount, head: Pose | undefined): void {
  const parent = scene.get(mount.object);
  if (parent) {
    poseToRoom(out, parent, mount.offset, parent.scale);
  } else if (head) {
    poseToRoom(out, bodyOf(head), mount.offset);
  } else {
    copyPose(out, mount.offset);
  }
}

/** The frame that holsters hang in. The result is overwritten by the next call. */
export function bodyOf(head: Pose): Pose {
  vec3.copy(body.position, head.position);
  yawOf(body.rotation, head.rotation);
  return body;
}

/** Moves a handle's resting pose along its way. */
export function applyTravel(pose: MutablePose, handle: Handle, travel: number, scale: number): void {
  if (isTurning(handle)) {
    rotationFromTurn(shift.rotation, handle.axis, travel);
    vec3.subtract(shift.position, handle.pivot, vec3.transformQuat(shift.position, handle.pivot, shift.rotation));
    poseToRoom(pose, pose, shift, scale);
    quat.normalize(pose.rotation, pose.rotation);
  } else {
    pointToRoom(pose.position, pose, handle.axis, travel);
  }
}

export function isTurning(handle: Handle): boolean {
  return handle.type === 'hinge' || handle.type === 'wheel';
}

/** Puts an object where its mount and travel say. */
export function followMount(object: SceneObject, scene: Scene, mount: Mount, head: Pose | undefined): void {
  mountPose(object, scene, mount, head);
  if (object.kind.handle) applyTravel(object, object.kind.handle, object.travel, object.scale);
  scene.moved(object);
}

export function socketOf(scene: Scene, mount: Mount | null): Socket | null {
  if (!mount || mount.socket === null) return null;
  const sockets = mount.player === null ? scene.get(mount.object)?.kind.sockets : scene.world.holsters;
  return sockets?.[mount.socket] ?? null;
}

export function hasParent(mount: Mount | null): mount is Mount {
  return mount !== null && (mount.object !== null || mount.player !== null);
}
