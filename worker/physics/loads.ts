import type { RigidBody } from '@dimforge/rapier3d-simd-compat';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Joint } from '../../shared/api/joints.ts';
import { pointToRoom } from '../../shared/math/pose.ts';
import { clamp, clampLength, newVec3, type Vec3 } from '../../shared/math/vectors.ts';
import { isLine } from '../../shared/scene/state.ts';
import { type Body, TICK_S } from './bodies.ts';
import { type Edge, forcesIn, type Matrix, stiffnessOf } from './flows.ts';
import { type EngineJoint, LINEAR } from './joint.ts';
import type { Estimate } from './pulls.ts';
import { readVector } from './rapier.ts';
import { SLOP } from './tolerances.ts';

/** A joint breaks after this many ticks over its force, or once its excesses add up to the whole of that force. */
const STRAINED_TICKS = 10;
/** A joint is open, or a rope is slack, beyond this. */
const OPEN = 10 * SLOP;
/**
 * Where force has a choice of ways, these say how readily each takes it, against 1 for a firm joint. A link or a rope
 * bears little across itself. The rest take only what no firm joint can.
 */
const SHARE = { across: 3e-3, spring: 1e-4, touch: 1e-5, slack: 1e-7, air: 1e-9 };

/** What is known of one member in this tick. */
interface Account {
  readonly body: Body;
  readonly before: Vec3;
  /** The mean force on it that only its joints explain. */
  readonly force: Vec3;
  isTouched: boolean;
}

const change = newVec3();
const force = newVec3();
const pressed = newVec3();
const work = newVec3();

/**
 * Finds the joints of an assembly that break. Rapier does not tell a joint's force, so it is worked out from what each
 * member's momentum did, less its weight, its contacts and the hands on it.
 */
export class Loads {
  readonly #accounts = new Map<RigidBody, Account>();
  readonly #joints: readonly EngineJoint[];
  /** A joint is here once it has been closed. Until then it is being towed, and cannot break. */
  readonly #strains = new Map<EngineJoint, { ticks: number; excess: number }>();
  /** Two supports can pull against each other with any force, and no member's momentum shows it. */
  readonly #isTiedTwice: boolean;
  /** The members that have two ball joints and no others, each with the point between those in its own frame. */
  readonly #links = new Map<RigidBody, Vec3>();

  constructor(members: Iterable<Body>, joints: readonly EngineJoint[]) {
    this.#joints = joints;
    for (const body of members) {
      const { rigid } = body;
      this.#accounts.set(rigid, { body, before: newVec3(), force: newVec3(), isTouched: false });
      const own = joints.filter(({ from, to }) => from.rigid === rigid || to.rigid === rigid);
      const [a, b] = own.map((joint) => (joint.to.rigid === rigid ? joint.toAnchor : joint.fromAnchor));
      if (a && b && own.length === 2 && own.every(({ joint }) => joint.type === 'ball'))
        this.#links.set(rigid, vec3.lerp(newVec3(), a, b, 0.5) as Vec3);
    }
    this.#isTiedTwice = joints.filter(({ from, to }) => !(from.rigid.isDynamic() && to.rigid.isDynamic())).length > 1;
    this.#noteClosed();
  }

  beforeSlice(): void {
    for (const [rigid, { before }] of this.#accounts) readVector(before, rigid.linvel());
  }

  afterSlice(seconds: number, pullOn: (body: Body) => Estimate): void {
    for (const [rigid, account] of this.#accounts) {
      const { body, before } = account;
      const mass = rigid.mass();
      vec3.scale(change, readVector(change, rigid.linvel()), 1 + rigid.linearDamping() * seconds);
      vec3.scale(change, vec3.subtract(change, change, before), mass / seconds);
      vec3.scaleAndAdd(force, change, readVector(work, body.world.gravity), -mass * rigid.gravityScale());
      if (body.options.mode === 'driven') {
        account.isTouched = true;
        const { total, doubt } = pullOn(body);
        vec3.subtract(force, force, total);
        // The pull is known only at the slice's end. Before that, it may have made any part of the change.
        for (const axis of LINEAR)
          force[axis] -= clamp(
            force[axis],
            Math.min(0, change[axis]) - doubt[axis],
            Math.max(0, change[axis]) + doubt[axis],
          );
      }
      if (takeOutContacts(body, seconds)) account.isTouched = true;
      vec3.scaleAndAdd(account.force, account.force, force, seconds / TICK_S);
    }
  }

  /** Call once after each tick. Only the worst breaks, since that may relieve the rest. */
  broken(): Joint | null {
    const loads = this.#measure();
    let worst: { joint: Joint; share: number } | null = null;
    for (const [each, strain] of this.#strains) {
      const { joint } = each;
      const share = (loads.get(each) as number) / (joint.breakForce as number);
      const isTorn = this.#isTiedTwice && joint.type !== 'spring' && each.gap() > OPEN;
      strain.ticks = share > 1 || isTorn ? strain.ticks + 1 : 0;
      strain.excess = share > 1 ? strain.excess + share - 1 : 0;
      const breaks = strain.ticks >= STRAINED_TICKS || strain.excess > 1;
      if (breaks && share >= (worst?.share ?? 0)) worst = { joint, share };
    }
    this.#noteClosed();
    return worst?.joint ?? null;
  }

  #noteClosed(): void {
    for (const each of this.#joints) {
      if (!each.joint.breakForce || this.#strains.has(each)) continue;
      if (each.joint.type === 'spring' || each.gap() < OPEN / 2) this.#strains.set(each, { ticks: 0, excess: 0 });
    }
  }

  /** Each joint's load in the tick that has just run, in newtons. */
  #measure(): Map<EngineJoint, number> {
    const sums = new Map<RigidBody, Vec3>();
    const edges: Edge<RigidBody>[] = [];
    for (const [rigid, { force }] of this.#accounts) sums.set(rigid, newVec3(force));
    for (const each of this.#joints) {
      const { joint, from, to } = each;
      edges.push({ from: from.rigid, to: to.rigid, stiffness: this.#stiffnessOf(each) });
      if (joint.type !== 'spring') continue;
      for (const [{ rigid }, sign] of [[from, 1] as const, [to, -1] as const]) {
        const sum = sums.get(rigid);
        if (sum) vec3.scaleAndAdd(sum, sum, lineOf(each), sign * tensionOf(each));
      }
    }
    for (const [rigid, account] of this.#accounts) {
      edges.push({ from: null, to: rigid, stiffness: stiffnessOf(account.isTouched ? SHARE.touch : SHARE.air) });
      vec3.zero(account.force);
      account.isTouched = false;
    }
    const forces = forcesIn(edges, sums);
    return new Map(this.#joints.map((each, i) => [each, this.#loadOf(each, forces[i] as Vec3)]));
  }

  #stiffnessOf(each: EngineJoint): Matrix {
    const { joint } = each;
    if (isLine(joint)) {
      const share = joint.type === 'spring' ? SHARE.spring : each.gap() < -OPEN ? SHARE.slack : 1;
      return stiffnessOf(share * SHARE.across, share, lineOf(each));
    }
    const taut = this.#tautLineOf(each);
    return taut ? stiffnessOf(SHARE.across, 1, taut) : stiffnessOf(1);
  }

  /** For a link's joint, the direction of its force on `to` when the chain is taut. */
  #tautLineOf({ from, to, fromAnchor, toAnchor }: EngineJoint): Vec3 | null {
    const isTo = this.#links.has(to.rigid);
    const { rigid, pose } = isTo ? to : from;
    const middle = this.#links.get(rigid);
    if (!middle) return null;
    const line = vec3.subtract(newVec3(), isTo ? toAnchor : middle, isTo ? middle : fromAnchor);
    return vec3.transformQuat(line, vec3.normalize(line, line), pose.rotation) as Vec3;
  }

  /** The part of a joint's force on its `to` that would part its anchors. */
  #loadOf(each: EngineJoint, onTo: Vec3): number {
    const { type } = each.joint;
    if (type === 'spring') return tensionOf(each);
    if (type === 'rope') return vec3.dot(onTo, lineOf(each));
    if (type === 'slider')
      return vec3.length(vec3.cross(work, onTo, vec3.transformQuat(work, each.axis, each.from.pose.rotation)));
    // A dead straight chain can stand like a column, where a real one would fold.
    const taut = this.#tautLineOf(each);
    return taut && vec3.dot(onTo, taut) < 0 ? 0 : vec3.length(onTo);
  }
}

/** Takes a body's contacts in the last slice out of `force`. Returns whether it had any. */
function takeOutContacts({ world, pieces, standIns }: Body, seconds: number): boolean {
  let grip = 0;
  vec3.zero(pressed);
  for (const piece of [...pieces, ...standIns]) {
    world.contactPairsWith(piece, (other) =>
      world.contactPair(piece, other, (manifold, flipped) => {
        if (manifold.numSolverContacts() === 0) return;
        let push = 0;
        for (let i = manifold.numContacts(); i-- > 0; ) push += manifold.contactImpulse(i) / seconds;
        vec3.scaleAndAdd(pressed, pressed, readVector(work, manifold.normal()), flipped ? push : -push);
        grip += push * Math.max(piece.friction(), other.friction());
      }),
    );
  }
  vec3.subtract(force, force, pressed);
  // Rapier does not say which way friction acts, so it is taken to bear all that it could.
  vec3.normalize(work, pressed);
  vec3.scaleAndAdd(work, force, work, -vec3.dot(force, work));
  clampLength(work, grip);
  vec3.subtract(force, force, work);
  return vec3.squaredLength(pressed) > 0;
}

/** The direction from a joint's `to` anchor to its `from` anchor. */
function lineOf({ from, to, fromAnchor, toAnchor }: EngineJoint): Vec3 {
  const line = pointToRoom(newVec3(), from.pose, fromAnchor);
  return vec3.normalize(line, vec3.subtract(line, line, pointToRoom(work, to.pose, toAnchor))) as Vec3;
}

function tensionOf(spring: EngineJoint): number {
  return spring.gap() * (spring.joint.stiffness ?? 0);
}
