import type { Place } from '../world/places.ts';
import type { PlayerBodyDefinition, World } from './definition.ts';
import type { MessageType, ObjectId, Payload, PlayerId, SourceName, TargetId } from './names.ts';
import type { Answer, CancelReason } from './reasons.ts';
import type { ServerPlayer } from './server.ts';
import type { Poses, SwitchTo, Velocities } from './views.ts';

/** One of an NPC's sources. It is checked like any other, and answered at once. */
export interface NpcHand<W extends World = World> {
  readonly held: ObjectId<W> | null;
  readonly focus: ObjectId<W> | null;
  grab(id?: ObjectId<W>): Answer<ObjectId<W>>;
  /** With no velocity it drops. */
  release(velocity?: Velocities): Answer<ObjectId<W>>;
  cancel(reason?: CancelReason): Answer<ObjectId<W>>;
  interact(id?: ObjectId<W>): Answer<ObjectId<W>>;
  offer(to?: PlayerId): Answer<ObjectId<W>>;
}

/** A player that lives on the server. It takes no seat, and stays until it is kicked. */
export interface Npc<W extends World = World> extends ServerPlayer<W> {
  readonly hands: { readonly [Name in SourceName<W>]: NpcHand<W> } & Readonly<Record<'left' | 'right', NpcHand<W>>>;
  /** The best first. */
  readonly lockPool: readonly TargetId<W>[];
  /**
   * Parts that are left out stay as they are, and null is untracked. Walls and the speed limit apply. It bends down as far
   * as a hand needs.
   */
  setPose(poses: Poses<W>): void;
  /** Whether it has a walk that has not ended. */
  readonly walking: boolean;
  /** Finds its own way there, after a target that moves, until `onArrive`. It takes the place of any other walk. */
  walkTo(target: Place | TargetId<W> | { readonly id: TargetId<W> }, options?: WalkOptions): void;
  /** Ends its walk where it is, with no `onArrive`. */
  stop(): void;
  /** Skips the distance, angle and hold checks. The server leads every step. */
  use(id: ObjectId<W>): Answer<ObjectId<W>>;
  tell<Type extends MessageType<W, 'toObject'>>(
    id: ObjectId<W>,
    type: Type,
    payload: Payload<W, 'toObject', Type>,
  ): Answer<ObjectId<W>>;
  lock(id?: TargetId<W>): Answer<TargetId<W>>;
  switchTarget(to?: SwitchTo): Answer<TargetId<W>>;
  unlock(): Answer;
}

/** How an NPC walks. */
export interface WalkOptions {
  /** In m/s, from 0.05 to 20. Default 1.4. */
  readonly speed?: number;
  /**
   * The walk ends anywhere that is this near to the target and in sight of it. Without this, it goes to 1 m from a player,
   * to 0.5 m from an object, and all the way to a place, a deck or a zone.
   */
  readonly within?: number;
}

/** A baked navmesh. Only `handhold level` writes one. */
export interface Navmesh {
  readonly version: number;
  readonly scenery: readonly number[];
  readonly tiles: Readonly<Record<string, string>>;
}

/** How an NPC starts. */
export interface NpcOptions {
  /** Default: the key. */
  readonly name?: string;
  /** Default: the next of the world's spawns. */
  readonly place?: Place;
  /** Its own hitboxes, in a world with a `playerBody`. What is left out is as the world has it. */
  readonly body?: Pick<PlayerBodyDefinition, 'head' | 'torso' | 'legs'>;
}
