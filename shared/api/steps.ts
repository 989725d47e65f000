import type { ReadonlyVec3 } from '../math/vectors.ts';
import type { World } from '../world/definition.ts';
import type { MessageType, Payload } from './names.ts';
import type { Player, RoomObject } from './views.ts';

/** What step code is told about the use that it runs in. Each use has its own. */
export interface StepContext<Item = RoomObject, User = Player> {
  readonly object: Item;
  readonly player: User;
  /** The side's index. */
  readonly side: number;
  /** The state that the action was chosen for. */
  readonly action: string;
  /** The state that it leads to. */
  readonly next: string | null;
  /** Rises with each use of this player. */
  readonly id: number;
  /** On the `server`, `predicting` on the user's machine, or only `showing` on another. */
  readonly role: 'server' | 'predicting' | 'showing';
  /** The server has refused this use. */
  readonly refused: boolean;
  /** The approach's `to`, in room space. */
  readonly place: ReadonlyVec3 | null;
  /** Since this step began. */
  readonly elapsedMs: number;
  /** Ends this step. Once the step or its use has ended, it does nothing. */
  finish(): void;
  /** Ends the use with no change of state, on the server or for the user. */
  interrupt(): void;
}

/** A message from an object's user. Checking `type` narrows it. */
export type ObjectMessage<W extends World> = {
  [Type in MessageType<W, 'toObject'>]: { readonly type: Type; readonly payload: Payload<W, 'toObject', Type> };
}[MessageType<W, 'toObject'>];

/** The code of an approach or an action. */
export interface Step<Context = StepContext, Message = never> {
  start?(context: Context): void;
  /** On each frame or tick. */
  update?(context: Context): void;
  /** On the server only. */
  message?(context: Context, message: Message): void;
  /** Exactly once. An interruption has an approach `aborted` and an action `interrupted`. */
  end?(context: Context, outcome: 'finished' | 'aborted' | 'interrupted'): void;
}
