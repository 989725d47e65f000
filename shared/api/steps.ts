import type { ReadonlyVec3 } from '../math/vectors.ts';
import type { World } from './definition.ts';
import type { MessageType, Payload, StateName } from './names.ts';
import type { ServerObject, ServerPlayer } from './server.ts';
import type { Player, RoomObject } from './views.ts';

/** What step code is told about the use that it runs in. Each use has its own. */
export interface StepContext<W extends World = World> {
  readonly object: RoomObject<W>;
  readonly player: Player<W>;
  /** The side's index. */
  readonly side: number;
  /** The state that the action was chosen for. */
  readonly action: StateName<W>;
  /** The state that it leads to. */
  readonly next: StateName<W> | null;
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

/** What step code in the rules is told. It can also change the object and the player. */
export interface ServerStepContext<W extends World = World> extends Omit<StepContext<W>, 'object' | 'player'> {
  readonly object: ServerObject<W>;
  readonly player: ServerPlayer<W>;
}

/** A message from an object's user. Checking `type` narrows it. */
export type ObjectMessage<W extends World> = {
  [Type in MessageType<W, 'toObject'>]: { readonly type: Type; readonly payload: Payload<W, 'toObject', Type> };
}[MessageType<W, 'toObject'>];

interface StepCode<Context> {
  start?(context: Context): void;
  /** On each frame or tick. */
  update?(context: Context): void;
  /** Called exactly once. If the use is interrupted, an approach gets `aborted` and an action `interrupted`. */
  end?(context: Context, outcome: 'finished' | 'aborted' | 'interrupted'): void;
}

/** The code of an approach or an action, on a client. */
export type Step<W extends World = World> = StepCode<StepContext<W>>;

/** The code of an approach or an action, in the rules. */
export interface ServerStep<W extends World = World> extends StepCode<ServerStepContext<W>> {
  /** For each `tell` from the user. */
  message?(context: ServerStepContext<W>, message: ObjectMessage<W>): void;
}
