import type { Pose } from '../math/pose.ts';
import type { Numbers, ReadonlyQuat, ReadonlyVec3 } from '../math/vectors.ts';
import type { World } from './definition.ts';
import type { Joint } from './joints.ts';
import type {
  KindData,
  KindName,
  KindOf,
  KindPrivate,
  ObjectId,
  PlayerData,
  PlayerId,
  PlayerPrivate,
  SourceName,
  StateName,
  TargetId,
  WorldObjectId,
} from './names.ts';
import type { Ink } from './strokes.ts';

/** An object, as clients and rules both read it. Checking `kind` narrows it. On a client, the pose is the one to draw. */
export type RoomObject<W extends World = World, Kind extends KindName<W> = KindName<W>> = {
  [Each in Kind]: ObjectOfKind<W, Each, StateName<W, Each>, KindData<W, Each>, KindPrivate<W, Each>>;
}[Kind];

export interface ObjectOfKind<W extends World, Kind, State, OwnData, Private> {
  readonly id: ObjectId<W>;
  readonly kind: Kind;
  /** The tags of its kind. */
  readonly tags: readonly string[];
  readonly position: ReadonlyVec3;
  readonly rotation: ReadonlyQuat;
  readonly scale: number;
  /** In m/s and rad/s. For rules it is zero unless the object moves freely. On a client it is that of what is drawn. */
  readonly velocity: { readonly linear: ReadonlyVec3; readonly angular: ReadonlyVec3 };
  /** The players who have a hand on it, in the order that they took hold. Only `grab.players` allows more than one. */
  readonly holders: readonly PlayerId[];
  /** The first of those. */
  readonly heldBy: PlayerId | null;
  /** That player's sources, the primary one first. */
  readonly heldWith: readonly SourceName<W>[];
  /** The player whom it belongs to for now: by a grip, a use, a linked claim or a holster. */
  readonly claimedBy: PlayerId | null;
  /** The object whose claim reserves this one. */
  readonly linkedTo: ObjectId<W> | null;
  /** Who its holder has said may take it. */
  readonly offeredTo: PlayerId | 'anyone' | null;
  /** The object or player that it follows. */
  readonly attachedTo: ObjectId<W> | PlayerId | null;
  /** The socket or holster that it is seated in. */
  readonly socket: string | null;
  /** The joints that have it at either end. */
  readonly joints: readonly Joint<ObjectId<W>>[];
  readonly grabbable: boolean;
  /** A handle's travel, in metres or radians. 0 for other kinds. */
  readonly travel: number;
  /** Null unless the kind has `damage`. */
  readonly health: number | null;
  /** Null unless the kind has `use`. */
  readonly state: State | null;
  readonly usable: boolean;
  /** The player who is using it. */
  readonly usedBy: PlayerId | null;
  /** The use that is under way. `action` is the state that it began in. */
  readonly use: {
    readonly id: number;
    readonly side: number;
    readonly action: State;
    readonly next: State | null;
    readonly phase: 'moving' | 'acting';
  } | null;
  /** Its user during a use, and otherwise whoever the rules have named. */
  readonly ownedBy: PlayerId | null;
  /** Whether players can lock on to it now. */
  readonly targetable: boolean;
  /** Null unless the kind has `pen`. */
  readonly ink: Ink | null;
  readonly data: OwnData;
  /** On a client, null unless it is shown to this player. Always null for a kind with no `private`. */
  readonly private: Private | null;
}

/** Where a hand or another source is, and where it points. */
export interface SourcePose extends Pose {
  /**
   * The pointing ray in room space, with a direction of length 1. It starts at the source or, for a mouse or a gaze, at
   * the eyes. It is worked out when read, so a spread copy of the pose has none.
   */
  readonly aim: { readonly origin: ReadonlyVec3; readonly direction: ReadonlyVec3 };
}

/** A player, as clients and rules both read one. */
export interface Player<W extends World = World> {
  readonly id: PlayerId;
  /** Chosen by the player. Show it as text, never as markup. */
  readonly name: string;
  /** True for a player that the rules added, who lives on the server. */
  readonly npc: boolean;
  /** True while the connection is down and the seat is kept. */
  readonly away: boolean;
  readonly head: Pose;
  /** The way that the body and its holsters face: radians about +Y, to the left from -Z. A glance does not turn it. */
  readonly heading: number;
  /** Null while turned off or untracked. */
  readonly left: SourcePose | null;
  readonly right: SourcePose | null;
  /** Any source's pose. */
  pose(source: SourceName<W>): SourcePose | null;
  /** The use that is under way. A hold is not one yet. */
  readonly using: { readonly object: ObjectId<W>; readonly phase: 'moving' | 'acting' } | null;
  /** The object that `carries` the player, as the room last said. */
  readonly standingOn: ObjectId<W> | null;
  /** What the player last took hold of, while a hand still holds on. The local player's is predicted. */
  readonly climbing: ObjectId<W> | null;
  readonly sittingOn: ObjectId<W> | null;
  /** Whether the rules have let the player off the ground checks. */
  readonly flying: boolean;
  /** The target that the player chose. */
  readonly lockTarget: TargetId<W> | null;
  /** The player's best candidate now. */
  readonly softTarget: TargetId<W> | null;
  /** Whether others can lock on to this player now. */
  readonly targetable: boolean;
  /** The player's own part in voice. `listening` has no microphone, and `muted` is by their own choice. */
  readonly voice: 'off' | 'listening' | 'muted' | 'on';
  /** Whether the rules have muted this player. */
  readonly muted: boolean;
  /** Whether the rules have made this player's voice carry to the whole room. */
  readonly heardEverywhere: boolean;
  readonly data: PlayerData<W>;
  /** On a client, null for everyone but `me`. Always null in a world with no `playerPrivate`. */
  readonly private: PlayerPrivate<W> | null;
}

/** Things by id. A lookup also takes null, another sort of id, or a string that was kept in data, but not a typo. */
export interface ById<W extends World, Id extends TargetId<W>, Item> extends ReadonlyMap<Id, Item> {
  get<Text extends string>(id: TargetId<W> | null | (string extends Text ? Text : never)): Item | undefined;
  has<Text extends string>(id: TargetId<W> | null | (string extends Text ? Text : never)): boolean;
}

/** The room's objects by id. */
export type Objects<W extends World> = {
  get<Id extends WorldObjectId<W>>(id: Id): RoomObject<W, KindOf<W, Id>> | undefined;
} & ById<W, ObjectId<W>, RoomObject<W>>;

/** What a ray may hit. */
export interface RayOptions<W extends World = World> {
  /** Default 100 m. */
  readonly maxDistance?: number;
  /** Only what stops eyes and hands. Default: loose objects too. */
  readonly solid?: boolean;
  readonly ignore?: readonly ObjectId<W>[];
}

/** What a ray met first. The normal faces the ray. */
export interface RayHit<Target> {
  readonly object: Target;
  readonly distance: number;
  readonly position: ReadonlyVec3;
  readonly normal: ReadonlyVec3;
}

/** Which target to switch to: the one to the right or left, the best other, or towards `[right, up]` in the view. */
export type SwitchTo = 'next' | 'previous' | 'other' | Numbers;

/** A tracked pose in room space. It is copied, so the arrays can be reused. */
export interface PoseInput {
  readonly position: Numbers;
  readonly rotation: Numbers;
  /**
   * For a tracked hand, in a world with `fingers`: x, y and z of its 25 joints, in WebXR's order and in room space. An object that is
   * given as a pose has other joints, which are ignored.
   */
  readonly joints?: Numbers | readonly Joint[] | null;
  /** Where the source points, from within 0.3 m of it or of the eyes. Default: along the pose's -Z. */
  readonly aim?: { readonly origin: Numbers; readonly direction: Numbers } | null;
}

/** One frame's poses. Null, missing or unusable means untracked. */
export type Poses<W extends World = World> = { readonly [Name in 'head' | SourceName<W>]?: PoseInput | null };

/** In room space, in m/s and rad/s. One that is left out is zero. */
export interface Velocities {
  readonly linear?: Numbers;
  readonly angular?: Numbers;
}
