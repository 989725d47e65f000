import type { Joint } from '../api/joints.ts';
import type { RoomObject } from '../api/views.ts';
import type { Collider } from '../math/collider.ts';
import type { Placement, Pose } from '../math/pose.ts';
import type { ReadonlyVec3 } from '../math/vectors.ts';
import type { Kind } from '../world/compiled.ts';
import type { Data } from '../world/json.ts';
import type { SourceLimits } from '../world/limits.ts';
import type { Scene } from './scene.ts';

/** One source's hold on an object. */
export interface Grip {
  readonly source: number;
  /** Sequence number of the request that made it. 0 if a transfer has given it. */
  readonly number: number;
  readonly point: number | null;
  /** The object in the hand's frame. On a guide, the position is the point that the hand drags. */
  readonly offset: Pose;
  /** On a guide: where along its way the hand would be at no travel. */
  readonly phase: number;
}

/** Players are numbered from 1. */
export const ANYONE = 0;

/** A ledger entry. It is replaced, never changed. */
export interface Claim {
  readonly player: number;
  /** The primary first. None, if the object is only reserved. */
  readonly grips: readonly Grip[];
  /** The object's scale when these grips were measured. */
  readonly scale: number;
  readonly parent: number | null;
  readonly offer: number | null;
  /** Its holder has been still for so long that anyone may take it. */
  readonly idle?: boolean;
  /** The shares of the players who hold it too. */
  readonly others?: readonly Claim[];
}

/** What an object follows. One with a guide always has a mount; with neither parent, its offset is in room space. */
export interface Mount {
  readonly object: number | null;
  readonly player: number | null;
  readonly socket: number | null;
  readonly offset: Pose;
}

/** An object's state, besides its pose. Prediction lays requests over a copy of it. */
export interface ObjectState {
  claim: Claim | null;
  mount: Mount | null;
  /** What it lies on while that is carried, and where on it. Its motion is then sent in that carrier's frame. */
  ride: { readonly carrier: number; readonly offset: Pose } | null;
  state: string | null;
  data: Data;
  /** The joints whose `to` it is, and the `to` of those whose `from` it is. */
  joints: readonly Joint[];
  jointedTo: readonly string[];
}

/** A player's state, besides poses and identity. */
export interface PlayerState {
  data: Data;
  /** Those with high priority are the last whose pose rate a crowded room lowers. */
  priority: 'normal' | 'high';
  /** The deck that carries the player. */
  standingOn: number | null;
  /** The rules have let the player off the ground checks. */
  flying: boolean;
  /** While the eyes are above a void: the height that they must be under again to come back over ground. */
  ceilingY: number | null;
  /** The way that the body faces. It travels with the poses. */
  heading: number;
  /** Rises whenever the room moves the player. */
  epoch: number;
  /** How far the eyes may still go beyond their speed. */
  burst: number;
  /** When the player last moved or made a request. */
  activeMs: number;
  /** Sequence number of the last request that did not come from a hand. */
  lastNumber: number;
  /** No network lies between the player and the room, so silence never times them out. */
  local: boolean;
  /** While they are connected, silence makes their grips idle and does not end them. */
  keepsGrips: boolean;
  /** The latest round trips that the room has timed. */
  roundTripsMs: readonly number[];
}

export interface SceneObject extends ObjectState, Placement {
  readonly index: number;
  readonly id: string;
  readonly kind: Kind;
  /** As the game sees it. */
  readonly view: RoomObject;
  /** For its state. */
  collider: Collider;
  travel: number;
  /** A held guide's travel before its limits, which keeps count of the hand's turns. */
  pull: number;
}

/** A source as the checks see it, at its last accepted pose. */
export interface SceneSource extends Pose {
  readonly index: number;
  /** As it was reported, before being rested on a surface. */
  readonly raw: Pose;
  readonly valid: boolean;
  readonly limits: SourceLimits;
  /** The tags or kind names that the rules limit it to. */
  readonly allowedTags: readonly string[] | null;
  readonly held: SceneObject | null;
  /** Sequence number of its last accepted request. */
  readonly lastNumber: number;
}

/** What a holster hangs from. */
export interface Wearer {
  /** At the eyes. */
  readonly head: Pose;
  readonly heading: number;
}

/** A player as the checks see one. */
export interface ScenePlayer extends Wearer {
  readonly number: number;
  /** The point on the floor that the player was last put on. */
  readonly floor: ReadonlyVec3;
  readonly sources: readonly SceneSource[];
}

export function isHeld(state: Pick<ObjectState, 'claim'>): boolean {
  return state.claim !== null && state.claim.grips.length > 0;
}

export const NONE: readonly never[] = Object.freeze([]);

export function isJointed({ joints, jointedTo }: SceneObject): boolean {
  return joints.length + jointedTo.length > 0;
}

/** Whether it only keeps its anchors at a distance. */
export function isLine({ type }: Pick<Joint, 'type'>): boolean {
  return type === 'rope' || type === 'spring';
}

/** Those that have it at either end. */
export function jointsOf({ byId }: Scene, { id, joints, jointedTo }: SceneObject): readonly Joint[] {
  return jointedTo[0]
    ? [...joints, ...jointedTo.flatMap((to) => byId.get(to)?.joints.filter(({ from }) => from === id) ?? [])]
    : joints;
}

/** Whether each hand only pulls at it, whatever its kind's mode. */
export function hasLimitedGrip(object: SceneObject): boolean {
  return !!object.kind.body && (object.kind.maxHolders > 1 || isJointed(object));
}

/** Whether the physics moves it while it is held. */
export function isPulled(object: SceneObject): boolean {
  return object.kind.pullForce > 0 || hasLimitedGrip(object);
}

/** A claim with no hand on the object. */
export function reservation(object: SceneObject, player: number): Claim {
  return { player, grips: [], scale: object.scale, parent: null, offer: null };
}

/** Call after a change of state. */
export function reshape(object: SceneObject): void {
  object.collider = colliderIn(object.kind, object.state);
}

export function colliderIn(kind: Kind, state: string | null): Collider {
  return (state !== null && kind.colliders.get(state)) || kind.collider;
}

/** The mount of an object with a guide, when it has no parent. */
export function fixedAt(offset: Pose): Mount {
  return { object: null, player: null, socket: null, offset };
}

/** Whether a player may take what another has claimed. */
export function isOfferedTo({ offer, idle, grips }: Claim, player: number): boolean {
  return offer === ANYONE || offer === player || (!!idle && grips.length > 0);
}
