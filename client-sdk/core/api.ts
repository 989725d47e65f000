import type { World } from '../../shared/api/definition.ts';
import type {
  MessageType,
  ObjectId,
  Payload,
  PlayerId,
  RoomData,
  SourceName,
  TargetId,
} from '../../shared/api/names.ts';
import type { Answer, CancelReason, CloseReason, Reply } from '../../shared/api/reasons.ts';
import type { ShotHit, ShotOptions } from '../../shared/api/shots.ts';
import type { Step } from '../../shared/api/steps.ts';
import type { Ink, LiveStroke, Stroke } from '../../shared/api/strokes.ts';
import type {
  ById,
  Objects,
  Player,
  Poses,
  RayHit,
  RayOptions,
  RoomObject,
  SwitchTo,
  Velocities,
} from '../../shared/api/views.ts';
import type { Numbers } from '../../shared/math/vectors.ts';
import type { SourceLimits } from '../../shared/world/limits.ts';
import type { RoomEvents } from './api-events.ts';

/** More about one frame's poses. */
export interface FrameOptions {
  /** The frame's own time stamp, on any steady clock. It makes measured throws more exact. */
  readonly timeMs?: number;
  /** The rig jumped since the last frame, as in a snap turn, so the change is not speed. */
  readonly jumped?: boolean;
}

/** One of the local player's sources. Everything here includes what is still predicted. */
export interface Hand<W extends World = World> {
  readonly name: SourceName<W>;
  /** The object in this hand, or the one that it climbs by. */
  readonly held: ObjectId<W> | null;
  /** What a free hand would act on. It may be held by someone else. */
  readonly focus: ObjectId<W> | null;
  /** False while the pose is untracked, out of arm's reach or behind a wall. */
  readonly valid: boolean;
  /** The values in force. */
  readonly limits: SourceLimits;
  /** Turning a source off cancels its grip. */
  enabled: boolean;
  /** If set, only kinds with one of these tags or names come into focus. It does not limit `grab(id)`. */
  tags: readonly string[] | null;
  /** Takes the object named, or the one in focus. */
  grab(id?: ObjectId<W>): Promise<Answer<ObjectId<W>>>;
  /** Lets go, with the measured throw unless one is given. A rider's deck adds its own speed to either. */
  release(velocity?: Velocities): Promise<Answer<ObjectId<W>>>;
  /** Lets go with no throw. */
  cancel(reason?: CancelReason): Promise<Answer<ObjectId<W>>>;
  /** Triggers the held object, or else the one named or in focus. */
  interact(id?: ObjectId<W>): Promise<Answer<ObjectId<W>>>;
  /** Lets one player, or anyone, take the held object for as long as this grip lasts. Null withdraws the offer. */
  offer(to?: PlayerId | null): Promise<Answer<ObjectId<W>>>;
}

/** The usable object that is highlighted. */
export interface Prompt<W extends World = World> {
  readonly object: ObjectId<W>;
  /** False if it is visible but a press would be refused. */
  readonly usable: boolean;
  /** The action's `prompt`. */
  readonly text: string | null;
  readonly holdMs: number;
}

/** Where the local player's own use has got to. */
export interface Using<W extends World = World> {
  /** `pending` waits for a step that only the server runs, and `ending` for the server to confirm the end. */
  readonly phase: 'none' | 'holding' | 'pending' | 'moving' | 'acting' | 'ending';
  readonly object: ObjectId<W> | null;
  /** Of the hold, from 0 to 1. */
  readonly progress: number;
}

/** Figures about the connection. */
export interface RoomStats {
  readonly roundTripMs: number;
  /** How far behind the quickest arrivals moving objects are drawn. */
  readonly interpolationDelayMs: number;
  readonly bytesUp: number;
  readonly bytesDown: number;
}

/** A joined room. */
export interface Room<W extends World = World> {
  readonly world: W;
  readonly status: 'connected' | 'reconnecting' | 'closed';
  /** The local player. */
  readonly me: Player<W>;
  /** Includes `me`. */
  readonly players: ById<W, PlayerId, Player<W>>;
  readonly objects: Objects<W>;
  /** The game's shared state, which only the rules change. */
  readonly data: RoomData<W>;
  /** The local player's sources, by name. */
  readonly hands: { readonly [Name in SourceName<W>]: Hand<W> } & Readonly<Record<'left' | 'right', Hand<W>>>;
  readonly stats: RoomStats;
  /** An estimate of the `nowMs` that rules read at this moment. */
  readonly nowMs: number;
  /** Whether the room is being recorded. */
  readonly recording: boolean;
  /** A secret. Pass it to `joinRoom` after a page reload to come back as the same player. */
  readonly resumeToken: string;
  /** While true, no poses are sent. `joinRoom` keeps it in step with the page. */
  hidden: boolean;
  /** Call every frame, before `update`. The poses stand until the next call. */
  setPose(poses: Poses<W>, frame?: FrameOptions): void;
  /** Call every frame: sends poses, finds focus and overwrites the poses to draw. */
  update(): void;
  /** Asks to be moved to a point on the floor. `moved` fires if the room agrees. */
  teleport(point: Numbers): Promise<Answer>;
  /** Asks for a seat within 3 m. `moved` fires if the room agrees. */
  sit(id: ObjectId<W>): Promise<Answer<ObjectId<W>>>;
  stand(): Promise<Answer>;
  /**
   * A player's finger joints, laid out as `PoseInput.joints` is. Null unless the world has `fingers` and that hand
   * is tracked joint by joint. The next call for the same hand overwrites it.
   */
  joints(player: PlayerId, hand: 'left' | 'right'): Float32Array | null;
  /** What `use()` would take. */
  readonly prompt: Prompt<W> | null;
  /** How far the local player's use has got. */
  readonly using: Using<W>;
  /** Uses the object named, or the one in the prompt. Holds for its `holdMs`, and resolves with the room's answer. */
  use(id?: ObjectId<W>): Promise<Answer<ObjectId<W>>>;
  /** Gives up the hold, or interrupts the use. A use that the player may not end gives `Occupied`. */
  cancelUse(): Promise<Answer<ObjectId<W>>>;
  /** Sends one of the world's `toObject` messages to an object that this player is using. */
  tell<Type extends MessageType<W, 'toObject'>>(
    id: ObjectId<W>,
    type: Type,
    payload: Payload<W, 'toObject', Type>,
  ): Promise<Answer<ObjectId<W>>>;
  /** Registers this client's code for the steps that name it in `code`. */
  addStep(code: string, create: () => Step<W>): void;
  /** What this player could lock on to, as the room last said. */
  readonly lockPool: readonly TargetId<W>[];
  /** Locks on to the target named, or the best. The answer names the one that the room chose. */
  lock(id?: TargetId<W>): Promise<Answer<TargetId<W>>>;
  /** Moves the lock to another target. Default `next`. */
  switchTarget(to?: SwitchTo): Promise<Answer<TargetId<W>>>;
  unlock(): Promise<Answer>;
  /** Every finished stroke, by id, oldest first. */
  readonly strokes: ReadonlyMap<string, Stroke<W>>;
  /** The strokes that are being drawn, each as far as its pen is drawn. The local player's are predicted. */
  readonly liveStrokes: readonly LiveStroke<W>[];
  /** Presses or lets go of the trigger of the pen or eraser in a hand. The adapters call it for you. */
  draw(source: SourceName<W>, isDown: boolean): void;
  /** Erases one of this player's own strokes. With no id it is an undo, which erases their newest. */
  erase(id?: string): Promise<Answer>;
  /** Changes what a pen that this player holds draws with. */
  setInk(pen: ObjectId<W>, ink: Partial<Ink>): Promise<Answer<ObjectId<W>>>;
  /** What is in a zone, as the room last said. */
  inside(zone: ObjectId<W>): { readonly players: readonly Player<W>[]; readonly objects: readonly RoomObject<W>[] };
  /** The first object on a ray, as objects are drawn now, or null. */
  castRay(origin: Numbers, direction: Numbers, options?: RayOptions<W>): RayHit<RoomObject<W>> | null;
  /** Like `castRay`, but it can also hit other players' bodies. It tells the room nothing. */
  castShot(origin: Numbers, direction: Numbers, options?: ShotOptions<W>): ShotHit<Player<W>, RoomObject<W>> | null;
  /** Sends one of the world's `toServer` messages. Returns false, and sends nothing, while offline. */
  send<Type extends MessageType<W, 'toServer'>>(type: Type, payload: Payload<W, 'toServer', Type>): boolean;
  /** Asks one of the world's `questions`. By the time of the reply, the state shows what answering it changed. */
  ask<Type extends MessageType<W, 'questions'>>(type: Type, payload: Payload<W, 'questions', Type>): Promise<Reply>;
  /** Returns a function that removes the listener. */
  on<Name extends keyof RoomEvents<W>>(name: Name, listener: (event: RoomEvents<W>[Name]) => void): () => void;
  /** Gives up the seat at once, and closes the connection. */
  leave(): void;
}

/** How to join. */
export interface JoinOptions {
  /** Up to 64 characters. A name in the ticket wins. */
  readonly name?: string;
  /** A signed ticket, or a function that fetches a fresh one for each connection. */
  readonly ticket?: string | (() => string | Promise<string>);
  /** An earlier `room.resumeToken`, to come back as the same player. */
  readonly resumeToken?: string;
  /** Gives up joining, which then rejects with the signal's reason. It does nothing once the room has been joined. */
  readonly signal?: AbortSignal;
  /** Called as the state of a room arrives, on joining and on resuming, if it is over 8 KiB. */
  readonly onProgress?: (progress: { readonly loadedBytes: number; readonly totalBytes: number }) => void;
  /**
   * Called each time that the room turns out to run older code than this client, as it may just after a deploy. The
   * client keeps trying for six minutes. A page that joins by URL waits even without this, and warns in its console.
   */
  readonly onWaiting?: (why: { readonly reason: CloseReason; readonly message: string }) => void;
}
