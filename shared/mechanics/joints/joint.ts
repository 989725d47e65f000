import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Joint, JointChanges, JointDefinition } from '../../api/joints.ts';
import { newPlacement, newPose, type Pose, pointToLocal, pointToRoom, poseToLocal } from '../../math/pose.ts';
import * as quat from '../../math/quat.ts';
import { newQuat, newVec3 } from '../../math/vectors.ts';
import { isLine } from '../../scene/state.ts';
import { withDefaults } from '../../world/defaults.ts';
import { copyJson } from '../../world/json.ts';

type Placed = Pose & { readonly scale: number };

/** What a joint with no `from` is tied to. */
export const ROOM_END: Placed = newPlacement();

const MOTOR = { speed: 0, damping: 1000, maxForce: 1000 };
const SERVO = { ...MOTOR, stiffness: 2500, damping: 100 };
const SPRING = { stiffness: 100, damping: 2 };

/** Fills in a definition's defaults from where its objects are. */
export function makeJoint(id: string, given: JointDefinition, from: Placed, to: Placed): Joint {
  const toAnchor = newVec3(given.toAnchor);
  const staysPut = !given.fromAnchor && (from === ROOM_END || (given.type === 'fixed' && !given.toAnchor));
  const fromAnchor = staysPut
    ? pointToLocal(newVec3(), from, pointToRoom(newVec3(), to, toAnchor, to.scale), from.scale)
    : newVec3(given.fromAnchor);
  const now = newPose();
  poseToLocal(now, from, to);
  const rotation = isLine(given) ? undefined : quat.normalize(now.rotation, newQuat(given.rotation ?? now.rotation));
  const axis = given.axis && vec3.normalize(newVec3(), newVec3(given.axis));
  const joint = { ...given, id, from: given.from ?? null, fromAnchor, toAnchor, axis, rotation };
  return withChanges(joint as Joint, {}, from, to);
}

/** A frozen copy, with the defaults of whatever is then left out. */
export function withChanges(joint: Joint, changes: JointChanges, from: Placed, to: Placed): Joint {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  const next: Joint = { ...joint, ...Object.fromEntries(given.map(([key, value]) => [key, value ?? undefined])) };
  const span = vec3.distance(
    pointToRoom(newVec3(), from, joint.fromAnchor, from.scale),
    pointToRoom(newVec3(), to, joint.toAnchor, to.scale),
  );
  const defaults = {
    collide: isLine(joint),
    ...(isLine(joint) && { length: span }),
    ...(joint.type === 'spring' && SPRING),
  };
  const filled = {
    ...withDefaults(next, defaults),
    motor: next.motor && withDefaults(next.motor, next.motor.target === undefined ? MOTOR : SERVO),
  };
  // It travels as JSON, which further digits would only lengthen.
  const text = JSON.stringify(filled, (_key, value) => (typeof value === 'number' ? +value.toFixed(6) : value));
  return copyJson(JSON.parse(text), 'joint') as object as Joint;
}
