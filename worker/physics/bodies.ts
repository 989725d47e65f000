import type { ColliderDesc, Collider as Piece, RigidBody, World } from '@dimforge/rapier3d-simd-compat';
import { quat, vec3 } from 'gl-matrix';
import type { Velocity } from '../../shared/grab/throws.ts';
import type { Collider } from '../../shared/math/collider.ts';
import { type MutablePose, newPose, type Placement, type Pose } from '../../shared/math/pose.ts';
import {
  clampLength,
  newQuat,
  newVec3,
  type ReadonlyQuat,
  type ReadonlyVec3,
  turnBetween,
  type Vec3,
} from '../../shared/math/vectors.ts';
import type { Kind } from '../../shared/world/kinds.ts';
import { describeColliders } from './colliders.ts';
import { type Rapier, readRotation, readVector, toRotation, toVector } from './rapier.ts';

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
  /** It passes through held things, which it may still overlap. */
  readonly ghost: boolean;
}

export interface Body<Item extends Subject = Subject> {
  readonly item: Item;
  readonly rigid: RigidBody;
  readonly options: BodyOptions;
  /** Adds a collider with the body's surface and groups. Those of a mesh come later, as they are needed. */
  readonly attach: (piece: ColliderDesc) => Piece;
  /** Where it was when the tick began. */
  readonly from: MutablePose;
  /** Its velocities before this step and the one before. An impact is reported up to a step late. */
  readonly recent: [Velocity, Velocity];
  bullet: boolean;
  /** About how far it is from its surface to its middle, the thinnest way. */
  depth: number;
  /** Its radii of gyration and their axes, once it is damped. */
  gyration: { readonly radii: ReadonlyVec3; readonly axes: ReadonlyQuat } | null;
}

const EVERYTHING = 0xffff;
const HELD_GROUP = 2;
/** Rapier's DEFAULT, with kinematic against fixed and against kinematic added. */
const HELD_COLLISION_TYPES = 15 | 8704 | 52224;
/** Spin is what keeps a ball rolling, so it is damped far harder than travel. */
const LINEAR_DAMPING = 0.25;
const ANGULAR_DAMPING = 2.5;
/** In m/s². About what a slope of one degree gives. */
const ROLLING_RESISTANCE = 0.25;
const MAX_ROLLING_DAMPING = 200;
const BULLET_SPEED = 1;
const MIN_DEPTH = 0.005;
const MAX_DRIVE_SPEED = 20;

export function createBody<Item extends Subject>(
  rapier: Rapier,
  world: World,
  item: Item,
  options: BodyOptions,
): Body<Item> {
  const { mode } = options;
  const settings = item.kind.body;
  const dynamic = mode === 'free' || mode === 'driven';
  const { RigidBodyDesc: Desc } = rapier;
  const description = dynamic ? Desc.dynamic() : mode === 'fixed' ? Desc.fixed() : Desc.kinematicPositionBased();
  description.setTranslation(...item.position).setRotation(toRotation(item.rotation));
  if (dynamic) {
    description.setGravityScale(settings?.gravityScale ?? 1);
    description.setCanSleep(mode === 'free');
  }
  const rigid = world.createRigidBody(description);

  const group = mode === 'held' || mode === 'driven' ? HELD_GROUP : 1;
  const attach = (piece: ColliderDesc): Piece => {
    // A body that is pressed against a wall would chatter if it could bounce.
    piece.setFriction(settings?.friction ?? 0.6).setRestitution(mode === 'driven' ? 0 : (settings?.restitution ?? 0));
    piece.setRestitutionCombineRule(rapier.CoefficientCombineRule.Max);
    piece.setCollisionGroups((group << 16) | (options.ghost ? EVERYTHING & ~HELD_GROUP : EVERYTHING));
    if (dynamic || mode === 'held') piece.setActiveEvents(rapier.ActiveEvents.COLLISION_EVENTS);
    if (mode === 'held') piece.setActiveCollisionTypes(HELD_COLLISION_TYPES);
    return world.createCollider(piece, rigid);
  };
  const colliders = describeColliders(rapier, item.collider.shape, item.scale).map(attach);

  const recent = (): Velocity => ({ linear: newVec3(item.linear), angular: newVec3(item.angular) });
  const body: Body<Item> = {
    item,
    rigid,
    options,
    attach,
    from: newPose(item),
    recent: [recent(), recent()],
    bullet: false,
    depth: 0,
    gyration: null,
  };
  if (!dynamic || !settings) return body;
  const volume = colliders.reduce((sum, collider) => sum + collider.volume(), 0);
  // Exact for a ball, close for a plate, and too small for a rod.
  body.depth = Math.max(MIN_DEPTH, (0.75 * volume) / (Math.PI * (item.collider.radius * item.scale) ** 2));
  for (const collider of colliders) collider.setDensity(settings.mass / volume);
  rigid.recomputeMassPropertiesFromColliders();
  if (mode === 'free' && !options.flying) damp(body);
  if (options.awake) setVelocity(body, item);
  return body;
}

export function bodyOf<Item extends Subject>(rigid: RigidBody | null): Body<Item> | undefined {
  return rigid?.userData as Body<Item> | undefined;
}

export function isDynamic({ options }: Body): boolean {
  return options.mode === 'free' || options.mode === 'driven';
}

const here = newPose();
const arm = newVec3();
const wanted: Velocity = { linear: newVec3(), angular: newVec3() };
const change = newVec3();
const turn = newQuat();

export function damp(body: Body): void {
  const { rigid, item } = body;
  const radii = readVector(newVec3(), rigid.principalInertia()).map((inertia) => Math.sqrt(inertia / rigid.mass()));
  body.gyration = { radii: newVec3(radii), axes: readRotation(newQuat(), rigid.principalInertiaLocalFrame()) };
  rigid.setLinearDamping((item.kind.body?.damping ?? 1) * LINEAR_DAMPING);
  resistRolling(body);
}

/**
 * Call on each tick. Rapier's contacts feed a little energy to a rolling capsule or cylinder, so with plain damping
 * one creeps on for ever. This adds a steady brake, which is weak about a long axis so that a pole still topples.
 */
export function resistRolling({ rigid, item, gyration }: Body): void {
  if (!gyration) return;
  quat.conjugate(turn, quat.multiply(turn, item.rotation, gyration.axes));
  const rimSpeed = vec3.length(vec3.multiply(arm, vec3.transformQuat(arm, item.angular, turn), gyration.radii));
  const brake = Math.min(MAX_ROLLING_DAMPING, ROLLING_RESISTANCE / rimSpeed);
  rigid.setAngularDamping((item.kind.body?.damping ?? 1) * ANGULAR_DAMPING + brake);
}

/** Call before each step. Rapier does not sweep one bullet against another, so only fast bodies may be bullets. */
export function sweepIfFast(body: Body): void {
  const fast = vec3.length(body.recent[0].linear) > BULLET_SPEED;
  if (fast !== body.bullet) body.rigid.enableCcd(fast);
  body.bullet = fast;
}

export function readPose(out: MutablePose, { rigid }: Body): MutablePose {
  readVector(out.position, rigid.translation());
  readRotation(out.rotation, rigid.rotation());
  return out;
}

export function readVelocity(out: Velocity, { rigid }: Body): void {
  readVector(out.linear, rigid.velocityAtPoint(rigid.translation()));
  readVector(out.angular, rigid.angvel());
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
  const acceleration = (kind.grab?.maxForce ?? 0) / (kind.body?.mass ?? 1);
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
