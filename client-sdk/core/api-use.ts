import type { ObjectId, PlayerId, StateName, TargetId } from '../../shared/api/names.ts';
import type { LockReason, Refusal } from '../../shared/api/reasons.ts';
import type { ReadonlyVec3 } from '../../shared/math/vectors.ts';
import type { World } from '../../shared/world/definition.ts';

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

interface UseEvent<W extends World> {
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
export interface UseEvents<W extends World> {
  useStarted: UseEvent<W>;
  actionStarted: UseEvent<W>;
  useFinished: UseEvent<W> & { interrupted: boolean; refused: boolean };
  /** The state that is shown has changed: by prediction, by the room's word, or back after a refusal. */
  stateChanged: { object: ObjectId<W>; state: StateName<W>; previous: StateName<W> };
  usableChanged: { object: ObjectId<W>; usable: boolean };
  /** The rest are about the local player only. */
  promptChanged: { prompt: Prompt<W> | null };
  visibilityChanged: { object: ObjectId<W>; visible: boolean; usable: boolean };
  holdCleared: { object: ObjectId<W>; reason: Refusal };
  approachStarted: ApproachEvent<W>;
  approachEnded: ApproachEvent<W>;
}

/** Events about locks. They are confirmed, and the same on every client. */
export interface LockEvents<W extends World> {
  locked: { player: PlayerId; target: TargetId<W>; reason: LockReason };
  targetSwitched: { player: PlayerId; target: TargetId<W>; previous: TargetId<W>; reason: LockReason };
  unlocked: { player: PlayerId; previous: TargetId<W>; reason: LockReason };
}
