import * as vec3 from 'gl-matrix/esm/vec3.js';
import { rayToCollider } from '../../../shared/math/collider.ts';
import { carryPose, newPlacement, newPose, type Placement, type Pose, pointToRoom } from '../../../shared/math/pose.ts';
import { AXIS_DIRECTIONS, newVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import { isWalledOff } from '../../../shared/scene/sight.ts';
import type { LiveObject } from '../state/live-object.ts';
import type { RoomState } from '../state/room-state.ts';
import { assemblyOf, tiesOf } from './assemblies.ts';
import { isDynamic, isFree } from './carriers.ts';
import { isClockwork } from './clockwork.ts';
import type { Moves } from './moves.ts';
import type { Physics } from './ports.ts';

type Parts = Pick<RoomState, 'scene'> & { readonly moves: Moves; readonly simulation: Physics };

/** A box with no lid has five sides. */
const MIN_SIDES = 5;
/** What lies on top of something is within this of it, even if it has just been jolted. */
const NEARBY = 0.05;

/**
 * Call before a teleport. Afterwards, the result gives the new poses of what hangs from the object or its parts by
 * joints and, with `takesContents`, of what lay in or on any of those.
 */
export function loadAfter(room: Parts, whole: LiveObject, takesContents: boolean): () => Map<LiveObject, Pose> {
  const { scene, moves } = room;
  /** An assembly goes whole or not at all. `lying` is the member that lay on `carrier`. */
  const loads: { members: LiveObject[]; part: LiveObject; from: Pose; lying?: [LiveObject, LiveObject] }[] = [];
  const found = new Set([whole]);
  // The carrier may poke through a wall, at either end.
  const canCarry = (carrier: LiveObject, at: Pose, content: LiveObject, contentAt: Pose): boolean =>
    !isWalledOff(scene, coreOf(carrier, at), coreOf(content, contentAt), whole, null);
  const parts = [whole];
  for (const part of parts) {
    parts.push(...part.children);
    // Loose bodies are where the last tick left them, so they are measured from where it left their carrier.
    const from = newPlacement(moves.sweptFrom(part) ?? part);
    const hanging = part === whole ? hangingFrom(room, whole) : [];
    for (const member of hanging) found.add(member);
    loads.push({ members: hanging, part, from });
    for (const carrier of takesContents ? [part, ...hanging] : []) {
      const at = carrier === part ? from : carrier;
      for (const content of contentsOf(room, carrier, at)) {
        if (found.has(content) || !canCarry(carrier, at, content, content)) continue;
        const { members, supports } = assemblyOf(scene, content, isDynamic);
        if (supports.size > 0 || members.has(whole)) continue;
        for (const member of members) found.add(member);
        loads.push({ members: [...members], part, from, lying: [content, carrier] });
      }
    }
  }
  return () => {
    const poses = new Map<LiveObject, Pose>();
    for (const { members, part, from, lying } of loads) {
      const carried = (object: LiveObject): Pose => {
        const pose = newPose(object);
        carryPose(pose, from, part);
        return pose;
      };
      if (lying && !canCarry(lying[1], poses.get(lying[1]) ?? part, lying[0], carried(lying[0]))) continue;
      for (const member of members) poses.set(member, carried(member));
    }
    return poses;
  };
}

/** The bodies that are tied to an object or its parts, and to nothing else that stays put. They go where it is put. */
function hangingFrom({ scene }: Parts, whole: LiveObject): LiveObject[] {
  const isMember = (other: LiveObject): boolean => other !== whole && isDynamic(other);
  const seen = new Set<LiveObject>();
  return tiesOf(scene, whole, isMember).flatMap(([, other]) => {
    if (!other || !isMember(other) || seen.has(other)) return [];
    const { members, supports } = assemblyOf(scene, other, isMember);
    for (const member of members) seen.add(member);
    return [...supports].every((support) => scene.isWithin(support, whole)) ? [...members] : [];
  });
}

function contentsOf({ scene, simulation }: Parts, object: LiveObject, at: Placement): LiveObject[] {
  const radius = object.collider.radius * object.scale;
  const loose = scene.shapes.near(at.position, radius + NEARBY).filter((other) => other !== object && isFree(other));
  if (loose.length === 0) return [];
  // What floats or tumbles inside lies on nothing.
  const inside = loose.filter((other) => encloses(object, at, coreOf(other, other)));
  // Clockwork leaves its starting place before what the world starts on it has settled.
  const over = isClockwork(scene, object) ? loose.filter((other) => isJustOver(other, object, at)) : [];
  return [...simulation.ridersOf(object), ...inside, ...over];
}

function isJustOver(body: LiveObject, { collider }: LiveObject, at: Placement): boolean {
  const most = body.collider.radius * body.scale + NEARBY;
  return rayToCollider(collider, at, coreOf(body, body), [0, -1, 0], most, newVec3()) < Infinity;
}

/** Whether a body is inside a box or the like that can be carried about. */
export function isInContainer({ scene }: Pick<Parts, 'scene'>, body: LiveObject, at: Pose = body): boolean {
  return scene.shapes
    .near(at.position, 0)
    .some((other) => other !== body && !other.kind.solid && encloses(other, other, coreOf(body, at)));
}

function encloses({ collider, scale }: LiveObject, at: Placement, core: Vec3): boolean {
  const distances = AXIS_DIRECTIONS.map((local) => {
    const direction = vec3.transformQuat(newVec3(), local, at.rotation) as Vec3;
    return rayToCollider(collider, at, core, direction, 2 * collider.radius * scale, newVec3());
  });
  return distances.filter((distance) => distance > 0 && distance < Infinity).length >= MIN_SIDES;
}

function coreOf({ collider, scale }: LiveObject, at: Pose): Vec3 {
  return pointToRoom(newVec3(), at, collider.core, scale);
}
