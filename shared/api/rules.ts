import type { ReadonlyVec3 } from '../math/vectors.ts';
import type { Data, Json } from '../world/json.ts';
import type { World } from './definition.ts';
import type { ServerJoint } from './joints.ts';
import type { KindName, MessageType, ObjectId, Payload, SourceName, StateName, TargetId } from './names.ts';
import type { Navmesh, Npc } from './npc.ts';
import type { DropReason, LeaveReason, LockReason, ReleaseReason } from './reasons.ts';
import type { RecordingEndReason } from './recordings.ts';
import type { ServerObject, ServerPlayer, ServerRoom } from './server.ts';
import type { BlockCause, BodyPart, TouchPart } from './shots.ts';
import type { ObjectMessage, ServerStep } from './steps.ts';
import type { Ink, Stroke } from './strokes.ts';
import type { TaskDone, Tasks } from './tasks.ts';
import type { OfferedObject, Provenance, TransferDone } from './transfers.ts';
import type { Validator } from './validators.ts';

/** What each `on…` rule is told. */
export interface RuleEvents<W extends World = World, T extends Tasks = Tasks> {
  /** Once in a room's life, before its first player joins. */
  onStart: Record<never, never>;
  /** The room was stored under a lower `dataVersion`. If this throws, the room stays closed and untouched. */
  onMigrate: { from: number };
  /** A player has taken a seat. No other rule has heard of them yet. `ticketData` is empty for a guest, and after a transfer. */
  onJoin: { player: ServerPlayer<W>; ticketData: Data } & Provenance;
  /** A player's connection was lost. They keep their seat for `awayTimeoutMs`. */
  onDrop: { player: ServerPlayer<W>; reason: DropReason };
  /** A player who still had a seat has reconnected, or one who was transferred here has connected. */
  onResume: { player: ServerPlayer<W> };
  /** A player has left, been kicked or transferred, or been away for too long. */
  onLeave: { player: ServerPlayer<W>; reason: LeaveReason };
  /** The first hand took the object. */
  onGrab: HandEvent<W>;
  /** The last hand left it. */
  onRelease: HandEvent<W> & { reason: ReleaseReason; linear: ReadonlyVec3; angular: ReadonlyVec3 };
  /** Any hand took the object. */
  onGripStart: HandEvent<W>;
  /** Any hand left it. The velocities are the hand's, within its limits, whether or not anything was thrown. */
  onGripEnd: HandEvent<W> & { reason: ReleaseReason; linear: ReadonlyVec3; angular: ReadonlyVec3 };
  /** A hand triggered an object. */
  onInteract: InteractEvent<W>;
  /** A button went down. */
  onPress: { object: ServerObject<W>; player: ServerPlayer<W> };
  /** A handle moved, other than by its motor. At most once a tick. */
  onTravel: { object: ServerObject<W>; travel: number };
  /** It was seated, stuck in something or attached by the rules. */
  onAttach: AttachEvent<W>;
  /** It came free of its parent. */
  onDetach: AttachEvent<W>;
  /** A joint was pulled harder than its `breakForce`, and is gone. */
  onJointBreak: { joint: ServerJoint<ObjectId<W>> };
  /** Two objects collided. */
  onImpact: ImpactEvent<W>;
  /** A player's bat hit a ball, which is now back at the contact. */
  onStrike: StrikeEvent<W>;
  /** A thrown or swung object hit a player's body. */
  onHit: HitEvent<W>;
  /** A bare hand touched another player. */
  onTouch: TouchEvent<W>;
  /** A held thing that `blocks` stopped a swing, a throw, a shot or a bare hand. */
  onBlock: BlockEvent<W>;
  /** A loose body that was moving, or had been let go, has stopped. */
  onRest: { object: ServerObject<W> };
  onDestroy: { object: ServerObject<W>; cause: 'damage' | 'rules' };
  /** A use has begun, after any hold. */
  onUseStart: UseEvent<W> & { id: number };
  /** A use's action has begun. */
  onActionStart: UseEvent<W> & { id: number };
  /** The object is free again, and unless `interrupted` is in its next state. */
  onUseFinish: UseEvent<W> & { id: number; interrupted: boolean };
  onStateChange: { object: ServerObject<W>; state: StateName<W>; previous: StateName<W> };
  /** An object's user sent it one of the world's `toObject` messages. */
  onTell: { object: ServerObject<W>; player: ServerPlayer<W>; message: ObjectMessage<W> };
  onLock: { player: ServerPlayer<W>; target: TargetId<W>; reason: LockReason };
  onTargetSwitch: { player: ServerPlayer<W>; target: TargetId<W>; previous: TargetId<W>; reason: LockReason };
  onUnlock: { player: ServerPlayer<W>; previous: TargetId<W>; reason: LockReason };
  /** A player or an object went into a zone. */
  onEnter: ZoneEvent<W>;
  /** It came out, left the room or was destroyed. */
  onExit: ZoneEvent<W>;
  /** A player has fallen more than about a metre. `speed`, in m/s, follows from the height. */
  onLand: { player: ServerPlayer<W>; speed: number };
  /** A hand took hold of a kind with `climb`. */
  onClimb: HandEvent<W>;
  onSit: SeatEvent<W>;
  /** The player got up, was moved, or left the room. */
  onStand: SeatEvent<W>;
  /** A player's stroke is finished and stored. */
  onStroke: { stroke: Stroke<W>; player: ServerPlayer<W> };
  /** A player has erased a stroke. */
  onErase: EraseEvent<W>;
  /** An NPC's walk has ended by itself. `reached` is false if there was no way there, or if it was given up. */
  onArrive: { npc: Npc<W>; reached: boolean };
  /** A timer from `setTimer` is due. */
  onTimer: { name: string; data: Json };
  /** A task has succeeded, or has failed for good. */
  onTaskDone: TaskDone<T>;
  /** A transfer from this room has succeeded or failed. */
  onTransferDone: TransferDone;
  /** An object has come from another room. `player` brought it, even if only on a tray. With none, it is over the first spawn point. */
  onReceive: { object: ServerObject<W>; player: ServerPlayer<W> | null; from: string; transferData: Data };
  /** A recording has been stopped, has reached a limit or has been deleted while it was being made. */
  onRecordingEnd: { id: string; reason: RecordingEndReason };
  /** Thirty times a second while the room is awake. */
  onTick: { deltaMs: number };
}

/** What each `can…` rule is asked. */
export interface RuleQuestions<W extends World = World> {
  /** `ticketData` is empty for a guest, and in a transfer. */
  canJoin: { name: string; account: string | null; ticketData: Data } & Provenance;
  /** About each object that another room wants to send, held and worn ones included. One refusal fails the transfer. */
  canReceive: { object: OfferedObject<KindName<W>>; from: string; transferData: Data };
  canGrab: HandEvent<W>;
  /** About an intended release only. A refusal leaves the object in the hand. */
  canRelease: HandEvent<W>;
  canInteract: InteractEvent<W>;
  /** About seating in a socket or holster, and about sticking. */
  canAttach: AttachEvent<W>;
  /** A refused impact still bounces, but does no damage, does not stick and is not reported. */
  canImpact: ImpactEvent<W>;
  /** A ball whose strike is refused flies on through the bat. */
  canStrike: StrikeEvent<W>;
  /** A refused hit passes through the player. */
  canHit: HitEvent<W>;
  canUse: UseEvent<W>;
  /** One of the filters, so it is asked about every candidate five times a second. Keep it quick, and change nothing. */
  canLock: { player: ServerPlayer<W>; target: ServerObject<W> | ServerPlayer<W> };
  canClimb: HandEvent<W>;
  canSit: SeatEvent<W>;
  /** Asked as each stroke begins. `object` is the pen, and `canvas` is null in the air. */
  canDraw: HandEvent<W> & { canvas: ServerObject<W> | null };
  /** Asked only about a player's own stroke, or one that an eraser with `others` is at. */
  canErase: EraseEvent<W>;
  /** About a pen that the player holds. */
  canSetInk: { object: ServerObject<W>; player: ServerPlayer<W>; ink: Ink };
  canTeleport: { player: ServerPlayer<W>; position: ReadonlyVec3 };
  /** Asked about those in range four times a second while the room is awake. Keep it quick, and change nothing. */
  canHear: { listener: ServerPlayer<W>; speaker: ServerPlayer<W> };
}

interface HandEvent<W extends World> {
  object: ServerObject<W>;
  player: ServerPlayer<W>;
  source: SourceName<W>;
}

interface EraseEvent<W extends World> {
  stroke: Stroke<W>;
  player: ServerPlayer<W>;
  /** Null for an undo. */
  eraser: ServerObject<W> | null;
}

interface SeatEvent<W extends World> {
  object: ServerObject<W>;
  player: ServerPlayer<W>;
}

interface InteractEvent<W extends World> extends HandEvent<W> {
  /** Whether this source holds the object. */
  held: boolean;
}

interface UseEvent<W extends World> {
  object: ServerObject<W>;
  player: ServerPlayer<W>;
  side: number;
  /** The state that the action was chosen for. */
  action: StateName<W>;
}

interface AttachEvent<W extends World> {
  object: ServerObject<W>;
  /** One of `parent` and `player` is set. */
  parent: ServerObject<W> | null;
  player: ServerPlayer<W> | null;
  socket: string | null;
}

type ZoneEvent<W extends World> = { zone: ServerObject<W> } & (
  | { player: ServerPlayer<W>; object: null }
  | { player: null; object: ServerObject<W> }
);

interface StrikeEvent<W extends World> extends HandEvent<W> {
  /** `object` is the ball. */
  bat: ServerObject<W>;
  position: ReadonlyVec3;
  /** How fast the two closed, in m/s. */
  speed: number;
  /** The ball's velocities as it leaves the bat. */
  linear: ReadonlyVec3;
  angular: ReadonlyVec3;
}

interface ImpactEvent<W extends World> {
  /** The faster of the two. */
  object: ServerObject<W>;
  other: ServerObject<W>;
  position: ReadonlyVec3;
  /** How fast the two closed, in m/s. */
  speed: number;
}

interface HitEvent<W extends World> {
  object: ServerObject<W>;
  /** Who was hit. */
  player: ServerPlayer<W>;
  /** Who swung or threw it, if anyone did. */
  by: ServerPlayer<W> | null;
  part: BodyPart;
  position: ReadonlyVec3;
  /** Of the object against the player, in m/s. */
  speed: number;
}

interface TouchEvent<W extends World> {
  /** Who was touched. */
  player: ServerPlayer<W>;
  /** Whose hand it was. */
  by: ServerPlayer<W>;
  source: 'left' | 'right';
  part: TouchPart;
  position: ReadonlyVec3;
  /** Of the hand against what it touched, in m/s. */
  speed: number;
}

interface BlockEvent<W extends World> {
  cause: BlockCause;
  /** What was swung or thrown. */
  object: ServerObject<W> | null;
  blocker: ServerObject<W>;
  /** Who holds the blocker. */
  player: ServerPlayer<W>;
  /** Who attacked, if anyone did. */
  by: ServerPlayer<W> | null;
  position: ReadonlyVec3;
  /** Against the blocker, in m/s. 0 for a shot. */
  speed: number;
}

/**
 * A game's server code. Every rule is optional and synchronous, and one that throws has changed nothing. A `can…` rule
 * allows by returning true. It refuses with false, or with a string for the player to read.
 */
export type Rules<W extends World = World, T extends Tasks = Tasks> = {
  readonly [Name in keyof RuleEvents<W>]?: (room: ServerRoom<W, T>, event: RuleEvents<W, T>[Name]) => void;
} & {
  readonly [Name in keyof RuleQuestions<W>]?: (
    room: ServerRoom<W, T>,
    event: RuleQuestions<W>[Name],
  ) => boolean | string;
} & {
  /** The version of the game's own stored data. Default 0. Raise it to have `onMigrate` called once. */
  readonly dataVersion?: number;
  /** What `handhold level --navmesh` wrote. NPCs walk the same ways without it, and on a large level set off later. */
  readonly navmesh?: Navmesh | undefined;
  /** Makes the server's code for each step that the world names in `code`. */
  readonly steps?: Readonly<Record<string, (room: ServerRoom<W, T>) => ServerStep<W>>>;
  /** A handler for each of the world's `toServer` messages. */
  readonly messages?: {
    readonly [Type in MessageType<W, 'toServer'>]?: (
      room: ServerRoom<W, T>,
      event: { player: ServerPlayer<W>; payload: Payload<W, 'toServer', Type> },
    ) => void;
  };
  /** A handler for each of the world's `questions`. It returns the reply, as JSON. */
  readonly answers?: {
    readonly [Type in MessageType<W, 'questions'>]?: (
      room: ServerRoom<W, T>,
      event: { player: ServerPlayer<W>; payload: Payload<W, 'questions', Type> },
    ) => unknown;
  };
  /** What `callRoom` can run. Each returns JSON, and may declare a narrower type for its payload. */
  readonly calls?: Readonly<Record<string, Call<ServerRoom<W, T>>['handle']>>;
  /** Standard Schemas for what clients send, by its name. Handlers get the value that the schema gives. */
  readonly validators?: Validators<W, 'toServer'> & Validators<W, 'toObject'> & Validators<W, 'questions'>;
};

/** A handler in `rules.calls`. It is declared as a method so that a game can give `payload` a narrower type. */
interface Call<Room> {
  handle(room: Room, event: { payload: Json }): unknown;
}

/** A schema drops the keys that it does not list, so it must list all that the world does. */
type Validators<W extends World, To extends 'toServer' | 'toObject' | 'questions'> = {
  readonly [Type in MessageType<W, To>]?: Validator<{ readonly [Field in keyof Payload<W, To, Type>]: unknown }>;
};

/** Types a game's rules against its world and, as `defineRules<typeof world, typeof tasks>`, against its tasks. */
export function defineRules<W extends World, T extends Tasks = Tasks>(
  _world: W,
  rules: NoInfer<Rules<W, T>>,
): Rules<W, T> {
  return rules;
}
