import type { Collider as Piece, RigidBody, RigidBodyType, World } from '@dimforge/rapier3d-simd-compat';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { applyAir } from '../../shared/math/air.ts';
import type { Collider } from '../../shared/math/collider.ts';
import { createCollider } from '../../shared/math/create-collider.ts';
import { copyPose, type MutablePose, newPose, type Placement, type Pose } from '../../shared/math/pose.ts';
import * as quat from '../../shared/math/quat.ts';
import {
  clampLength,
  newQuat,
  newVec3,
  ORIGIN,
  type ReadonlyQuat,
  type ReadonlyVec3,
  turnBetween,
  type Vec3,
} from '../../shared/math/vectors.ts';
import type { Velocity } from '../../shared/math/velocity.ts';
import { halt, LINEAR_DAMPING, noVelocity, ROLLING_RESISTANCE } from '../../shared/math/velocity.ts';
import type { Kind } from '../../shared/world/compiled.ts';
import { TICK_MS } from '../../shared/world/limits.ts';
import { describeColliders } from './colliders.ts';
import type { Groups } from './groups.ts';
import { weigh } from './mass.ts';
import { attach, detach, updateColliders } from './pieces.ts';
import { type Rapier, readRotation, readVector, toRotation, toVector } from './rapier.ts';
import { CONTACT_MARGIN } from './tolerances.ts';

/** What the engine needs to know of an object. Velocities are those of its origin. */
export interface Subject extends Placement, Velocity {
  readonly kind: Kind;
  readonly collider: Collider;
}

export interface BodyOptions {
  /** `fixed` stays, `moved` and `held` are put where the room says, `free` falls, and `driven` is pulled. */
  readonly mode: 'fixed' | 'moved' | 'held' | 'free' | 'driven';
  readonly awake: boolean;
  /** It has hit nothing since it was let go. */
  readonly flying: boolean;
  /** Where the room's motion of it starts from in the coming tick, if that is not where it is. */
  readonly from?: Pose;
}

/** What the engine's parts ask about the scene. */
export interface Neighbourhood<Item extends Subject> {
  /** The bodies whose items' bounding spheres come within `radius` of a point. */
  near(point: ReadonlyVec3, radius: number): Body<Item>[];
  /** Whether a wall lies between a held item's hand and a point on it, when the item is at a pose. */
  reachesThroughWall(held: Item, at: Pose, point: ReadonlyVec3): boolean;
  /** Whether whoever holds or wears a mover rides on a loose item. */
  carriesBearer(mover: Item, loose: Item): boolean;
}

export interface Body<Item extends Subject = Subject> {
  readonly item: Item;
  readonly rigid: RigidBody;
  readonly rapier: Rapier;
  readonly world: World;
  readonly groups: Groups;
  options: BodyOptions;
  /** The colliders that make up its shape: the convex ones, and then the patches of its meshes that are in use. */
  readonly pieces: Piece[];
  /** What meets meshes in place of some of its pieces. */
  readonly standIns: Piece[];
  /** Colliders that are out of use. They are used again, since Rapier can panic if they are removed. */
  readonly emptied: Piece[];
  /** What its pieces were made from. */
  collider: Collider | null;
  scale: number;
  hasBeenFixed: boolean;
  /** The velocity that the room moves it at in this tick. */
  readonly sweep: Velocity;
  /** Where it was when the tick began. */
  readonly from: MutablePose;
  /** Where the room takes it by the end of this tick, if the room moves it. */
  readonly to: MutablePose;
  /** Its velocities before this step and the one before. An impact is reported up to a step late. */
  readonly recent: [Velocity, Velocity];
  /** Its centre of mass is at its origin. */
  centred: boolean;
  bullet: boolean;
  filtered: boolean;
  /** Set while it is in an assembly. `exempt` are the items that its joints let it pass through. */
  joined: {
    readonly members: ReadonlySet<Body>;
    readonly exempt: ReadonlySet<unknown>;
    readonly isMotorised: boolean;
  } | null;
  /** It is being brought to rest. */
  braked: boolean;
  /** Half the thickness of its thinnest part. */
  depth: number;
  /** Its radii of gyration and their axes, once it is damped. */
  gyration: { readonly radii: ReadonlyVec3; readonly axes: ReadonlyQuat } | null;
}

export const TICK_S: number = TICK_MS / 1000;
export const STEPS_PER_TICK = 2;
export const STEP_S: number = TICK_S / STEPS_PER_TICK;

/** Spin is what keeps a ball rolling, so it is damped far harder than travel. */
const ANGULAR_DAMPING = 2.5;
const MAX_ROLLING_DAMPING = 200;
const BRAKED_DAMPING = 2;
/** Rapier can miss a contact for this far after its sweep has stopped a body, so a thinner body has to look ahead. */
const LOOK_AHEAD = 0.0125;
const BULLET_SPEED = 1;
/** A member of an assembly looks ahead for this many steps instead. */
const SOFT_STEPS = 1.5;
export const MAX_DRIVE_SPEED = 20;

/** A body with no shape yet. Call `configure` next. */
export function createBody<Item extends Subject>(
  rapier: Rapier,
  world: World,
  groups: Groups,
  item: Item,
  options: BodyOptions,
): Body<Item> {
  const body: Body<Item> = {
    item,
    rigid: world.createRigidBody(new rapier.RigidBodyDesc(typeOf(rapier, options))),
    rapier,
    world,
    groups,
    options,
    pieces: [],
    standIns: [],
    emptied: [],
    collider: null,
    scale: 0,
    hasBeenFixed: false,
    sweep: noVelocity(),
    from: newPose(),
    to: newPose(),
    recent: [noVelocity(), noVelocity()],
    centred: false,
    bullet: false,
    filtered: false,
    joined: null,
    braked: false,
    depth: 0,
    gyration: null,
  };
  body.rigid.userData = body;
  return body;
}

/** Gives a body a mode and its item's shape, and starts it afresh from a pose. */
export function configure(body: Body, options: BodyOptions, at: Pose): void {
  const { item, rigid, from } = body;
  Object.assign(body, { options, filtered: false, braked: false, gyration: null });
  body.hasBeenFixed ||= options.mode === 'fixed';
  rigid.setBodyType(typeOf(body.rapier, options), true);
  copyPose(from, at);
  rigid.setTranslation(toVector(from.position), true);
  rigid.setRotation(toRotation(from.rotation), true);
  rigid.setGravityScale(item.kind.body?.gravityScale ?? 1, false);
  rigid.setLinearDamping(0);
  rigid.setAngularDamping(0);
  rigid.setDominanceGroup(0);
  for (const standIn of body.standIns.splice(0)) detach(body, standIn);
  updateColliders(body);
  if (body.collider !== item.collider || body.scale !== item.scale) reshape(body);
  sweepIfFast(body, ORIGIN);
  lookAhead(body, false);
  halt(body.sweep);
  for (const { linear, angular } of body.recent) {
    vec3.copy(linear, item.linear);
    vec3.copy(angular, item.angular);
  }
  if (options.mode === 'free' && !options.flying) damp(body);
  if (isDynamic(body)) setVelocity(body, options.awake ? item : body.sweep);
}

function typeOf({ RigidBodyType: types }: Rapier, { mode }: BodyOptions): RigidBodyType {
  if (mode === 'fixed') return types.Fixed;
  return mode === 'free' || mode === 'driven' ? types.Dynamic : types.KinematicPositionBased;
}

function reshape(body: Body): void {
  const { item, rigid, pieces } = body;
  body.collider = item.collider;
  body.scale = item.scale;
  body.depth = depthOf(item.collider) * item.scale;
  for (const piece of pieces.splice(0)) detach(body, piece);
  pieces.push(...describeColliders(body).map((piece) => attach(body, piece)));
  if (!item.kind.body) return;
  weigh(body);
  body.centred = vec3.squaredLength(readVector(arm, rigid.localCom())) === 0;
}

const depths = new WeakMap<Collider, number>();

function depthOf(collider: Collider): number {
  const { shape, coreRadius } = collider;
  if (shape.type !== 'compound' || collider.triangles > 0) return coreRadius;
  const depth = depths.get(collider) ?? Math.min(...shape.parts.map((part) => depthOf(createCollider(part.shape))));
  depths.set(collider, depth);
  return depth;
}

export function bodyOf<Item extends Subject>(rigid: RigidBody | null): Body<Item> | undefined {
  return rigid?.userData as Body<Item> | undefined;
}

export function isDynamic({ options }: Body): boolean {
  return options.mode === 'free' || options.mode === 'driven';
}

export function isHeld({ options }: Body): boolean {
  return options.mode === 'held' || options.mode === 'driven';
}

/** Whether only a strike that the room has accepted may pass between the two. */
export function strikes(bat: Body, ball: Body): boolean {
  return isHeld(bat) && !ball.joined && !!bat.item.kind.strikes?.includes(ball.item.kind);
}

/** Whether it is left to their joints to keep the two apart. */
export function areJoined(mover: Body, body: Body): boolean {
  return !!body.joined && (body.joined.members.has(mover) || body.joined.exempt.has(mover.item));
}

export function radiusOf({ item }: Body): number {
  return item.collider.radius * item.scale;
}

const here = newPose();
const arm = newVec3();
const wanted: Velocity = { linear: newVec3(), angular: newVec3() };
const moverVelocity = noVelocity();
const change = newVec3();
const turn = newQuat();
const vector = toVector(arm);
const rotation = toRotation(turn);

export function damp(body: Body): void {
  const { rigid, item } = body;
  const radii = readVector(newVec3(), rigid.principalInertia()).map((inertia) => Math.sqrt(inertia / rigid.mass()));
  body.gyration = { radii: newVec3(radii), axes: readRotation(newQuat(), rigid.principalInertiaLocalFrame()) };
  rigid.setLinearDamping((item.kind.body?.damping ?? 1) * LINEAR_DAMPING + (body.braked ? BRAKED_DAMPING : 0));
  resistRolling(body);
}

/** Takes away a body's bounce and damps it hard, or gives it back its kind's settings. */
export function brake(body: Body, braked: boolean): void {
  body.braked = braked;
  updateColliders(body);
  damp(body);
}

/**
 * Call on each tick. Rapier's contacts feed a little energy to a rolling capsule or cylinder, so with plain damping
 * one creeps on for ever. This adds a steady brake, which is weak about a long axis so that a pole still topples.
 */
export function resistRolling({ rigid, item, gyration, braked, joined }: Body): void {
  if (!gyration) return;
  if (joined?.isMotorised) return rigid.setAngularDamping(0);
  quat.conjugate(turn, quat.multiply(turn, item.rotation, gyration.axes));
  const rimSpeed = vec3.length(vec3.multiply(arm, vec3.transformQuat(arm, item.angular, turn), gyration.radii));
  const resistance = Math.min(MAX_ROLLING_DAMPING, ROLLING_RESISTANCE / rimSpeed);
  rigid.setAngularDamping(
    (item.kind.body?.damping ?? 1) * ANGULAR_DAMPING + resistance + (braked ? BRAKED_DAMPING : 0),
  );
}

/** Call on each tick. */
export function meetAir(body: Body): void {
  const settings = body.item.kind.body;
  if (body.options.mode !== 'free' || !settings || settings.drag + settings.magnus === 0) return;
  readVector(wanted.linear, body.rigid.linvel());
  readVector(wanted.angular, body.rigid.angvel());
  applyAir(wanted, settings, TICK_S);
  body.rigid.setLinvel(toVector(wanted.linear), false);
}

/** Call before each step. Rapier does not sweep one bullet against another, so only fast bodies may be bullets. */
export function sweepIfFast(body: Body, linear: ReadonlyVec3): void {
  // That sweep would hold one member of an assembly back from the rest, and its joints would then fling them all.
  if (body.joined && body.joined.members.size > 1) {
    if (body.bullet) body.rigid.enableCcd(false);
    body.bullet = false;
    return body.rigid.setSoftCcdPrediction(SOFT_STEPS * STEP_S * vec3.length(linear));
  }
  const fast = vec3.length(linear) > Math.min(BULLET_SPEED, (body.depth + CONTACT_MARGIN) / STEP_S);
  if (fast === body.bullet) return;
  body.bullet = fast;
  body.rigid.enableCcd(fast);
  lookAhead(body, false);
}

/** Has a thin body look ahead if it is fast or `tilted`. One that lies flat in a pile must not, or the pile sinks. */
export function lookAhead(body: Body, tilted: boolean): void {
  if (body.depth < LOOK_AHEAD) body.rigid.setSoftCcdPrediction(body.bullet || tilted ? LOOK_AHEAD : 0);
}

export function readPose(out: MutablePose, { rigid }: Body): MutablePose {
  readVector(out.position, rigid.translation(vector));
  readRotation(out.rotation, rigid.rotation(rotation));
  return out;
}

export function readVelocity(out: Velocity, { rigid, centred }: Body): void {
  // Asking about a point allocates inside Rapier, and costs several times as much.
  readVector(out.linear, centred ? rigid.linvel(vector) : rigid.velocityAtPoint(rigid.translation()));
  readVector(out.angular, rigid.angvel(vector));
}

/** Of a mover, now. It holds until the next call. */
export function velocityOf(mover: Body): Velocity {
  if (!isDynamic(mover)) return mover.sweep;
  readVelocity(moverVelocity, mover);
  return moverVelocity;
}

/** Rapier's linear velocity is that of the centre of mass. */
export function setVelocity(body: Body, { linear, angular }: Velocity): void {
  vec3.transformQuat(arm, readVector(arm, body.rigid.localCom()), readPose(here, body).rotation);
  vec3.add(arm, linear, vec3.cross(arm, angular, arm));
  body.rigid.wakeUp();
  body.rigid.setLinvel(toVector(arm), true);
  body.rigid.setAngvel(toVector(angular), true);
}

/** Pulls a body towards a pose that it should reach in `withinS`, with no more than its kind's force. */
export function drive(body: Body, target: Pose, withinS: number, stepS: number, gravity: ReadonlyVec3): void {
  const { kind, collider, scale } = body.item;
  const acceleration = kind.pullForce / (kind.body?.mass ?? 1);
  const [current] = body.recent;
  readPose(here, body);
  vec3.subtract(wanted.linear, target.position, here.position);
  turnBetween(wanted.angular, here.rotation, target.rotation);
  // Half of the fall is made good, since the body gains it over the step and not at the start.
  vec3.scaleAndAdd(wanted.linear, wanted.linear, gravity, (-(kind.body?.gravityScale ?? 1) * stepS * withinS) / 2);
  limit(wanted.linear, current.linear, acceleration, withinS, stepS);
  limit(wanted.angular, current.angular, (2 * acceleration) / (collider.radius * scale), withinS, stepS);
  clampLength(wanted.linear, MAX_DRIVE_SPEED);
  setVelocity(body, wanted);
}

/** Turns a gap into the velocity for this step, in place. */
function limit(gap: Vec3, current: ReadonlyVec3, acceleration: number, withinS: number, stepS: number): void {
  // No faster than it can stop from, or a heavy body would swing about the hand.
  const stoppable = Math.sqrt(2 * acceleration * vec3.length(gap));
  vec3.scale(gap, gap, 1 / withinS);
  clampLength(gap, stoppable);
  vec3.subtract(change, gap, current);
  clampLength(change, acceleration * stepS);
  vec3.add(gap, current, change);
}
