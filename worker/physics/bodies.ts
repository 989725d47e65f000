import type { ColliderDesc, Collider as Piece, RigidBody, World } from '@dimforge/rapier3d-simd-compat';
import { quat, vec3 } from 'gl-matrix';
import { applyAir } from '../../shared/math/air.ts';
import { type Collider, createCollider } from '../../shared/math/collider.ts';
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
import type { Velocity } from '../../shared/math/velocity.ts';
import { LINEAR_DAMPING, noVelocity, ROLLING_RESISTANCE } from '../../shared/math/velocity.ts';
import { DEFAULT_FRICTION, type Kind } from '../../shared/world/compiled.ts';
import { TICK_MS } from '../../shared/world/limits.ts';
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
  /** Where the room's motion of it starts from in the coming tick, if that is not where it is. */
  readonly from?: Pose;
}

/** What the engine's parts ask about the scene. */
export interface Surroundings<Item extends Subject> {
  /** The bodies whose items' bounding spheres come within `radius` of a point. */
  near(point: ReadonlyVec3, radius: number): Body<Item>[];
  /** Whether a wall lies between a held item's hand and a point on it, when the item is at a pose. */
  reachesThroughWall(held: Item, at: Pose, point: ReadonlyVec3): boolean;
}

export interface Body<Item extends Subject = Subject> {
  readonly item: Item;
  readonly rigid: RigidBody;
  readonly options: BodyOptions;
  /** Adds a collider with the body's surface and groups. Those of a mesh come later, as they are needed. */
  readonly attach: (piece: ColliderDesc) => Piece;
  /** Its colliders as they are now. A getter would have V8 turn every body into a slow dictionary. */
  readonly pieces: () => readonly Piece[];
  /** The velocity that the room moves it at in this tick. */
  readonly sweep: Velocity;
  /** Where it was when the tick began. */
  readonly from: MutablePose;
  /** Its velocities before this step and the one before. An impact is reported up to a step late. */
  readonly recent: [Velocity, Velocity];
  /** Its centre of mass is at its origin. */
  centred: boolean;
  bullet: boolean;
  filtered: boolean;
  /** It is being brought to rest. */
  braked: boolean;
  /** Half the thickness of its thinnest part. */
  readonly depth: number;
  /** Its radii of gyration and their axes, once it is damped. */
  gyration: { readonly radii: ReadonlyVec3; readonly axes: ReadonlyQuat } | null;
}

export const TICK_S: number = TICK_MS / 1000;
export const STEPS_PER_TICK = 2;
export const STEP_S: number = TICK_S / STEPS_PER_TICK;
/** Rapier sees a contact from this far away, at the engine's unit of length. */
export const CONTACT_MARGIN = 0.005;

const FILTER_CONTACT_PAIRS = 1;
/** Rapier's DEFAULT, with kinematic against fixed and against kinematic added. */
const HELD_COLLISION_TYPES = 15 | 8704 | 52224;
/** Spin is what keeps a ball rolling, so it is damped far harder than travel. */
const ANGULAR_DAMPING = 2.5;
const MAX_ROLLING_DAMPING = 200;
const BRAKED_DAMPING = 2;
/** Rapier can miss a contact for this far after its sweep has stopped a body, so a thinner body has to look ahead. */
const LOOK_AHEAD = 0.0125;
const BULLET_SPEED = 1;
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
  const from = newPose(options.from ?? item);
  description.setTranslation(...from.position).setRotation(toRotation(from.rotation));
  if (dynamic) {
    description.setGravityScale(settings?.gravityScale ?? 1);
    description.setCanSleep(mode === 'free');
  }
  const rigid = world.createRigidBody(description);

  const attach = (piece: ColliderDesc): Piece => {
    const { surface } = item.kind;
    piece.setFriction(surface?.friction ?? settings?.friction ?? DEFAULT_FRICTION);
    // The usual average would leave half of a puck's own friction on ice.
    if (surface && surface.friction !== null) piece.setFrictionCombineRule(rapier.CoefficientCombineRule.Min);
    // A body that is pressed against a wall would chatter if it could bounce.
    piece.setRestitution(mode === 'driven' ? 0 : restitutionOf(item.kind));
    piece.setRestitutionCombineRule(rapier.CoefficientCombineRule.Max);
    if (dynamic || mode === 'held') piece.setActiveEvents(rapier.ActiveEvents.COLLISION_EVENTS);
    if (mode === 'held') piece.setActiveCollisionTypes(HELD_COLLISION_TYPES);
    return world.createCollider(piece, rigid);
  };
  const colliders = describeColliders(rapier, item.collider, item.scale).map(attach);

  const recent = (): Velocity => ({ linear: newVec3(item.linear), angular: newVec3(item.angular) });
  const body: Body<Item> = {
    item,
    rigid,
    options,
    attach,
    pieces: () =>
      item.collider.triangles > 0
        ? Array.from({ length: rigid.numColliders() }, (_, i) => rigid.collider(i))
        : colliders,
    sweep: noVelocity(),
    from,
    recent: [recent(), recent()],
    centred: false,
    bullet: false,
    filtered: false,
    braked: false,
    depth: depthOf(item.collider) * item.scale,
    gyration: null,
  };
  if (!dynamic || !settings) return body;
  const volume = colliders.reduce((sum, collider) => sum + collider.volume(), 0);
  for (const collider of colliders) collider.setDensity(settings.mass / volume);
  rigid.recomputeMassPropertiesFromColliders();
  body.centred = vec3.squaredLength(readVector(arm, rigid.localCom())) === 0;
  if (mode === 'free' && !options.flying) damp(body);
  if (options.awake) setVelocity(body, item);
  return body;
}

function restitutionOf({ surface, body }: Kind): number {
  return surface?.restitution ?? body?.restitution ?? 0;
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

export function radiusOf({ item }: Body): number {
  return item.collider.radius * item.scale;
}

const here = newPose();
const arm = newVec3();
const wanted: Velocity = { linear: newVec3(), angular: newVec3() };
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
  for (const piece of body.pieces()) piece.setRestitution(braked ? 0 : restitutionOf(body.item.kind));
  damp(body);
}

/**
 * Call on each tick. Rapier's contacts feed a little energy to a rolling capsule or cylinder, so with plain damping
 * one creeps on for ever. This adds a steady brake, which is weak about a long axis so that a pole still topples.
 */
export function resistRolling({ rigid, item, gyration, braked }: Body): void {
  if (!gyration) return;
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

/** Has Rapier ask about the body's contacts. That is kept for when it matters, since a filtered contact is less steady. */
export function filterContacts(body: Body, filtered: boolean): void {
  if (!filtered && !body.filtered) return;
  body.filtered = filtered;
  for (const piece of body.pieces()) piece.setActiveHooks(filtered ? FILTER_CONTACT_PAIRS : 0);
}

/** Call before each step. Rapier does not sweep one bullet against another, so only fast bodies may be bullets. */
export function sweepIfFast(body: Body, linear: ReadonlyVec3): void {
  const fast = vec3.length(linear) > Math.min(BULLET_SPEED, (body.depth + CONTACT_MARGIN) / STEP_S);
  if (fast === body.bullet) return;
  body.bullet = fast;
  body.rigid.enableCcd(fast);
  if (body.depth < LOOK_AHEAD) body.rigid.setSoftCcdPrediction(fast ? LOOK_AHEAD : 0);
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
