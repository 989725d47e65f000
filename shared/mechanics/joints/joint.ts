import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { JointDefinition, JointSettings, MotorDefinition } from '../../api/joints.ts';
import { newPlacement, newPose, type Pose, pointToLocal, pointToRoom, poseToLocal } from '../../math/pose.ts';
import * as quat from '../../math/quat.ts';
import { newQuat, newVec3, type ReadonlyQuat, type ReadonlyVec3, type Vec3 } from '../../math/vectors.ts';
import { withDefaults } from '../../world/defaults.ts';

export type Motor = Required<Omit<MotorDefinition, 'target'>> & { readonly target: number | null };

/** A joint with its defaults filled in, and its objects' indexes for their ids. It is replaced, never changed. */
export interface Joint {
  readonly id: string;
  readonly type: JointDefinition['type'];
  /** Null is the room. */
  readonly from: number | null;
  readonly to: number;
  readonly fromAnchor: ReadonlyVec3;
  readonly toAnchor: ReadonlyVec3;
  readonly axis: ReadonlyVec3;
  readonly rotation: ReadonlyQuat;
  readonly range: readonly [number, number] | null;
  readonly cone: number | null;
  readonly length: number;
  readonly stiffness: number;
  readonly damping: number;
  readonly motor: Motor | null;
  readonly breakForce: number | null;
  readonly collide: boolean;
}

type Placed = Pose & { readonly scale: number };
type End = Placed & { readonly index: number };

/** The frame of a joint's `from` when that is the room. */
export const ROOM_END: Placed = newPlacement();

const MOTOR = { speed: 0, target: null, stiffness: 400, damping: 40, maxForce: 1000 };

/** Whether it only keeps its anchors at a distance. */
export function isLine({ type }: Pick<Joint, 'type'>): boolean {
  return type === 'rope' || type === 'spring';
}

/** Fills in a definition's defaults from where its objects are. */
export function makeJoint(id: string, given: JointDefinition, from: End | null, to: End): Joint {
  const { type } = given;
  const frame = from ?? ROOM_END;
  const toAnchor = newVec3(given.toAnchor);
  const toPoint = pointToRoom(newVec3(), to, toAnchor, to.scale);
  const staysPut = !given.fromAnchor && (!from || (type === 'fixed' && !given.toAnchor));
  const fromAnchor = staysPut ? pointToLocal(newVec3(), frame, toPoint, frame.scale) : newVec3(given.fromAnchor);
  const now = newPose();
  poseToLocal(now, frame, to);
  const rotation = newQuat(given.rotation ?? now.rotation);
  quat.normalize(rotation, rotation);
  const axis = vec3.normalize(newVec3(), newVec3(given.axis ?? [1, 0, 0])) as Vec3;
  const length = vec3.distance(toPoint, pointToRoom(newVec3(), frame, fromAnchor, frame.scale));
  const ends = { id, type, from: from?.index ?? null, to: to.index, fromAnchor, toAnchor, axis, rotation };
  const unset = { range: null, cone: null, stiffness: 100, damping: 2, motor: null, breakForce: null };
  return withSettings({ ...ends, ...unset, length, collide: isLine(given) }, given);
}

/** The joint with the settings that are given. Null turns one off. */
export function withSettings(
  joint: Joint,
  given: { readonly [Key in keyof JointSettings]?: JointSettings[Key] | null },
): Joint {
  const { range = joint.range, cone = joint.cone, breakForce = joint.breakForce, motor } = given;
  return {
    ...joint,
    range: range && [range[0], range[1]],
    cone,
    length: given.length ?? joint.length,
    stiffness: given.stiffness ?? joint.stiffness,
    damping: given.damping ?? joint.damping,
    motor: motor === undefined ? joint.motor : motor && withDefaults(motor, MOTOR),
    breakForce,
    collide: given.collide ?? joint.collide,
  };
}
