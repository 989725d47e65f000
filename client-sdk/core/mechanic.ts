import type { Records } from '../../shared/mechanic.ts';
import type { ObjectState, PlayerState } from '../../shared/scene/state.ts';
import type { RecordOf } from '../../shared/wire/downstream.ts';
import type { Data } from '../../shared/world/json.ts';
import type { Hand, Room } from './api.ts';
import type { Drawn } from './render/easing.ts';
import type { Attachment, ShownObject, ShownPlayer } from './state.ts';

/** Places objects for drawing. Drivers are applied in order, each over the pose that those before it gave. */
export interface PoseDriver<Cause = unknown> {
  /** Why it drives the object on this frame, or null if it does not. A change of cause is eased. */
  causeOf(object: ShownObject, attachment: Attachment): Cause | null;
  /** Called once a frame while there is a cause, before `place`. `previous` is the last frame's. */
  advance?(object: ShownObject, cause: Cause, previous: Cause | null, frameMs: number): void;
  /** May be called twice in a frame: for the old cause and for the new. */
  place(out: Drawn, object: ShownObject, cause: Cause): void;
}

/** How the core reaches a mechanic. Hooks are called in the order of the list. */
export interface ClientMechanic {
  /** What it adds to the public room. */
  readonly api?: Partial<Room>;
  readonly records?: { readonly [Type in keyof Records]?: (record: RecordOf<Type>) => void };
  readonly poseDriver?: PoseDriver;
  /** Called `focusHz` times a second, before `update`, to look for what the player could act on. */
  search?(): void;
  /** Called on every frame, once the poses to draw are known. A client that is `watching` has no own player. */
  update?(): void;
  /** An object's shown state has been worked out afresh. */
  onShown?(object: ShownObject, before: ObjectState): void;
  /** A record about a known player has been applied. */
  onPlayer?(player: ShownPlayer, before: PlayerState): void;
  /** Another player's coder has taken a packet, which came `intervalMs` after the last. */
  onPacket?(player: ShownPlayer, intervalMs: number): void;
  /** Called after the last `onShown`, once each source knows what it holds. */
  onRecompute?(): void;
  /** A button of the headset's or the desktop's controls has been pressed. True takes the press. */
  onButton?(room: Room, button: string): boolean;
  /** The same for one hand's button, before that, and for releases too. */
  onHandButton?(hand: Hand, button: string, isDown: boolean): boolean;
  /** State of its own that came from the room, which a snapshot may then leave out. */
  digests?(): Iterable<[key: number, data: Data]>;
  /** The client has joined or resumed. */
  onConnect?(): void;
  onDisconnect?(): void;
  /** Whether the room needs this player's poses now, even if nobody else does. */
  needsPoses?(): boolean;
}
