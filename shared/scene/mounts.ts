import * as vec3 from 'gl-matrix/esm/vec3.js';
import { headingToRotation } from '../math/heading.ts';
import { copyPose, type MutablePose, newPose, type Pose, pointToRoom, poseToRoom } from '../math/pose.ts';
import * as quat from '../math/quat.ts';
import { clamp, rotationFromTurn } from '../math/vectors.ts';
import type { Guide, Socket } from '../world/compiled.ts';
import type { Scene } from './scene.ts';
import type { Mount, SceneObject, Wearer } from './state.ts';

const body = newPose();
const shift = newPose();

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

/** Moves a resting pose along its guide. */
export function applyTravel(pose: MutablePose, guide: Guide, travel: number, scale: number): void {
  if (guide.turns) {
    rotationFromTurn(shift.rotation, guide.axis, travel);
    vec3.subtract(shift.position, guide.pivot, vec3.transformQuat(shift.position, guide.pivot, shift.rotation));
    poseToRoom(pose, pose, shift, scale);
    quat.normalize(pose.rotation, pose.rotation);
  } else {
    pointToRoom(pose.position, pose, guide.axis, travel);
  }
}

/** A guide with no range stops here, where its travel still fits the wire. */
const MAX_TRAVEL = 100_000;

export function limitTravel({ range }: Pick<Guide, 'range'>, travel: number): number {
  return clamp(travel, range?.[0] ?? -MAX_TRAVEL, range?.[1] ?? MAX_TRAVEL);
}

/** Puts an object where its mount and travel say. */
export function followMount(object: SceneObject, scene: Scene, mount: Mount, wearer: Wearer | undefined): void {
  mountPose(object, scene, mount, wearer);
  if (object.kind.guide) applyTravel(object, object.kind.guide, object.travel, object.scale);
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

export function socketMount(
  object: number | null,
  player: number | null,
  sockets: readonly Socket[],
  socket: number,
): Mount {
  return { object, player, socket, offset: newPose(sockets[socket]) };
}
