import type { ImpulseJoint, RigidBody, World } from '@dimforge/rapier3d-simd-compat';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Joint } from '../../shared/api/joints.ts';
import {
  blendPoses,
  copyPose,
  type MutablePose,
  newPlacement,
  newPose,
  poseToLocal,
  ROOM_FRAME,
} from '../../shared/math/pose.ts';
import * as quat from '../../shared/math/quat.ts';
import { newVec3, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';
import { type Body, bodyOf, isDynamic, type Subject } from './bodies.ts';
import { type End, EngineJoint } from './joint.ts';
import { Loads } from './loads.ts';
import type { Estimate } from './pulls.ts';
import { type Rapier, readVector, toRotation, toVector } from './rapier.ts';
import { SLOP } from './tolerances.ts';

/** `part` is the object that a joint names, and `item` is the one whose body bears it: itself, or what it is part of. */
export interface Side<Item> {
  readonly item: Item;
  readonly part: Item;
}

/** A joint with its objects. Null is the room. */
export interface Tie<Item> {
  readonly joint: Joint;
  readonly from: Side<Item> | null;
  readonly to: Side<Item>;
}

interface Assembly<Item extends Subject> {
  readonly members: Set<Body<Item>>;
  /** Its members' items, and those that it is tied to. */
  readonly items: Set<Item>;
  readonly joints: EngineJoint[];
  /** Each stands in for an item that has no body, such as one that is worn. */
  readonly ghosts: Map<Item, End & { readonly pose: MutablePose }>;
  tethers: ImpulseJoint[];
  mass: number;
  /** Null unless one of its joints can break. */
  loads: Loads | null;
}

const EXTRA_ITERATIONS = 12;
/** Whatever pulls at an assembly, no member goes faster than this, in m/s and in radians a second. */
const MAX_SPEED = 30;
const MAX_SPIN = 200;
/** The share of its velocity that a towed assembly keeps in each step. With all of it, it would orbit its anchor. */
const KEPT_IN_TOW = 0.85;
/** A member's inertia is padded with the whole assembly's mass, at half the distance of its anchors, up to this. */
const MAX_PADDING_ARM = 0.015;
/** A hand adds its own weight to a lighter member, or its pull would outrun the solver. */
const MIN_HELD_MASS = 0.5;
/** The fewest links that a tether skips. */
const MIN_SPAN = 3;
const AJAR = 2 * SLOP;

const between = newPose();
const linear = newVec3();
const angular = newVec3();
const scratch = toVector(linear);

/** The engine's joints. Each assembly is built whole, and is taken apart whenever one of its objects changes. */
export class Assemblies<Item extends Subject> {
  /** Those whose assemblies have been taken apart. */
  readonly untied = new Set<Item>();
  readonly #rapier: Rapier;
  readonly #world: World;
  readonly #bodies: ReadonlyMap<Item, Body<Item>>;
  readonly #all = new Set<Assembly<Item>>();
  /** Those that move in this tick. */
  #awake: Assembly<Item>[] = [];
  #ground: RigidBody | null = null;

  constructor(rapier: Rapier, world: World, bodies: ReadonlyMap<Item, Body<Item>>) {
    this.#rapier = rapier;
    this.#world = world;
    this.#bodies = bodies;
  }

  /** A fixed body at the origin. */
  get ground(): RigidBody {
    this.#ground ??= this.#world.createRigidBody(this.#rapier.RigidBodyDesc.fixed());
    return this.#ground;
  }

  /** Returns whether a joint starts out open, and too little for it to be towed. */
  tie(ties: readonly Tie<Item>[]): boolean {
    const assembly: Assembly<Item> = {
      members: new Set(),
      items: new Set(),
      joints: [],
      ghosts: new Map(),
      tethers: [],
      mass: 0,
      loads: null,
    };
    const { members, joints } = assembly;
    for (const { joint, from, to } of ties)
      joints.push(
        new EngineJoint(this.#rapier, this.#world, joint, this.#end(assembly, from), this.#end(assembly, to)),
      );
    for (const { rigid } of members) assembly.mass += rigid.mass();
    for (const body of members) {
      const own = ties.filter(({ from, to }) => from?.item === body.item || to.item === body.item);
      const exempt = own.flatMap(({ joint, from, to }) => (joint.collide ? [] : [from?.item, to.item]));
      body.joined = { members, exempt: new Set(exempt), isMotorised: own.some(({ joint }) => joint.motor?.speed) };
      body.rigid.setAdditionalSolverIterations(EXTRA_ITERATIONS);
      // A light link would spin out from between its neighbours faster than the solver can follow.
      const arms = anchorsOn(body.rigid, joints).map((anchor) => vec3.length(anchor) / 2);
      const arm = arms.length > 1 ? Math.min(MAX_PADDING_ARM, Math.max(...arms)) : 0;
      const hand = body.options.mode === 'driven' ? Math.max(0, MIN_HELD_MASS - body.rigid.mass()) : 0;
      pad(body, hand, assembly.mass * arm * arm);
    }
    if (ties.some(({ joint }) => joint.breakForce)) assembly.loads = new Loads(members, joints);
    this.#all.add(assembly);
    this.#prepare(assembly);
    return joints.some((each) => each.form === 'rigid' && each.joint.type !== 'spring' && each.gap() > AJAR);
  }

  /** Call before an item's body is changed or removed. Rapier panics at a joint whose body has gone. */
  untie(item: Item): void {
    for (const assembly of this.#all) {
      if (!assembly.items.has(item)) continue;
      this.#all.delete(assembly);
      this.#untether(assembly);
      for (const joint of assembly.joints) joint.remove();
      for (const { rigid } of assembly.ghosts.values()) this.#world.removeRigidBody(rigid);
      for (const body of assembly.members) {
        body.joined = null;
        body.rigid.setAdditionalSolverIterations(0);
        body.rigid.setSoftCcdPrediction(0);
        pad(body, 0, 0);
        this.untied.add(body.item);
      }
    }
  }

  /** The members of each assembly that one of these items is in, or that is tied to one. */
  *movedBy(isMover: (item: Item) => boolean): Iterable<Item> {
    for (const { items, members } of this.#awake)
      if ([...items].some(isMover)) for (const { item } of members) yield item;
  }

  /** Call before a tick. An assembly wakes whole, as soon as any of it or what it is tied to moves. */
  start(moves: (body: Body<Item>) => boolean, wake: (body: Body<Item>) => void): void {
    this.#awake = [...this.#all].filter(({ items, ghosts }) =>
      [...items].some((item) => {
        const pose = ghosts.get(item)?.pose;
        const body = this.#bodies.get(item);
        if (!pose) return !!body && moves(body);
        return !vec3.exactEquals(pose.position, item.position) || !quat.exactEquals(pose.rotation, item.rotation);
      }),
    );
    for (const assembly of this.#awake) {
      for (const body of assembly.members) {
        wake(body);
        // A slow motor would pass for rest.
        if (body.joined?.isMotorised) body.rigid.wakeUp();
      }
      this.#prepare(assembly);
    }
  }

  afterStep(): void {
    for (const { members, joints } of this.#awake) {
      const kept = joints.some(({ form }) => form === 'towed') ? KEPT_IN_TOW : 1;
      for (const { rigid } of members) {
        const speed = vec3.length(readVector(linear, rigid.linvel(scratch)));
        const spin = vec3.length(readVector(angular, rigid.angvel(scratch)));
        if (kept === 1 && speed <= MAX_SPEED && spin <= MAX_SPIN) continue;
        rigid.setLinvel(toVector(vec3.scale(linear, linear, Math.min(kept, MAX_SPEED / speed)) as Vec3), false);
        rigid.setAngvel(toVector(vec3.scale(angular, angular, Math.min(kept, MAX_SPIN / spin)) as Vec3), false);
      }
    }
  }

  /** Call before each slice, with the share of the tick that will then have gone. */
  beforeSlice(share: number): void {
    for (const { ghosts, loads } of this.#awake) {
      loads?.beforeSlice();
      for (const [item, { rigid, pose }] of ghosts) {
        blendPoses(between, pose, item, share);
        rigid.setNextKinematicTranslation(toVector(between.position));
        rigid.setNextKinematicRotation(toRotation(between.rotation));
      }
    }
  }

  /** `pullOn` gives the force of the hands that hold a body. */
  afterSlice(seconds: number, pullOn: (body: Body) => Estimate): void {
    for (const { loads } of this.#awake) loads?.afterSlice(seconds, pullOn);
  }

  /** Call once the bodies' poses have been read. Returns the joints that have broken. */
  finish(): Joint[] {
    return this.#awake.flatMap(({ ghosts, loads }) => {
      for (const [item, { pose }] of ghosts) copyPose(pose, item);
      return loads?.broken() ?? [];
    });
  }

  #end({ members, items, ghosts }: Assembly<Item>, side: Side<Item> | null): End {
    if (!side) return { rigid: this.ground, pose: ROOM_FRAME, part: newPlacement(), radius: Infinity };
    const { item, part } = side;
    items.add(item).add(part);
    const at = newPlacement(part);
    poseToLocal(at, item, part);
    const body = this.#bodies.get(item);
    if (body && isDynamic(body)) members.add(body);
    const size = { part: at, radius: part.collider.radius * part.scale };
    if (body) return { rigid: body.rigid, pose: body.from, ...size };
    let ghost = ghosts.get(item);
    if (!ghost) {
      const description = this.#rapier.RigidBodyDesc.kinematicPositionBased()
        .setTranslation(...item.position)
        .setRotation(toRotation(item.rotation));
      ghost = { rigid: this.#world.createRigidBody(description), pose: newPose(item), ...size };
      ghosts.set(item, ghost);
    }
    return ghost;
  }

  #prepare(assembly: Assembly<Item>): void {
    if (assembly.joints.filter((joint) => joint.prepare(assembly.mass)).length === 0) return;
    this.#untether(assembly);
    assembly.tethers = this.#tether(assembly);
  }

  /**
   * The solver passes a heavy load along light links too slowly to hold it. So each run of links gets ropes that skip
   * the links between, and are as long as those are when straight.
   */
  #tether({ joints }: Assembly<Item>): ImpulseJoint[] {
    const tethers: ImpulseJoint[] = [];
    for (const run of runsOf(joints)) {
      for (const [first, last] of spansOf(0, run.length - 1)) {
        const [{ near }, { far }] = [run[first] as Stop, run[last] as Stop];
        const length = (run[last] as Stop).along - (run[first] as Stop).along;
        if (near.rigid === far.rigid || length === 0) continue;
        const data = this.#rapier.JointData.rope(length, toVector(near.anchor), toVector(far.anchor));
        tethers.push(this.#world.createImpulseJoint(data, near.rigid, far.rigid, false));
      }
    }
    return tethers;
  }

  #untether(assembly: Assembly<Item>): void {
    for (const tether of assembly.tethers.splice(0)) this.#world.removeImpulseJoint(tether, false);
  }
}

function pad({ rigid }: Body, mass: number, inertia: number): void {
  const centre = rigid.localCom();
  rigid.setAdditionalMassProperties(
    mass,
    centre,
    toVector([inertia, inertia, inertia]),
    toRotation(ROOM_FRAME.rotation),
    false,
  );
  rigid.recomputeMassPropertiesFromColliders();
}

interface Pin {
  readonly rigid: RigidBody;
  readonly anchor: ReadonlyVec3;
}

/** One joint of a run, with how far along the straightened run it is. */
interface Stop {
  readonly near: Pin;
  readonly far: Pin;
  readonly along: number;
}

function sidesOf({ from, to, fromAnchor, toAnchor }: EngineJoint): [Pin, Pin] {
  return [
    { rigid: from.rigid, anchor: fromAnchor },
    { rigid: to.rigid, anchor: toAnchor },
  ];
}

function anchorsOn(rigid: RigidBody, joints: readonly EngineJoint[]): ReadonlyVec3[] {
  return joints.flatMap(sidesOf).flatMap((side) => (side.rigid === rigid ? [side.anchor] : []));
}

/** The longest rows of joints that keep their anchors together, with no branch or hand on the way. */
function runsOf(all: readonly EngineJoint[]): Stop[][] {
  const left = new Set(
    all.filter(({ joint, form }) => form === 'rigid' && ['ball', 'hinge', 'fixed'].includes(joint.type)),
  );
  const on = new Map<RigidBody, EngineJoint[]>();
  for (const joint of left) for (const { rigid } of sidesOf(joint)) on.set(rigid, [...(on.get(rigid) ?? []), joint]);
  const isLink = (rigid: RigidBody): boolean => bodyOf(rigid)?.options.mode === 'free' && on.get(rigid)?.length === 2;
  const runs: Stop[][] = [];
  for (const first of left) {
    let from = sidesOf(first).find(({ rigid }) => !isLink(rigid));
    const run: Stop[] = [];
    for (let joint: EngineJoint | undefined = first, along = 0; joint && from; ) {
      const sides = sidesOf(joint);
      const [near, far] = sides[0].rigid === from.rigid ? sides : [sides[1], sides[0]];
      along += vec3.distance(from.anchor, near.anchor);
      run.push({ near, far, along });
      left.delete(joint);
      from = far;
      joint = isLink(far.rigid) ? on.get(far.rigid)?.find((next) => left.has(next)) : undefined;
    }
    runs.push(run);
  }
  return runs;
}

/** The whole, its halves, their halves and so on, so that a pull on any link has a short way to any other. */
function spansOf(first: number, last: number): [number, number][] {
  if (last - first < MIN_SPAN) return [];
  const middle = (first + last) >> 1;
  return [[first, last], ...spansOf(first, middle), ...spansOf(middle, last)];
}
