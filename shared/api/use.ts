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
  /** How long the step takes. Leave it out if the step's code may finish it early. */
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
  /** The sector's full width. Default: an equal share of the circle. */
  readonly widthDeg?: number;
  /** What a use does in each state, by the state's name. */
  readonly actions: Readonly<Record<string, ActionDefinition>>;
  readonly approach?: ApproachDefinition;
}

/** Gives a kind states, and lets players work it. */
export interface UseDefinition {
  /** The initial state. An object's own `state` overrides it. */
  readonly state: string;
  /**
   * Shorthand for one side that covers every direction. With neither this nor `sides`, only the rules change the state.
   */
  readonly actions?: SideDefinition['actions'];
  /** The approach that goes with `actions`. */
  readonly approach?: ApproachDefinition;
  /** Different actions for players who stand in different directions from it. */
  readonly sides?: readonly SideDefinition[];
  /** States that only the rules set, and that nothing else here names. */
  readonly states?: readonly string[];
  /** Whether it can be used at first. Default: true if it has an action. */
  readonly usable?: boolean;
  /** How far the eyes may be from `point`. Default 1.8. */
  readonly distance?: number;
  /** The full width of the horizontal view that must contain `point`. Default: the player's own value, or else 120. */
  readonly facingDeg?: number;
  /** The point that distance, facing and sight are measured to, in the object's own frame. Default: its origin. */
  readonly point?: Numbers;
  /** Among usable objects, the one with the highest priority gets the prompt. Default 0. */
  readonly priority?: number;
  /** How long the press must be held before the use starts. Default: the player's own value, or else 0. */
  readonly holdMs?: number;
  /** Whether the player may cancel a use, or start another during it. Default true. */
  readonly interruptible?: boolean;
  /** The server interrupts any use this long after its hold ends. Default 0, which is no limit. */
  readonly maxDurationMs?: number;
  /** Whether something solid between the eyes and the object prevents a use. Default true. */
  readonly lineOfSight?: boolean;
  /** Whether the user owns the object during a use, and so may send it messages. Default true. */
  readonly owned?: boolean;
  /** If one of these fails, the object is not prompted and cannot be used. */
  readonly visibleIf?: readonly Condition[];
  /** If one of these fails, the object can still be prompted, but cannot be used. */
  readonly usableIf?: readonly Condition[];
  /** The shape in some states, in place of the kind's own. Null is no shape at all. */
  readonly shapes?: Readonly<Record<string, Shape | null>>;
}
