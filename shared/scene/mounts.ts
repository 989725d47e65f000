import * as vec3 from 'gl-matrix/esm/vec3.js';
import { headingToRotation } from '../math/heading.ts';
import { copyPose, type MutablePose, newPose, type Pose, poseToRoom } from '../math/pose.ts';
import type { Socket } from '../world/compiled.ts';
import type { Scene } from './scene.ts';
import type { Mount, SceneObject, Wearer } from './state.ts';

const body = newPose();

/** Where a mount puts its object, before any travel. `wearer` is the mount's player, if it has one. */
export function mountPose(out: MutablePose, scene: Scene, mount: Mount, wearer: Wearer | undefined): void {
  const parent = scene.get(mount.object);
  if (parent) {
    poseToRoom(out, parent, mount.offset, parent.scale);
  } else if (wearer) {
    poseToRoom(out, bodyOf(wearer), mount.offset);
  } else {
    copyPose(out, mount.offset);
  }
}

/** The frame that holsters hang in. The result is overwritten by the next call. */
export function bodyOf({ head, heading }: Wearer): Pose {
  vec3.copy(body.position, head.position);
  headingToRotation(body.rotation, heading);
  return body;
}

/** Puts an object where its mount and travel say. */
export function followMount(object: SceneObject, scene: Scene, mount: Mount, wearer: Wearer | undefined): void {
  mountPose(object, scene, mount, wearer);
  object.kind.guide?.move(object, object.travel, object.scale);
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
