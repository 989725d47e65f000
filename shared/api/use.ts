import type { Numbers } from '../math/vectors.ts';
import type { Data } from '../world/json.ts';
import type { Shape } from '../world/shapes.ts';
import type { Player, RoomObject } from './views.ts';

/** What a condition may look at. Both sides have all of it. */
export interface ConditionContext {
  readonly object: RoomObject;
  readonly player: Player;
  /** The index of the side that the player would use it from. */
  readonly side: number;
  /** What the player has a hand on. */
  readonly held: readonly RoomObject[];
  /** The room's data. */
  readonly data: Data;
}

/** A pure test that the client and the server both run. One that throws has failed. */
export type Condition =
  ((context: ConditionContext) => boolean) | { readonly clientOnly: (context: ConditionContext) => boolean };

/** What an approach and an action have in common. With neither `durationMs` nor `code`, a step ends at once. */
export interface StepDefinition {
  readonly durationMs?: number;
  /** The name that its code is registered under, with `room.addStep` and in the rules' `steps`. */
  readonly code?: string;
  /**
   * `all` (default) runs everywhere and the user ends it. `predicted` runs for the user and on the server, and
   * either ends it. `server` and `local` run only there. A step that decides an outcome must run on `server`.
   */
  readonly runOn?: 'all' | 'predicted' | 'server' | 'local';
  /** Whether its code is made afresh for each `use` (default), or once for each `object`. */
  readonly instance?: 'use' | 'object';
}

/** What using an object does in one state. */
export interface ActionDefinition extends StepDefinition {
  /** The state that the server commits when the action completes. */
  readonly next?: string;
  /** For the user's own screen, such as "Open". */
  readonly prompt?: string;
}

/** Moves the player into place. */
export interface ApproachDefinition extends StepDefinition {
  /** A point on the floor, in the object's own frame. */
  readonly to?: Numbers;
  /** Runs alongside the action instead of before it. */
  readonly parallel?: boolean;
}

/** A sector round the object's up axis. */
export interface SideDefinition {
  /** Its middle: 0 is the object's +Z and 90 its +X. Default 0. */
  readonly directionDeg?: number;
  /** In all. Default: an equal share of the circle. */
  readonly widthDeg?: number;
  /** By the state that the object is in. */
  readonly actions: Readonly<Record<string, ActionDefinition>>;
  readonly approach?: ApproachDefinition;
}

/** Gives a kind states, and lets players work it. */
export interface UseDefinition {
  /** The first state. */
  readonly state: string;
  /** Short for one side all round. With neither this nor `sides`, only the rules change its state. */
  readonly actions?: SideDefinition['actions'];
  readonly approach?: ApproachDefinition;
  readonly sides?: readonly SideDefinition[];
  /** States that only the rules set, and that nothing else here names. */
  readonly states?: readonly string[];
  /** Default: true if it has an action. */
  readonly usable?: boolean;
  /** From the eyes to `point`. Default 1.8. */
  readonly distance?: number;
  /** How wide a level view must have `point` in it. Default: the player's own, or else 120. */
  readonly facingDeg?: number;
  /** In the object's own frame. Default: its origin. */
  readonly point?: Numbers;
  /** Among candidates the highest wins. Default 0. */
  readonly priority?: number;
  /** Default: the player's own, or else 0. */
  readonly holdMs?: number;
  /** Whether the player may end a use early. Default true. */
  readonly interruptible?: boolean;
  /** The server interrupts a use that lasts longer. Default 0, no limit. */
  readonly maxDurationMs?: number;
  /** Default true. */
  readonly lineOfSight?: boolean;
  /** Whether the user owns the object during a use, and so may send it messages. Default true. */
  readonly owned?: boolean;
  readonly visibleIf?: readonly Condition[];
  readonly usableIf?: readonly Condition[];
  /** The shape in some states, in place of the kind's own. Null is no shape at all. */
  readonly shapes?: Readonly<Record<string, Shape | null>>;
}
