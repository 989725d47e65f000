import type { ImpulseJoint, JointData, RigidBody, World } from '@dimforge/rapier3d-simd-compat';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Joint } from '../../shared/api/joints.ts';
import {
  directionToLocal,
  newPose,
  type Placement,
  type Pose,
  pointToLocal,
  pointToRoom,
} from '../../shared/math/pose.ts';
import * as quat from '../../shared/math/quat.ts';
import { clamp, newQuat, newVec3, type Quat, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';
import { isLine } from '../../shared/scene/state.ts';
import { type Rapier, readRotation, readVector, toRotation, toVector } from './rapier.ts';
import { SLOP } from './tolerances.ts';

/** One side of a joint. Its pose is that of the last tick's end. */
export interface End {
  readonly rigid: RigidBody;
  readonly pose: Pose;
  /** Where the joint's own object is in that body's frame. */
  readonly part: Placement;
  readonly radius: number;
}

/** Rapier's axes. A joint's own axis is X. */
export const LINEAR = [0, 1, 2] as const;
export const ANGULAR = [3, 4, 5] as const;
export const FORCE_BASED = 1;
/** The axes that each type locks, one bit for each. */
const LOCKS = { fixed: 0b111111, ball: 0b000111, hinge: 0b110111, slider: 0b111110 };
const X: ReadonlyVec3 = [1, 0, 0];
/** Rapier would wrench a wide gap shut, whatever is in the way. So it is towed to within `gap`, gently. */
const TOW = { gap: 0.1, speed: 3, acceleration: 100 };
/** A hinge rubs like a pin of this radius, or of this share of a small body's. Without that, a cart creeps for ever. */
const PIN = { radius: 2 * SLOP, share: 0.02, newtonsPerKilogram: 2.5 };
const CONE_ARM = 0.1;

const point = newVec3();
const seat = newVec3();
const now = newPose();

/** One of the room's joints, as Rapier's. */
export class EngineJoint {
  readonly joint: Joint;
  readonly from: End;
  readonly to: End;
  readonly fromAnchor: Vec3;
  readonly toAnchor: Vec3;
  /** It is `towed` while its anchors are far apart. */
  form: 'rigid' | 'towed' | null = null;
  /** In the frame of the body of `from`. */
  readonly axis: Vec3;
  readonly #rapier: Rapier;
  readonly #world: World;
  #parts: ImpulseJoint[] = [];

  constructor(rapier: Rapier, world: World, joint: Joint, from: End, to: End) {
    this.#rapier = rapier;
    this.#world = world;
    this.joint = joint;
    this.from = from;
    this.to = to;
    this.fromAnchor = pointToRoom(newVec3(), from.part, joint.fromAnchor, from.part.scale);
    this.toAnchor = pointToRoom(newVec3(), to.part, joint.toAnchor, to.part.scale);
    this.axis = vec3.transformQuat(newVec3(), joint.axis ?? X, from.part.rotation) as Vec3;
  }

  /** Call before each tick, with the mass of its assembly. Returns whether its form has changed. */
  prepare(mass: number): boolean {
    const { type, length = 0 } = this.joint;
    const gap = type === 'spring' ? 0 : this.gap();
    const form = gap > (this.form === 'towed' ? 1 : 1.5) * TOW.gap ? 'towed' : 'rigid';
    const changes = form !== this.form;
    if (changes) {
      this.remove();
      this.form = form;
      if (form === 'towed') this.#add(this.#rapier.JointData.spring(0, 1, 1, toVector(seat), toVector(this.toAnchor)));
      else if (isLine(this.joint)) this.#addLine();
      else this.#addLocks(mass);
    }
    if (form === 'towed') {
      const force = mass * TOW.acceleration;
      const line = this.#parts[0] as ImpulseJoint;
      line.setAnchor1(toVector(seat));
      this.#raw.jointConfigureMotor(
        line.handle,
        0,
        length + gap - 2 * TOW.gap,
        0,
        force / (2 * TOW.gap),
        force / TOW.speed,
      );
    }
    return changes;
  }

  remove(): void {
    for (const part of this.#parts.splice(0)) this.#world.removeImpulseJoint(part, false);
  }

  /** Rapier's own classes have limits and motors for only some types. */
  get #raw(): World['impulseJoints']['raw'] {
    return this.#world.impulseJoints.raw;
  }

  /** How far its `to` is from where it should be. It leaves that place, in the frame of `from`, in `seat`. */
  gap(): number {
    const { type, range = [-Infinity, Infinity], length = 0 } = this.joint;
    const axis = this.axis;
    pointToLocal(point, this.from.pose, pointToRoom(point, this.to.pose, this.toAnchor));
    vec3.copy(seat, this.fromAnchor);
    if (type === 'slider')
      vec3.scaleAndAdd(seat, seat, axis, clamp(vec3.dot(point, axis) - vec3.dot(seat, axis), range[0], range[1]));
    return vec3.distance(point, seat) - length;
  }

  #add(data: JointData): ImpulseJoint {
    const part = this.#world.createImpulseJoint(data, this.from.rigid, this.to.rigid, false);
    part.setContactsEnabled(this.joint.collide);
    this.#parts.push(part);
    return part;
  }

  #addLine(): void {
    const { type, length = 0, stiffness = 0, damping = 0 } = this.joint;
    const { JointData: Data } = this.#rapier;
    const anchors = [toVector(this.fromAnchor), toVector(this.toAnchor)] as const;
    if (type === 'rope') return void this.#add(Data.rope(Math.max(SLOP, length), ...anchors));
    const { handle } = this.#add(Data.spring(length, stiffness, damping, ...anchors));
    // Rapier takes a motor with neither for a rigid one.
    if (stiffness + damping === 0) this.#raw.jointSetMotorMaxForce(handle, 0, 0);
  }

  #addLocks(mass: number): void {
    const { type, rotation, range, cone, motor } = this.joint;
    const axis = this.axis;
    const { JointData: Data } = this.#rapier;
    const locks = LOCKS[type as keyof typeof LOCKS];
    const anchors = [toVector(this.fromAnchor), toVector(this.toAnchor)] as const;
    const part = this.#add(Data.generic(...anchors, toVector(X), locks));
    const rest = quat.multiply(newQuat(), this.from.part.rotation, newQuat(rotation));
    quat.normalize(rest, quat.multiply(rest, rest, quat.conjugate(newQuat(), this.to.part.rotation)));
    const toAxis = directionToLocal(newVec3(), { position: X, rotation: rest }, axis);
    const frame = frameAlong(axis);
    part.setFrameX1(toRotation(frame));
    part.setFrameX2(toRotation(quat.multiply(frame, quat.conjugate(newQuat(), rest), frame)));
    const free = type === 'slider' ? 0 : 3;
    if (range) this.#raw.jointSetLimits(part.handle, free, range[0], range[1]);
    if (motor) {
      const { target, speed = 0, stiffness = 0, damping = 0, maxForce = 0 } = motor;
      const pull = target === undefined ? 0 : stiffness;
      const load =
        1 /
        (inverseLoadOf(this.from, this.fromAnchor, axis, type) + inverseLoadOf(this.to, this.toAnchor, toAxis, type));
      this.#raw.jointConfigureMotorModel(part.handle, free, FORCE_BASED);
      this.#raw.jointConfigureMotor(part.handle, free, target ?? 0, speed, pull * load, damping * load);
      this.#raw.jointSetMotorMaxForce(part.handle, free, pull + damping > 0 ? maxForce : 0);
    } else if (type === 'hinge') {
      const pin = Math.min(PIN.radius, PIN.share * Math.min(this.from.radius, this.to.radius));
      this.#raw.jointConfigureMotor(part.handle, free, 0, 0, 0, 1 / SLOP);
      this.#raw.jointSetMotorMaxForce(part.handle, free, pin * mass * PIN.newtonsPerKilogram);
    }
    if (cone === undefined) return;
    // Rapier limits each axis alone, which makes a pyramid. A rope between points on the two axes makes a cone.
    // It holds best where the weight is.
    const reach = vec3.dot(vec3.subtract(point, readVector(point, this.to.rigid.localCom()), this.toAnchor), toAxis);
    const arm = reach < 0 ? Math.min(reach, -CONE_ARM) : Math.max(reach, CONE_ARM);
    const fromTip = toVector(vec3.scaleAndAdd(point, this.fromAnchor, axis, arm) as Vec3);
    const toTip = toVector(vec3.scaleAndAdd(point, this.toAnchor, toAxis, arm) as Vec3);
    this.#add(Data.rope(2 * Math.abs(arm) * Math.sin(cone / 2), fromTip, toTip));
  }
}

/** One over what a motor has to move of an end: its mass or, for a hinge, its inertia about that. */
function inverseLoadOf({ rigid }: End, anchor: ReadonlyVec3, axis: ReadonlyVec3, type: Joint['type']): number {
  if (!rigid.isDynamic()) return 0;
  if (type === 'slider') return 1 / rigid.mass();
  readRotation(now.rotation, rigid.principalInertiaLocalFrame());
  directionToLocal(point, now, axis);
  const own = vec3.dot(readVector(newVec3(), rigid.principalInertia()), vec3.multiply(point, point, point));
  vec3.cross(point, axis, vec3.subtract(point, readVector(point, rigid.localCom()), anchor));
  return 1 / (own + rigid.mass() * vec3.squaredLength(point));
}

/** A rotation that takes X to an axis. */
function frameAlong([x, y, z]: ReadonlyVec3): Quat {
  return x < -0.999999 ? [0, 1, 0, 0] : quat.normalize(newQuat(), [0, -z, y, 1 + x]);
}
