import type { ImpulseJoint, RigidBody, World } from '@dimforge/rapier3d-simd-compat';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newPose, type Pose, pointToRoom } from '../../shared/math/pose.ts';
import * as quat from '../../shared/math/quat.ts';
import {
  clamp,
  clampLength,
  newQuat,
  newVec3,
  ORIGIN,
  type ReadonlyVec3,
  type Vec3,
} from '../../shared/math/vectors.ts';
import { type Body, readPose, STEP_S, STEPS_PER_TICK, type Subject } from './bodies.ts';
import { ANGULAR, FORCE_BASED, LINEAR } from './joint.ts';
import { type Rapier, readVector, toRotation, toVector } from './rapier.ts';

/** One hand's pull on a body. Its pose is where `anchor` should be by the end of the tick, and how the body should be turned. */
export interface Pull extends Pose {
  /** In the body's frame. */
  readonly anchor: ReadonlyVec3;
  readonly velocity: ReadonlyVec3;
  /** The most along and about each axis. */
  readonly force: number;
  readonly torque: number;
}

export interface Estimate {
  readonly total: Vec3;
  readonly doubt: Vec3;
}

/** A pull has its full strength this far from its goal, in metres and in radians. */
const STRETCH = 0.015;
const TWIST = 0.1;
const DAMPING_S = 0.06;
/** A goal counts as no further off than this, which bounds the speed at which a light body comes. */
const MAX_GAP = 0.4;

/** The solver last looks at a motor's gap some time before a slice ends, but no earlier than this. */
const DOUBT_S = 0.0025;

const NO_LOCKS: number = 0;

const goal = newVec3();
const anchor = newVec3();
const now = newPose();

/** Pulls bodies with capped motors, which the solver weighs against their joints, their contacts and one another. */
export class Pulls<Item extends Subject> {
  readonly #rapier: Rapier;
  readonly #world: World;
  readonly #ground: () => RigidBody;
  readonly #joints = new Map<Pull, { readonly body: Body<Item>; readonly joint: ImpulseJoint }>();

  constructor(rapier: Rapier, world: World, ground: () => RigidBody) {
    this.#rapier = rapier;
    this.#world = world;
    this.#ground = ground;
  }

  /** Call before a body is changed or removed. */
  forget(body: Body<Item>): void {
    for (const [pull, each] of this.#joints) if (each.body === body) this.#remove(pull, each.joint);
  }

  /** Call before a tick. */
  start(pulls: ReadonlyMap<Pull, Item>, bodies: ReadonlyMap<Item, Body<Item>>, wake: (body: Body<Item>) => void): void {
    for (const [pull, { joint }] of this.#joints) if (!pulls.has(pull)) this.#remove(pull, joint);
    for (const [pull, item] of pulls) {
      const body = bodies.get(item);
      if (body?.options.mode !== 'driven') continue;
      wake(body);
      body.rigid.wakeUp();
      if (this.#joints.has(pull)) continue;
      const data = this.#rapier.JointData.generic(
        toVector(ORIGIN),
        toVector(pull.anchor),
        toVector([1, 0, 0]),
        NO_LOCKS,
      );
      this.#joints.set(pull, { body, joint: this.#world.createImpulseJoint(data, this.#ground(), body.rigid, true) });
    }
  }

  beforeStep(step: number): void {
    const { raw } = this.#world.impulseJoints;
    for (const [pull, { body, joint }] of this.#joints) {
      const { velocity, force, torque } = pull;
      pointToRoom(anchor, body.from, pull.anchor);
      vec3.scaleAndAdd(goal, pull.position, velocity, (step + 0.5 - STEPS_PER_TICK) * STEP_S);
      vec3.subtract(goal, goal, anchor);
      clampLength(goal, MAX_GAP + vec3.length(velocity) * STEP_S * STEPS_PER_TICK);
      // The goal's axes stay the room's, so that what a hand can lift does not depend on how it is turned.
      joint.setLocalFrame1(toVector(vec3.add(goal, goal, anchor) as typeof goal), toRotation(newQuat()));
      joint.setFrameX2(toRotation(quat.conjugate(newQuat(), pull.rotation)));
      const drive = (axis: number, speed: number, most: number, reach: number): void => {
        raw.jointConfigureMotorModel(joint.handle, axis, FORCE_BASED);
        raw.jointConfigureMotor(joint.handle, axis, 0, speed, most / reach, (DAMPING_S * most) / reach);
        raw.jointSetMotorMaxForce(joint.handle, axis, most);
      };
      for (const axis of LINEAR) drive(axis, velocity[axis], force, STRETCH);
      for (const axis of ANGULAR) drive(axis, 0, torque, TWIST);
    }
  }

  /** What the motors pull a body with at the end of a slice, by their own formula, and how far out that may be. */
  readonly forceOn = (body: Body): Estimate => {
    const [total, doubt] = [newVec3(), newVec3()];
    for (const [{ anchor: local, velocity, force }, each] of this.#joints) {
      if (each.body !== body) continue;
      pointToRoom(anchor, readPose(now, body), local);
      const moving = readVector(newVec3(), body.rigid.velocityAtPoint(toVector(anchor)));
      readVector(goal, each.joint.anchor1());
      for (const axis of LINEAR) {
        const gap = goal[axis] - anchor[axis];
        total[axis] += force * clamp((gap + DAMPING_S * (velocity[axis] - moving[axis])) / STRETCH, -1, 1);
        doubt[axis] += (force * Math.abs(moving[axis]) * DOUBT_S) / STRETCH;
      }
    }
    return { total, doubt };
  };

  #remove(pull: Pull, joint: ImpulseJoint): void {
    this.#world.removeImpulseJoint(joint, true);
    this.#joints.delete(pull);
  }
}
