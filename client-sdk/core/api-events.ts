import type { World } from '../../shared/api/definition.ts';
import type {
  MessageType,
  ObjectId,
  Payload,
  PlayerId,
  SourceName,
  StateName,
  TargetId,
} from '../../shared/api/names.ts';
import type { CloseReason, LockReason, Refusal, ReleaseReason } from '../../shared/api/reasons.ts';
import type { BlockCause, BodyPart, TouchPart } from '../../shared/api/shots.ts';
import type { Stroke } from '../../shared/api/strokes.ts';
import type { Player, RoomObject } from '../../shared/api/views.ts';
import type { ReadonlyQuat, ReadonlyVec3 } from '../../shared/math/vectors.ts';
import type { JoinOptions, Prompt, Room } from './api.ts';

/** A message from the game's rules. Checking `type` narrows it. */
type ClientMessage<W extends World> = {
  [Type in MessageType<W, 'toClient'>]: { readonly type: Type; readonly payload: Payload<W, 'toClient', Type> };
}[MessageType<W, 'toClient'>];

/** What `room.on` can listen for. */
export interface RoomEvents<W extends World = World> extends UseEvents<W>, LockEvents<W> {
  /** A request was refused, here or by the server. `target` is null if nothing was in focus. */
  rejected: {
    request:
      | 'grab'
      | 'release'
      | 'interact'
      | 'offer'
      | 'teleport'
      | 'climb'
      | 'sit'
      | 'use'
      | 'cancelUse'
      | 'tell'
      | 'lock'
      | 'unlock'
      | 'strike'
      | 'draw'
      | 'erase'
      | 'setInk';
    reason: Refusal;
    /** The words of a veto that returned a string. */
    message?: string;
    source: SourceName<W> | null;
    target: TargetId<W> | null;
  };
  /**
   * Put the rig's head over this point on the floor and, if there is a `rotation`, turn it to face that way.
   * After a resume, keep the rig's height.
   * A listener added before the first `update()` is told of the spawn at once.
   */
  moved: { position: ReadonlyVec3; rotation: ReadonlyQuat | null; cause: 'spawn' | 'resume' | 'teleport' };
  /** The head went where the eyes could not follow. Move the rig so that the head is back at `position`. */
  corrected: { position: ReadonlyVec3 };
  /** Add this to the player's velocity: the rules have pushed them, or they have left a moving deck or a hold. */
  pushed: { velocity: ReadonlyVec3 };
  /** The room has confirmed that a hand of any player took hold of a kind with `climb`. */
  climbed: { object: ObjectId<W>; player: PlayerId; source: SourceName<W> };
  sat: { object: ObjectId<W>; player: PlayerId };
  stood: { object: ObjectId<W>; player: PlayerId };
  /** What the player stands on, sits on or hangs from has moved them. Before drawing, shift the rig `by` this, and `turn` it to the left about the head. */
  carried: { object: ObjectId<W>; by: ReadonlyVec3; turn: number };
  /** The room has confirmed a grab, by any player. */
  grabbed: { object: ObjectId<W>; player: PlayerId; source: SourceName<W> };
  /** The room has confirmed the end of a grip, of any player. */
  released: { object: ObjectId<W>; player: PlayerId; source: SourceName<W>; reason: ReleaseReason };
  interacted: { object: ObjectId<W>; player: PlayerId };
  /** A button went down. */
  pressed: { object: ObjectId<W>; player: PlayerId };
  /** Fires in `update()`, on the frame that shows it. `speed` is how fast the two closed. */
  impact: { object: ObjectId<W>; other: ObjectId<W>; position: ReadonlyVec3; speed: number };
  /** A thrown or swung object hit `player`. `by` swung or threw it. */
  hit: {
    object: ObjectId<W>;
    player: PlayerId;
    by: PlayerId | null;
    part: BodyPart;
    position: ReadonlyVec3;
    speed: number;
  };
  /** A bare hand of `by` touched `player`. */
  touched: {
    player: PlayerId;
    by: PlayerId;
    source: 'left' | 'right';
    part: TouchPart;
    position: ReadonlyVec3;
    speed: number;
  };
  /** `player` stopped an attack with `blocker`. `object` is what was swung or thrown. */
  blocked: {
    cause: BlockCause;
    object: ObjectId<W> | null;
    blocker: ObjectId<W>;
    player: PlayerId;
    by: PlayerId | null;
    position: ReadonlyVec3;
    speed: number;
  };
  /** A bat hit a ball, on the frame that shows it. This player's own fires as it is predicted. */
  struck: {
    object: ObjectId<W>;
    bat: ObjectId<W>;
    player: PlayerId;
    source: SourceName<W>;
    position: ReadonlyVec3;
    speed: number;
  };
  /** A ball is drawn bouncing on scenery. It is for sounds: the room's own `impact` may come later, or never. */
  bounced: { object: ObjectId<W>; other: ObjectId<W>; position: ReadonlyVec3; speed: number };
  /** A player or an object went into a zone. */
  entered: ZoneEvent<W>;
  /** A player or an object came out of a zone. */
  exited: ZoneEvent<W>;
  /** A stroke has been added to `room.strokes`. */
  drawn: { stroke: Stroke<W> };
  /** A stroke has left it. */
  erased: { stroke: Stroke<W> };
  spawned: { object: RoomObject<W> };
  destroyed: { object: RoomObject<W> };
  /** The data of an object, a player or, with a null id, the room. */
  dataChanged: { id: ObjectId<W> | PlayerId | null };
  /** What this player is shown of an object's private data has changed, or the player's own has. */
  privateChanged: { id: ObjectId<W> | PlayerId };
  /** The rules sent one of the world's `toClient` messages. */
  message: ClientMessage<W>;
  playerJoined: { player: Player<W> };
  playerDropped: { player: Player<W> };
  playerResumed: { player: Player<W> };
  playerLeft: { player: Player<W> };
  /** This client's connection was lost, and it is dialling again. */
  dropped: Record<never, never>;
  /** This client's connection is back. */
  resumed: Record<never, never>;
  /** This player was away for too long, and has come back to a new seat. What they held or wore stayed behind. */
  seatLost: Record<never, never>;
  /**
   * The rules have sent this player to the room `name`, and this one has closed with `Transferred`. A listener that is
   * added later hears it too. `join` takes that room's world, needs no ticket, and keeps trying while the network is down.
   * Options that it is not given stay as they were.
   */
  transferred: {
    name: string;
    join<Next extends World>(world: Next, options?: Omit<JoinOptions, 'ticket' | 'resumeToken'>): Promise<Room<Next>>;
  };
  /** The connection has ended for good. */
  closed: { reason: CloseReason; message: string };
}

type ZoneEvent<W extends World> = { zone: ObjectId<W> } & (
  | { player: PlayerId; object: null }
  | { player: null; object: ObjectId<W> }
);

interface UseNews<W extends World> {
  object: ObjectId<W>;
  player: PlayerId;
  id: number;
  side: number;
  /** The state that the action was chosen for. */
  action: StateName<W>;
}

interface ApproachEvent<W extends World> {
  object: ObjectId<W>;
  /** The approach's `to`, in room space. */
  place: ReadonlyVec3 | null;
  durationMs: number | null;
}

/** Events about uses. The player's own fire as they are predicted. */
interface UseEvents<W extends World> {
  useStarted: UseNews<W>;
  actionStarted: UseNews<W>;
  useFinished: UseNews<W> & { interrupted: boolean; refused: boolean };
  /** The state that is shown has changed: by prediction, by the room's word, or back after a refusal. */
  stateChanged: { object: ObjectId<W>; state: StateName<W>; previous: StateName<W> };
  usableChanged: { object: ObjectId<W>; usable: boolean };
  /** The local player's prompt has changed. */
  promptChanged: { prompt: Prompt<W> | null };
  /** An object has become, or stopped being, one that the local player could be prompted for. */
  visibilityChanged: { object: ObjectId<W>; visible: boolean; usable: boolean };
  /** The local player's hold ended before the use could start. */
  holdCleared: { object: ObjectId<W>; reason: Refusal };
  /** The local player's approach has begun. Move the rig to `place`, unless an adapter does. */
  approachStarted: ApproachEvent<W>;
  approachEnded: ApproachEvent<W>;
}

/** Events about locks. They are confirmed, and the same on every client. */
interface LockEvents<W extends World> {
  locked: { player: PlayerId; target: TargetId<W>; reason: LockReason };
  targetSwitched: { player: PlayerId; target: TargetId<W>; previous: TargetId<W>; reason: LockReason };
  unlocked: { player: PlayerId; previous: TargetId<W>; reason: LockReason };
  /** A player's best candidate has changed. Fires in `update()`. */
  softTargetChanged: { player: PlayerId; target: TargetId<W> | null; previous: TargetId<W> | null };
  /** For the local player only. Fires in `update()`. */
  lockPoolChanged: { pool: readonly TargetId<W>[] };
}
