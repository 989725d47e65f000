import type { LeaveReason, Refusal, ReleaseReason } from '../../../shared/api/reasons.ts';
import type { ServerObject, ServerPlayer, ServerRoom } from '../../../shared/api/server.ts';
import type { TransferDone } from '../../../shared/api/transfers.ts';
import type { ReadonlyVec3 } from '../../../shared/math/vectors.ts';
import type { Notices } from '../../../shared/mechanic.ts';
import type { Claim } from '../../../shared/scene/state.ts';
import type { DownRecord } from '../../../shared/wire/downstream.ts';
import type { Request, RequestOf } from '../../../shared/wire/upstream.ts';
import type { Field } from '../../../shared/world/fields.ts';
import type { Data } from '../../../shared/world/json.ts';
import type { LiveObject } from './live-object.ts';
import type { LivePlayer, LiveSource } from './live-player.ts';

/** `stale` is from before the last `moved`, and `invalid` was thrown out. */
export type PacketVerdict = 'taken' | 'stale' | 'invalid';

export interface RequestContext<Type extends Request['type']> {
  readonly player: LivePlayer;
  readonly number: number;
  readonly request: RequestOf<Type>;
  readonly packet: PacketVerdict;
}

/** What one type of request brings to the pipeline. */
export interface RequestHandler<Type extends Request['type'], Plan extends object = object> {
  /** Leaves its refusals out of the log, or some of them. */
  readonly quiet?: boolean | ((object: number | null) => boolean);
  /** Changes nothing. */
  check(context: RequestContext<Type>): Refusal | Plan;
  /** The game's veto. */
  allowed?(context: RequestContext<Type>, plan: Plan): boolean;
  /** If a rule throws on hearing of the change, all of it is taken back and the request is refused. */
  readonly isAtomic?: true;
  /** Returns false if it has changed nothing, and is to be refused after all. */
  apply(context: RequestContext<Type>, plan: Plan): false | undefined;
}

/** How a player has moved since the mechanics last heard. */
export interface Step {
  /** Where the eyes were. */
  readonly from: ReadonlyVec3;
  /** Something carried or shoved them, which is in the tick's moves too. */
  passive: boolean;
  /** The room has put them somewhere else. */
  teleported: boolean;
  /** That, or their client says that the hands have jumped, as in a snap turn. */
  jumped: boolean;
}

/** A public view's methods, each taking the live object or player first. */
type Methods<View, Live> = {
  readonly [Name in keyof View]?: View[Name] extends (...args: infer Args) => infer Result
    ? (live: Live, ...args: Args) => Result
    : never;
};

/** A mechanic's part of the row that keeps in-memory state through a sleep. */
export interface Transient<Entry = unknown> {
  readonly check: Field<Entry>;
  save(): Entry[];
  /** Called on every wake. `slept` is false after a restart. */
  restore(entries: readonly Entry[], slept: boolean): void;
}

/** How the core reaches a mechanic. Hooks are called in the order of the list, and must not call game code. */
export interface ServerMechanic {
  readonly requests?: { readonly [Type in Request['type']]?: RequestHandler<Type> };
  readonly notices?: { readonly [Type in keyof Notices]?: (player: LivePlayer, notice: Notices[Type]) => void };
  /** What it adds to the room, the objects and the players that rules see. */
  readonly roomApi?: Partial<ServerRoom>;
  readonly objectApi?: Methods<ServerObject, LiveObject>;
  /** What rules read of an object in another form than clients do. */
  readonly objectGetters?: { readonly [Name in keyof ServerObject]?: (object: LiveObject) => ServerObject[Name] };
  readonly playerApi?: Methods<ServerPlayer, LivePlayer>;
  /** What it adds to this one player's view. */
  playerExtras?(player: LivePlayer, view: ServerPlayer): object | undefined;
  /** By their key in the row. */
  readonly transients?: Readonly<Record<string, Transient>>;

  /** State of its own that a resuming client may have already. It is hashed into the buckets of these keys. */
  digests?(): Iterable<[key: number, data: Data]>;
  /** That state for a snapshot, but for the buckets that the client has. It comes after the frame's events. */
  snapshot?(kept: ReadonlySet<number>): Iterable<DownRecord>;
  /** Stored fields that an object has only as it goes to another room. */
  parcelFields?(object: LiveObject): object | undefined;
  /** Why this room has no place for objects with these stored fields, if so. */
  misfit?(fields: readonly Readonly<Record<string, unknown>>[]): NonNullable<TransferDone['error']> | undefined;

  /** The room has been built from its world and its rows. */
  onLoad?(): void;
  /** A player has joined or resumed. */
  onConnect?(player: LivePlayer): void;
  onDrop?(player: LivePlayer): void;
  /** The player's claims have ended, and they are about to be removed. */
  onLeave?(player: LivePlayer, reason: LeaveReason): void;
  /** A packet has this head. Returns where the eyes should make for, as far as the room's checks let them. */
  leadEyes?(player: LivePlayer, head: ReadonlyVec3): ReadonlyVec3;
  /** A player's poses have changed. */
  onPoses?(player: LivePlayer, step: Step): void;
  /** A source can no longer hold anything. `cause` is for the log. */
  onSourceLost?(player: LivePlayer, source: LiveSource, reason: ReleaseReason, cause: string): void;
  onSpawn?(object: LiveObject): void;
  /** A reset is beginning. Returns the objects that it must leave alone. */
  beforeReset?(): readonly LiveObject[];
  /** An object is about to be made as the world has it. Stored fields need no help, unless they say so. */
  onReset?(object: LiveObject): void;
  /** An object has been put somewhere, through nothing on its way. */
  onTeleport?(object: LiveObject): void;
  /** Called once the ledger is consistent again. `reason` is for the grips that ended. */
  onClaimChange?(object: LiveObject, before: Claim | null, reason: ReleaseReason): void;
  /** A joint with the object at either end has been made or has ended. */
  onJointsChange?(object: LiveObject): void;
  /** The object has left the scene. */
  onDestroy?(object: LiveObject): void;

  /** `tickMs` has moved on without a tick. */
  onTime?(): void;
  needsTicks?(): boolean;
  /** When a room that is not ticking must be called again. */
  wakeMs?(): number;
  /** No tick is coming, so do what one would have. `changed` is whether the room has changed since it last rested. */
  beforeSleep?(changed: boolean): void;
}
