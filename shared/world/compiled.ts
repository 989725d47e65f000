import type { BodyDefinition, ObjectDefinition, SurfaceDefinition, World } from '../api/definition.ts';
import type { Joint } from '../api/joints.ts';
import type { Collider } from '../math/collider.ts';
import type { MutablePose, Pose } from '../math/pose.ts';
import type { ReadonlyVec3 } from '../math/vectors.ts';
import type { MechanicName } from '../mechanics/keys.ts';
import type { Mount } from '../scene/state.ts';
import type { Filled } from './defaults.ts';
import type { Data } from './json.ts';
import type { MessageKind } from './messages.ts';
import type { Spot } from './places.ts';
import type { Shape } from './shapes.ts';

export const DEFAULT_FRICTION = 0.6;

export interface Socket extends Pose {
  readonly name: string;
  readonly accepts: readonly string[] | null;
  readonly radius: number;
  readonly reserve: boolean;
  readonly sendBack: boolean;
}

type BodyDefault = 'friction' | 'restitution' | 'damping' | 'gravityScale' | 'drag' | 'magnus';

/** A kind's definition with the core's defaults filled in. */
export interface DeclaredKind {
  readonly name: string;
  readonly was: readonly string[];
  readonly shape: Shape;
  readonly tags: readonly string[];
  readonly ignores?: readonly string[];
  readonly body: Filled<BodyDefinition, Record<BodyDefault, number>> | null;
  readonly surface: Filled<SurfaceDefinition, { friction: null; restitution: null }> | null;
  /** Null leaves it to the kind's other settings. */
  readonly solid: boolean | null;
  /** Whether it is a deck: players who stand on it move with it. */
  readonly carries: boolean;
  readonly sockets: readonly Socket[];
  readonly data: Data;
}

/** The same with the mechanics' settings, which they add here. */
export interface KindSettings extends DeclaredKind {}

/** Limits an object to sliding along one axis or turning about it. How far it has gone is its `travel`. */
export interface Guide {
  readonly turns: boolean;
  readonly axis: ReadonlyVec3;
  readonly pivot: ReadonlyVec3;
  readonly range: readonly [number, number] | null;
  /** Moves a resting pose along it. */
  move(pose: MutablePose, travel: number, scale: number): void;
  /** Its travel at a room time, if nothing but the clock moves it. */
  readonly travelAt?: ((timeMs: number) => number) | null;
}

/** What the core needs to know of a kind, whichever mechanic's settings it follows from. */
export interface Traits {
  readonly solid: boolean;
  /** Whether players can carry it off. */
  readonly portable: boolean;
  /** Whether the physics moves it while it is neither held nor mounted. */
  readonly falls: boolean;
  /** The force that pulls it after its holder's hand. At 0 it follows the hand exactly. */
  readonly pullForce: number;
  /** How many players can hold it at once. */
  readonly maxHolders: number;
  /** Whether players can change its scale. */
  readonly resizable: boolean;
  readonly guide: Guide | null;
  /** Players can sit on it or hang from it. */
  readonly takesRiders?: boolean;
  /** Players time their acts by it, so it never waits its turn when many things move. */
  readonly sentEveryTick?: boolean;
  /** The kinds that it strikes, while it is held, in place of the physics engine. */
  readonly strikes?: readonly Kind[];
  readonly states: readonly string[];
  /** The first one. */
  readonly state: string | null;
  readonly collider: Collider;
  /** For the states that have a shape of their own. */
  readonly colliders: ReadonlyMap<string, Collider>;
}

export interface Kind extends Omit<KindSettings, 'solid'>, Traits {
  readonly index: number;
}

/** How an object begins. The pose is in room space, whatever its parent. */
export interface Start extends Pose {
  readonly index: number;
  readonly id: string;
  readonly was: readonly string[];
  readonly kind: Kind;
  readonly scale: number;
  readonly data: Data;
  readonly state: string | null;
  readonly mount: Mount | null;
  ownJoints?: readonly Joint[];
  jointedTo?: readonly string[];
}

/** One of a definition's objects, with every default filled in. */
export interface Listed extends Pose, Pick<ObjectDefinition, 'linear' | 'angular'> {
  readonly name: string;
  readonly kind: string;
  readonly was: readonly string[];
  readonly scale: number;
  readonly data: Data;
  readonly state: string | null;
  readonly parent: string | null;
  readonly socket: string | null;
}

/** A world whose mechanics' keys are still as the game wrote them. */
export interface DeclaredWorld extends World {
  /** Those that it uses. */
  readonly mechanics: readonly MechanicName[];
  readonly kinds: readonly DeclaredKind[];
  readonly objects: readonly Listed[];
  readonly spawns: readonly Spot[];
  readonly gravity: ReadonlyVec3;
  readonly bounds: { readonly min: ReadonlyVec3; readonly max: ReadonlyVec3 } | null;
  readonly sources: readonly string[];
  readonly fingers: boolean;
  readonly skipOccupiedSpawns: boolean;
  readonly holsters: readonly Socket[];
  readonly data: Data;
  readonly playerData: Data;
  readonly toServer: readonly MessageKind[];
  readonly toClient: readonly MessageKind[];
  readonly toObject: readonly MessageKind[];
  readonly questions: readonly MessageKind[];
}

/** A world in the form that the cores read. On the wire, things go by their index in these lists. */
export interface CompiledWorld extends DeclaredWorld {
  readonly kinds: readonly Kind[];
  readonly starts: readonly Start[];
}

export function declared(world: World): DeclaredWorld {
  if (!(world as Partial<DeclaredWorld> | undefined)?.mechanics) {
    throw new TypeError('world: expected what defineWorld returns');
  }
  return world as DeclaredWorld;
}
