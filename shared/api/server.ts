import type { Numbers, ReadonlyQuat, ReadonlyVec3, Vec3 } from '../math/vectors.ts';
import type { Data, Json } from '../world/json.ts';
import type { SourceLimits } from '../world/limits.ts';
import type { Place } from '../world/places.ts';
import type { World } from './definition.ts';
import type { JointDefinition, ServerJoint } from './joints.ts';
import type {
  KindData,
  KindName,
  KindOf,
  KindPrivate,
  MessageType,
  ObjectId,
  Payload,
  PlayerData,
  PlayerId,
  PlayerPrivate,
  RoomData,
  SourceName,
  StateName,
  TargetId,
  WorldObjectId,
} from './names.ts';
import type { Npc, NpcOptions } from './npc.ts';
import type { CancelReason } from './reasons.ts';
import type { RecordingOptions } from './recordings.ts';
import type { ShotHit, ShotOptions } from './shots.ts';
import type { Ink, Stroke, StrokeOptions } from './strokes.ts';
import type { TaskInput, TaskOptions, Tasks } from './tasks.ts';
import type { TransferOptions } from './transfers.ts';
import type { ById, ObjectOfKind, Player, RayHit, RayOptions, Velocities } from './views.ts';

/** How data is kept. */
export interface DataOptions {
  /** Costs no write of its own. It lasts through a sleep, but a restart in mid-play brings back the last stored values. */
  readonly transient?: boolean;
}

/** Parts that are left out stay as they are. */
export interface MoveOptions {
  readonly position?: Numbers;
  readonly rotation?: Numbers;
}

/** Where and how a spawned object starts. */
export interface SpawnOptions<W extends World = World, Kind extends KindName<W> = KindName<W>> extends Velocities {
  readonly position: Numbers;
  readonly rotation?: Numbers;
  readonly scale?: number;
  readonly data?: Partial<KindData<W, Kind>>;
}

/** An object, as game rules see it. Checking `kind` narrows it. Once it is destroyed, its methods do nothing. */
export type ServerObject<W extends World = World, Kind extends KindName<W> = KindName<W>> = {
  [Each in Kind]: ServerObjectOfKind<W, Each, StateName<W, Each>, KindData<W, Each>, KindPrivate<W, Each>>;
}[Kind];

interface ServerObjectOfKind<W extends World, Kind, State, OwnData, Private>
  extends ObjectOfKind<W, Kind, State, OwnData, Private> {
  /** The same in every room that it is transferred to, and no other object's. `id` holds only in this room. */
  readonly uid: string;
  /** Also true once it has been sent to another room, unless that fails. */
  readonly destroyed: boolean;
  /** What is attached to it or seated in its sockets. */
  readonly attached: readonly ServerObject<W>[];
  readonly joints: readonly ServerJoint<ObjectId<W>>[];
  /** Sets the keys given. `undefined` removes a key. */
  setData(patch: Partial<OwnData>, options?: DataOptions): void;
  /** Rules always see it, if the kind has any. */
  readonly private: Private;
  /** Sets the keys given. `undefined` gives a key its first value again. */
  setPrivate(patch: Partial<Private>): void;
  /** Says who is shown its private data, in place of whoever was. At first, nobody is. */
  showTo(audience: 'everyone' | 'nobody' | readonly PlayerId[]): void;
  /** Turning it off ends any grip. */
  setGrabbable(grabbable: boolean): void;
  /** A use that is under way goes on, and still commits its own `next`. */
  setState(state: State): void;
  setUsable(usable: boolean): void;
  /** Takes effect at once, even during a use. */
  setOwner(player: PlayerId | null): void;
  /** Set it to false when a target dies. Locks on it then end with no grace period. */
  setTargetable(targetable: boolean): void;
  /** Changes what a pen draws with, from its next stroke on. It is stored. */
  setInk(ink: Partial<Ink>): void;
  /** Turning a grip point off ends the grip on it. */
  setGripPointEnabled(name: string, enabled: boolean): void;
  /** Sends a handle to this travel, at once or over `durationMs`. Ends any grip. */
  setTravel(travel: number, durationMs?: number): void;
  /** Puts it somewhere at once, at rest, free of any grip or parent. What is jointed to it alone comes along. */
  move(to: MoveOptions & { readonly scale?: number }): void;
  /** From `onTick`: has an object with no body travel here within the tick. Clients draw it smoothly. */
  steer(to: MoveOptions): void;
  /** Adds to a body's velocity, and frees it from any parent. */
  push(velocity: Velocities): void;
  /** Has it follow an object or a player: where it is now, or seated in a socket or holster. False if it cannot. */
  attach(parent: ObjectId<W> | PlayerId, socket?: string): boolean;
  detach(): void;
  /** Reserves it for whoever claims `parent`. False if nobody does, another player has it, or that makes a cycle. */
  link(parent: ObjectId<W>): boolean;
  unlink(): void;
  /** Ends the claim on it: grips with no throw, and a use as interrupted. */
  cancel(reason?: CancelReason): void;
  /** Takes health from a kind with `damage`. A negative amount heals. */
  damage(amount: number): void;
  destroy(): void;
}

/** A player, as game rules see one. Poses are the accepted ones, and the head is at the eyes. */
export interface ServerPlayer<W extends World = World> extends Player<W> {
  /** The player that the ticket names, or null for a guest. */
  readonly account: string | null;
  /** Whether the player sees their real room, by their client's word. A teleport breaks their alignment with it. */
  readonly inPassthrough: boolean;
  /** What is in the player's holsters, or attached to them. */
  readonly attached: readonly ServerObject<W>[];
  /** The object in that hand. */
  held(source: SourceName<W>): ServerObject<W> | null;
  /** The limits in force for that source. */
  limits(source: SourceName<W>): SourceLimits;
  /** Overrides the world's limits for one source. `undefined` takes an override back. */
  setLimits(source: SourceName<W>, limits: Partial<SourceLimits>): void;
  /** Turning a source off ends its grip. */
  setSourceEnabled(source: SourceName<W>, enabled: boolean): void;
  /** Limits a source to kinds with one of these tags or names, and ends its grip on any other. Null lifts the limit. */
  setTags(source: SourceName<W>, tags: readonly string[] | null): void;
  /** Ends one source's grip with no throw. The other hand keeps its own. */
  cancelGrip(source: SourceName<W>, reason?: CancelReason): void;
  /** Sets the keys given. `undefined` removes a key. */
  setData(patch: Partial<PlayerData<W>>, options?: DataOptions): void;
  /** Rules always see it, if the world has `playerPrivate`. */
  readonly private: PlayerPrivate<W>;
  /** For this player alone. Sets the keys given. `undefined` gives a key its first value again. */
  setPrivate(patch: Partial<PlayerPrivate<W>>): void;
  /**
   * Starts a use that the room leads and the player cannot end, wherever they are. False if the object is taken or has
   * no action.
   */
  startUse(object: ObjectId<W>, side?: number): boolean;
  /** Interrupts the player's use. */
  cancelUse(): void;
  /** Sets this player's values for kinds that give none of their own. `undefined` takes one back. */
  setUseDefaults(defaults: { readonly holdMs?: number; readonly facingDeg?: number }): void;
  /** Set it to false when a player dies. Locks on them then end with no grace period. */
  setTargetable(targetable: boolean): void;
  /** Locks the player on to any target, with no filters until the next check, or with null releases the lock. */
  setLock(target: TargetId<W> | null): void;
  readonly priority: 'normal' | 'high';
  /** A crowded room lowers everyone else's pose rate before that of a player with `high` priority. */
  setPriority(priority: 'normal' | 'high'): void;
  /** Nobody hears a muted player, whatever their page does. It is stored, so it outlasts leaving and coming back. */
  setMuted(muted: boolean): void;
  /** For a stage: the voice does not fade with distance, and comes before all others. `canHear` is still asked. */
  setHeardEverywhere(everywhere: boolean): void;
  /** A flying player neither falls nor is kept near the ground. It is stored. */
  setFlying(flying: boolean): void;
  /** Adds to the player's velocity, by up to 50 m/s, and knocks them off any seat or hold. An NPC slides along the ground. */
  push(velocity: Numbers): void;
  /** Seats the player, wherever they are. False if the seat is taken, or if they are in passthrough and not at it. */
  sit(seat: ObjectId<W>): boolean;
  stand(): void;
  /** Moves the player anywhere, with no checks. */
  teleport(place: Place): void;
  /** Sends one of the world's `toClient` messages to this player. */
  send<Type extends MessageType<W, 'toClient'>>(type: Type, payload: Payload<W, 'toClient', Type>): void;
  /** Removes the player and revokes the resume token. */
  kick(message?: string): void;
}

/** What is stored of an object that the current world has no place for. */
export interface KeptObject {
  readonly id: string;
  readonly kind: string;
  /** The keys that the rules had set. */
  readonly data: Data;
  readonly private: Data;
  /** These three are null if it never left the place that the old world gave it. */
  readonly position: ReadonlyVec3 | null;
  readonly rotation: ReadonlyQuat | null;
  readonly scale: number | null;
  /** Deletes it for good. */
  discard(): void;
}

/** The room's objects by id. */
type ServerObjects<W extends World> = {
  get<Id extends WorldObjectId<W>>(id: Id): ServerObject<W, KindOf<W, Id>> | undefined;
} & ById<W, ObjectId<W>, ServerObject<W>>;

/** The room, as game rules see it. */
export interface ServerRoom<W extends World = World, T extends Tasks = Tasks> {
  /** The name that players join it by, such as `lobby` or `lobby~2`. */
  readonly name: string;
  /** The room's clock, which never runs backwards. */
  readonly nowMs: number;
  readonly objects: ServerObjects<W>;
  readonly players: ById<W, PlayerId, ServerPlayer<W>>;
  /** How many are watching. Relays report late, so with them it is a rough figure. */
  readonly spectators: number;
  /** Those of `players` that live on the server, by the key that they were added under. */
  readonly npcs: ReadonlyMap<string, Npc<W>>;
  /** Adds an NPC, or returns the one that has this key. */
  addNpc(key: string, options?: NpcOptions): Npc<W>;
  /**
   * The corners of the way that an NPC would walk, on the ground and with both ends, or null if there is none. It builds
   * whatever it needs of the navmesh before it returns.
   */
  findPath(
    from: Place | TargetId<W> | { readonly id: TargetId<W> },
    to: Place | TargetId<W> | { readonly id: TargetId<W> },
  ): Vec3[] | null;
  /** Every object that someone has a claim on. */
  readonly claimed: readonly ServerObject<W>[];
  readonly data: RoomData<W>;
  /** Sets the keys given. `undefined` removes a key. */
  setData(patch: Partial<RoomData<W>>, options?: DataOptions): void;
  /** Stored objects whose id or kind is not in the current world. They return if a later world has it. */
  readonly keptAside: readonly KeptObject[];
  /** Stored and never sent. */
  readonly secrets: Data;
  /** `undefined` removes it. */
  setSecret(key: string, value: Json | undefined): void;
  /** Adds an object, with a new id. */
  spawn<Kind extends KindName<W>>(kind: Kind, options: SpawnOptions<W, Kind>): ServerObject<W, Kind>;
  /** Every joint, by id. */
  readonly joints: ReadonlyMap<string, ServerJoint<ObjectId<W>>>;
  /** Adds a joint, with a new id. Anchors that are apart are drawn together. */
  addJoint(joint: JointDefinition<ObjectId<W>>): ServerJoint<ObjectId<W>>;
  /** Every finished stroke, by id, oldest first. */
  readonly strokes: ReadonlyMap<string, Stroke<W>>;
  /** Adds a stroke as it is given. `onStroke` is not called. */
  addStroke(stroke: StrokeOptions<W>): Stroke<W>;
  /** Erases the stroke with this id, if there is one. */
  erase(id: string): void;
  /** Erases all strokes, or those that the filter accepts. */
  clearStrokes(filter?: (stroke: Stroke<W>) => boolean): void;
  /**
   * For a new round: removes strokes and spawned objects, and makes the world's own as it has them, destroyed ones included.
   * Players, their data, the room's data, secrets and timers stay, and so does what has come from another room.
   */
  reset(): void;
  /** Calls `onTimer` once, even across a sleep or a restart. Replaces a timer of the same name. */
  setTimer(name: string, delayMs: number, data?: Json): void;
  clearTimer(name: string): void;
  /** Has a task run at least once, even across a restart, and `onTaskDone` called exactly once. Returns its id. */
  startTask<Name extends keyof T & string>(name: Name, input: TaskInput<T[Name]>, options?: TaskOptions): string;
  /**
   * Sends players, with what they hold and wear, and objects to the room of that name: all of them or none, exactly once.
   * `onTransferDone` is called with the outcome. Returns the transfer's id.
   */
  transfer(things: readonly (ServerPlayer<W> | ServerObject<W>)[], room: string, options?: TransferOptions): string;
  /** What is in a zone now. */
  inside(zone: ObjectId<W>): {
    readonly players: readonly ServerPlayer<W>[];
    readonly objects: readonly ServerObject<W>[];
  };
  /** The first object on a ray, or null. */
  castRay(origin: Numbers, direction: Numbers, options?: RayOptions<W>): RayHit<ServerObject<W>> | null;
  /** A ray against players and objects, where this player saw them when they sent their latest request or message. */
  castShot(
    player: ServerPlayer<W> | PlayerId,
    origin: Numbers,
    direction: Numbers,
    options?: ShotOptions<W>,
  ): ShotHit<ServerPlayer<W>, ServerObject<W>> | null;
  /** Sends one of the world's `toClient` messages to every player and spectator. */
  broadcast<Type extends MessageType<W, 'toClient'>>(type: Type, payload: Payload<W, 'toClient', Type>): void;
  /** The id of the recording that is being made, or null. */
  readonly recording: string | null;
  /** Records what a spectator would be sent, and returns the recording's id. If one is being made, it returns that one's. */
  startRecording(options?: RecordingOptions): string;
  /** The recording ends with the room as it is now, whatever the rule does next. Does nothing if none is being made. */
  stopRecording(): void;
  /** Keeps `onTick` running for at least this long. */
  stayAwake(durationMs: number): void;
  /** From 0 up to 1. Seeded in the simulator. */
  random(): number;
}
