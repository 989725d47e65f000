import type { KindDefinition, WorldDefinition } from './api/definition.ts';
import type { RuleEvents } from './api/rules.ts';
import type { Player, RoomObject } from './api/views.ts';
import type { Collider } from './math/collider.ts';
import type { Scene } from './scene/scene.ts';
import type { ObjectState, PlayerState, SceneObject } from './scene/state.ts';
import type { Codec } from './wire/codecs.ts';
import type { CompiledWorld, Kind, KindSettings, Start, Traits } from './world/compiled.ts';
import type { Field } from './world/fields.ts';
import type { Shape } from './world/shapes.ts';

// A mechanic adds its own members to `KindSettings`, `CompiledWorld`, `ObjectState`, `PlayerState`, `Requests` and
// `Records` with `declare module`. That types them everywhere, and the core need not import it.

type Fills<Definition> = { readonly [Key in keyof Definition]?: (given: NonNullable<Definition[Key]>) => unknown };

/** How a mechanic prepares a world that uses it. It may trust the definition. */
export interface MechanicDefinition {
  /** Fills in the defaults of its keys. A key that the game has left out is null, and is not passed here. */
  readonly kind?: Fills<KindDefinition>;
  readonly world?: Fills<WorldDefinition>;
  /** How the core should treat a kind. */
  traits?(kind: KindSettings, createCollider: (shape: Shape) => Collider): Partial<Traits> | undefined;
  /** Takes the place of `colliderOf`, for more shapes. */
  createCollider?(shape: Shape): Collider;
  /** Completes the world once everything else is in place. */
  finish?(world: CompiledWorld): void;
}

/** How `defineWorld` finds mistakes in a mechanic's settings. No production page loads this. */
export interface MechanicChecks {
  /** What its keys may hold, in a kind, in one of the world's objects, and in the world itself. */
  readonly kind?: Readonly<Record<string, Field<unknown>>>;
  readonly object?: Readonly<Record<string, Field<unknown>>>;
  readonly world?: Readonly<Record<string, Field<unknown>>>;
  /** Whether the settings agree with one another. These are called for every world, once it is complete. */
  checkKind?(kind: Kind, path: string, world: CompiledWorld): void;
  checkWorld?(world: CompiledWorld): void;
  /** Throws for a rule that could never run in this world. */
  checkRules?(rules: { readonly [Name in keyof RuleEvents]?: unknown }, world: CompiledWorld): void;
}

/** One piece of an object's or a player's state. `Origin` is what its first value comes from. */
export interface StateField<Value, Holder, Origin> {
  initial(origin: Origin): Value;
  /** Without one, the field stays on the server. */
  readonly codec?: Codec<Value>;
  /**
   * Who is sent it, if not everyone. `viewer` is a player's number, or null for a viewer who is no player. The others
   * have its first value. Call `changes.audience` when an object's audience changes; a player's must not.
   */
  audience?(holder: Holder, viewer: number | null): boolean;
  /** What it outlasts: a restart, a sleep, or neither. Only a player's field can be kept for `hibernation`. */
  readonly lifetime: 'stored' | 'hibernation' | 'memory';
}

/** A stored field's form in a row. The core writes `mount` and `data` itself, because their forms refer to other rows. */
export interface RowForm<Value, Origin> {
  readonly check: Field<unknown>;
  /** Default: the value as it is. Undefined leaves it out. */
  write?(value: Value, origin: Origin, world: CompiledWorld): unknown;
  /** Default: the stored value as it is. Undefined if this world has no place for it. */
  read?(stored: never, origin: Origin, world: CompiledWorld): Value | undefined;
  /** For a stored value that names objects: the same with their new ids. */
  rename?(stored: never, idOf: (id: string) => string): unknown;
  /** For a stored value that names players: the same in another room, where only some of them have numbers. */
  renumber?(stored: never, numberOf: (player: number) => number | undefined): unknown;
  /** `room.reset()` leaves it to its mechanic. */
  readonly skipsReset?: true;
  /** A guest whose row has it is kept for good, as one with `data` is. */
  readonly isGameData?: true;
}

/** How a mechanic's stored fields are written. No page loads this. */
export interface MechanicRows {
  readonly object?: { readonly [Key in keyof ObjectState]?: RowForm<ObjectState[Key], Start> };
  readonly player?: { readonly [Key in keyof PlayerState]?: RowForm<PlayerState[Key], CompiledWorld> };
}

export type ObjectFields = {
  readonly [Key in keyof ObjectState]: StateField<ObjectState[Key], SceneObject, Start>;
};
export type PlayerFields = {
  readonly [Key in keyof PlayerState]: StateField<PlayerState[Key], PlayerState & { number: number }, CompiledWorld>;
};

/** The bodies of the mechanics' requests, by type. */
// biome-ignore lint/suspicious/noEmptyInterface: the mechanics fill it.
export interface Requests {}
/** The bodies of the messages that a client sends to a mechanic with no poses, and for no answer. */
// biome-ignore lint/suspicious/noEmptyInterface: the mechanics fill it.
export interface Notices {}
/** The bodies of the records that mechanics send to clients, by type. */
// biome-ignore lint/suspicious/noEmptyInterface: the mechanics fill it.
export interface Records {}

type Getters<View, Holder> = { readonly [Key in keyof View]?: (holder: Holder, scene: Scene) => View[Key] };

/** What both sides must know of a mechanic: its state, its messages, and how a game reads that state. */
export interface MechanicSchema {
  readonly objectFields?: Partial<ObjectFields>;
  readonly playerFields?: Partial<PlayerFields>;
  readonly requests?: { readonly [Type in keyof Requests]?: Codec<Requests[Type]> };
  readonly notices?: { readonly [Type in keyof Notices]?: Codec<Notices[Type]> };
  readonly records?: { readonly [Type in keyof Records]?: Codec<Records[Type]> };
  readonly objectView?: Getters<RoomObject, SceneObject>;
  readonly playerView?: Getters<Player, PlayerState>;
  /** The player whose claim on an object stands even when no hand, link or holster keeps it. */
  claimant?(object: ObjectState): number | null;
}
