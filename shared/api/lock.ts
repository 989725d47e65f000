import type { Numbers } from '../math/vectors.ts';
import type { Data } from '../world/json.ts';
import type { Player, RoomObject } from './views.ts';

/** Lets players lock on to a kind. */
export interface TargetDefinition {
  /** The point that range, angle and sight are measured to, in the object's own frame. Default: its origin. */
  readonly point?: Numbers;
  /** A higher priority raises its score among the candidates. Default 0. */
  readonly priority?: number;
}

/** A pure test that the client and the server both run. One that throws has failed. */
export type TargetCondition = (context: {
  readonly player: Player;
  readonly target: RoomObject | Player;
  /** The room's data. */
  readonly data: Data;
}) => boolean;

/** How lock-on works in a world. */
export interface LockDefinition {
  /** From the eyes to the target's `point`, or to the shape of a large or close one. Default 20. */
  readonly distance?: number;
  /** The full width of the view cone in which a target can be acquired. Default 90. */
  readonly coneDeg?: number;
  /** How much each part of a candidate's score counts. Default: `angle` 1, `distance` 0.5 and `priority` 1. */
  readonly weights?: { readonly angle?: number; readonly distance?: number; readonly priority?: number };
  /** How long a target may be out of sight or range. Default 1000. */
  readonly graceMs?: number;
  /** What happens to a lock whose target is lost. Default `release`. */
  readonly whenLost?: 'release' | 'switch';
  /** What `lock()` with no id does while locked: take the best `other` (default), or the `next` to the right. */
  readonly whenLocked?: 'other' | 'next';
  /** Whether players are targets. Default true. */
  readonly players?: boolean;
  /** Only kinds with one of these tags or names are targets. Default: any kind with `target`. */
  readonly tags?: readonly string[];
  /** A key of data. A target with the same value under it as the player is on their team, and left out. */
  readonly teamKey?: string;
  /** Conditions that a target must pass. */
  readonly targetableIf?: readonly TargetCondition[];
}
