import type { Numbers } from '../math/vectors.ts';
import type { Data } from '../world/json.ts';
import type { Player, RoomObject } from './views.ts';

/** Lets players lock on to a kind. */
export interface TargetDefinition {
  /** In the object's own frame. Default: its origin. */
  readonly point?: Numbers;
  /** Default 0. */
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
  /** The view cone that a target is acquired in, in all. Default 90. */
  readonly coneDeg?: number;
  /** How much being central (1), near (0.5) and of high priority (1) each count. */
  readonly weights?: { readonly angle?: number; readonly distance?: number; readonly priority?: number };
  /** How long a target may be out of sight or range. Default 1000. */
  readonly graceMs?: number;
  /** What happens to a lock whose target is lost. Default `release`. */
  readonly whenLost?: 'release' | 'switch';
  /** What `lock()` with no id does while locked: take the best `other` (default), or the `next` to the right. */
  readonly whenLocked?: 'other' | 'next';
  /** Whether players are targets. Default true. */
  readonly players?: boolean;
  /** Only kinds with one of these tags or names are targets. */
  readonly tags?: readonly string[];
  /** A key of data. A target with the same value under it as the player is on their team, and left out. */
  readonly teamKey?: string;
  readonly targetableIf?: readonly TargetCondition[];
}
