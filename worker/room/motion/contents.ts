import { vec3 } from 'gl-matrix';
import { rayToCollider } from '../../../shared/math/collider.ts';
import { newPose, type Pose, pointToRoom, poseToLocal, poseToRoom } from '../../../shared/math/pose.ts';
import { AXIS_DIRECTIONS, newVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import { halt } from '../../../shared/math/velocity.ts';
import { isWalledOff } from '../../../shared/scene/sight.ts';
import type { Room } from '../core.ts';
import { isFree } from '../simulation/body-options.ts';
import type { LiveObject } from '../state/live-object.ts';
import { announcePose, moveObject } from './move.ts';

/** A box with no lid has five sides. */
const MIN_SIDES = 5;
/** What lies on top of something is within this of it, even if it has just been jolted. */
const NEARBY = 0.05;

/** Puts a held object somewhere else at once, together with what lies in or on it. */
export function jumpWithContents(room: Room, object: LiveObject, to: Pose): void {
  const { scene, simulation } = room;
  // Loose bodies are where the last tick left them, so they are measured from where it left their carrier.
  const from = newPose(simulation.sweptFrom.get(object) ?? object);
  const contents = contentsOf(room, object, from);
  const canCarry = (at: Pose, content: LiveObject, contentAt: Pose): boolean =>
    !isWalledOff(scene, coreOf(object, at), coreOf(content, contentAt), object, null);
  simulation.disturbAround(object);
  place(room, object, to);
  for (const content of contents) {
    const pose = newPose();
    poseToLocal(pose, from, content);
    poseToRoom(pose, to, pose);
    // The carrier may poke through a wall, at either end.
    if (!canCarry(from, content, content) || !canCarry(to, content, pose)) continue;
    place(room, content, pose);
    simulation.wake(content);
    simulation.abandon(content);
    room.rewind.forget(content);
    announcePose(room, content, true);
  }
}

function place(room: Room, object: LiveObject, to: Pose): void {
  halt(object);
  moveObject(room, object, to);
  room.simulation.snapped(object);
}

function contentsOf({ scene, simulation }: Room, object: LiveObject, at: Pose): Set<LiveObject> {
  const radius = object.collider.radius * object.scale;
  const loose = scene.shapes.near(at.position, radius + NEARBY).filter((other) => other !== object && isFree(other));
  if (loose.length === 0) return new Set();
  // What floats or tumbles inside lies on nothing.
  const placed = { ...at, scale: object.scale };
  const isEnclosed = (other: LiveObject): boolean => {
    const core = coreOf(other, other);
    const distances = AXIS_DIRECTIONS.map((local) => {
      const direction = vec3.transformQuat(newVec3(), local, at.rotation) as Vec3;
      return rayToCollider(object.collider, placed, core, direction, 2 * radius, newVec3());
    });
    return distances.filter((distance) => distance > 0 && distance < Infinity).length >= MIN_SIDES;
  };
  return new Set([...simulation.ridersOf(object), ...loose.filter(isEnclosed)]);
}

function coreOf({ collider, scale }: LiveObject, at: Pose): Vec3 {
  return pointToRoom(newVec3(), at, collider.core, scale);
}
