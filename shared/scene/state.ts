import type { RoomObject } from '../api/views.ts';
import type { Collider } from '../math/collider.ts';
import { newPlacement, type Placement, type Pose } from '../math/pose.ts';
import type { ReadonlyVec3 } from '../math/vectors.ts';
import type { Start } from '../world/compiled.ts';
import type { Data } from '../world/json.ts';
import type { Kind } from '../world/kinds.ts';
import type { SourceLimits } from '../world/limits.ts';

/** One source's hold on an object. */
export interface Grip {
  readonly source: number;
  /** Of the request that made it. */
  readonly number: number;
  readonly point: number | null;
  /** The object in the hand's frame. For a handle, the position is the point that the hand drags. */
  readonly offset: Pose;
  /** For a handle: where along its way the hand would be at no travel. */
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
}

/** A use that is under way. Its player has the object's claim. It is replaced, never changed. */
export interface Use {
  readonly player: number;
  /** The key of the request that made it. */
  readonly id: number;
  readonly side: number;
  readonly action: number;
  readonly acting: boolean;
  /** The rules started it. */
  readonly forced: boolean;
  /** Its player owns the object for now. */
  readonly owns: boolean;
}

/** What an object follows. A handle always has one; with neither parent, its offset is in room space. */
export interface Mount {
  readonly object: number | null;
  readonly player: number | null;
  readonly socket: number | null;
  readonly offset: Pose;
}

/** What is replicated of an object, besides its pose. Prediction lays requests over a copy of it. */
export interface ObjectState {
  claim: Claim | null;
  use: Use | null;
  mount: Mount | null;
  state: string | null;
  usable: boolean;
  targetable: boolean;
  /** As the rules have named. */
  owner: number | null;
  grabbable: boolean;
  /** One bit for each grip point that is turned off. */
  closedPoints: number;
  health: number | null;
  data: Data;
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
  /** A held handle's travel before its limits, which keeps count of the hand's turns. */
  pull: number;
}

/** A source as the checks see it, at its last accepted pose. */
export interface SceneSource extends Pose {
  readonly index: number;
  /** As it was reported, before being rested on a surface. */
  readonly raw: Pose;
  readonly valid: boolean;
  readonly limits: SourceLimits;
  readonly held: SceneObject | null;
  /** Of the last accepted request. */
  readonly lastNumber: number;
}

/** A player as the checks see one. */
export interface ScenePlayer {
  readonly number: number;
  /** At the eyes. */
  readonly head: Pose;
  /** The point on the floor that the player was last put on. */
  readonly floor: ReadonlyVec3;
  readonly sources: readonly SceneSource[];
}

export function startingState({ kind, mount, data, state }: Start): ObjectState {
  return {
    claim: null,
    use: null,
    mount,
    state,
    usable: kind.use?.usable ?? false,
    targetable: kind.target !== null,
    owner: null,
    grabbable: kind.grab !== null,
    closedPoints: 0,
    health: kind.damage?.health ?? null,
    data,
  };
}

export function startingObject(start: Start): Omit<SceneObject, 'view'> {
  const { index, id, kind } = start;
  return {
    index,
    id,
    kind,
    collider: colliderIn(kind, start.state),
    ...newPlacement(start),
    travel: 0,
    pull: 0,
    ...startingState(start),
  };
}

export function isHeld(state: Pick<ObjectState, 'claim'>): boolean {
  return state.claim !== null && state.claim.grips.length > 0;
}

/** A claim with no hand on the object. */
export function reservation(object: SceneObject, player: number): Claim {
  return { player, grips: [], scale: object.scale, parent: null, offer: null };
}

export function ownerOf({ use, owner }: ObjectState): number | null {
  return use?.owns ? use.player : owner;
}

/** Call after a change of state. */
export function reshape(object: SceneObject): void {
  object.collider = colliderIn(object.kind, object.state);
}

function colliderIn(kind: Kind, state: string | null): Collider {
  return (state !== null && kind.colliders.get(state)) || kind.collider;
}

/** A handle's mount when it has no parent. */
export function fixedAt(offset: Pose): Mount {
  return { object: null, player: null, socket: null, offset };
}
