import type { Refusal, ReleaseReason } from '../../../shared/api/reasons.ts';
import type { ServerObject, ServerPlayer, ServerRoom } from '../../../shared/api/server.ts';
import type { Notices } from '../../../shared/mechanic.ts';
import type { Claim } from '../../../shared/scene/state.ts';
import type { Packet } from '../../../shared/wire/packets.ts';
import type { Request, RequestOf, Sighting } from '../../../shared/wire/upstream.ts';
import type { Field } from '../../../shared/world/fields.ts';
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
  /** Leaves its refusals out of the log. */
  readonly quiet?: boolean;
  /** Changes nothing. */
  check(context: RequestContext<Type>): Refusal | Plan;
  /** The game's veto. */
  allowed?(context: RequestContext<Type>, plan: Plan): boolean;
  /**
   * Cannot fail. It may return a rollback, which is called if a rule throws on hearing of the change. The request is
   * then refused, unless the rollback returns false to say that it is too late.
   */
  apply(context: RequestContext<Type>, plan: Plan): (() => unknown) | undefined;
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
  readonly playerApi?: Methods<ServerPlayer, LivePlayer>;
  /** Makes a player's view, in place of the usual one. */
  createPlayerView?(player: LivePlayer): object | undefined;
  /** By their key in the row. */
  readonly transients?: Readonly<Record<string, Transient>>;

  /** The room has been built from its world and its rows. */
  onLoad?(): void;
  /** A player has joined or resumed. */
  onConnect?(player: LivePlayer): void;
  onDrop?(player: LivePlayer): void;
  /** The player's claims have ended, and they are about to be removed. */
  onLeave?(player: LivePlayer): void;
  /** A request or a message is about to be handled, and its sender says that this is what they were drawing. */
  onSighting?(player: LivePlayer, sighting: Sighting): void;
  /** The room has put the player somewhere else. `onPoses` follows. */
  onTeleport?(player: LivePlayer): void;
  /** A packet is about to be taken. Its poses are still in its own frame. */
  onPacket?(player: LivePlayer, packet: Packet): void;
  /** A player's poses have changed. `jumped` means that they were not reached by moving. */
  onPoses?(player: LivePlayer, jumped: boolean): void;
  /** A source can no longer hold anything. */
  onSourceLost?(player: LivePlayer, source: LiveSource, reason: ReleaseReason): void;
  /** An object is about to move, through whatever lies on its way. */
  beforeMove?(object: LiveObject): void;
  /** An object has moved, and what is attached to it is about to follow. */
  afterMove?(object: LiveObject, jump: boolean): void;
  /** An object has been spawned, or its latest move passes through nothing on its way. */
  onJump?(object: LiveObject): void;
  /** A player has put an object back on its way, and it goes on from there. What was provisional has been dropped. */
  onUndo?(object: LiveObject, by: LivePlayer): void;
  /** Called once the ledger is consistent again. `reason` is for the grips that ended. */
  onClaimChange?(object: LiveObject, before: Claim | null, reason: ReleaseReason): void;
  /** The object has left the scene. */
  onDestroy?(object: LiveObject): void;

  needsTicks?(): boolean;
  /** No tick is coming, so do what one would have. `changed` is whether the room has changed since it last rested. */
  beforeSleep?(changed: boolean): void;
  /** Where the mechanic will leave an object's guide, which is the travel to store. */
  finalTravel?(object: LiveObject): number | undefined;
}
