import type { Pose } from '../math/pose.ts';
import type { ReadonlyVec3 } from '../math/vectors.ts';
import type { Mount } from '../scene/state.ts';
import type { World } from '../api/definition.ts';
import type { Data } from './json.ts';
import type { Kind, Socket } from './kinds.ts';
import type { LockSettings } from '../mechanics/lock/definition.ts';
import type { MessageKind } from './messages.ts';
import type { Spot } from './places.ts';

/** How an object begins. The pose is in room space, whatever its parent. */
export interface Start extends Pose {
  readonly index: number;
  readonly id: string;
  readonly kind: Kind;
  readonly scale: number;
  readonly data: Data;
  readonly state: string | null;
  readonly mount: Mount | null;
  readonly drives: number | null;
}

/** A world in the form that the cores read. On the wire, things go by their index in these lists. */
export interface CompiledWorld extends World {
  readonly kinds: readonly Kind[];
  readonly starts: readonly Start[];
  readonly spawns: readonly Spot[];
  readonly gravity: ReadonlyVec3;
  readonly bounds: { readonly min: ReadonlyVec3; readonly max: ReadonlyVec3 };
  readonly sources: readonly string[];
  readonly fingers: boolean;
  readonly holsters: readonly Socket[];
  readonly data: Data;
  readonly playerData: Data;
  readonly toServer: readonly MessageKind[];
  readonly toClient: readonly MessageKind[];
  readonly toObject: readonly MessageKind[];
  /** Null in a world with no targets. */
  readonly lock: LockSettings | null;
}

export function compiled(world: World): CompiledWorld {
  if (!Array.isArray((world as Partial<CompiledWorld> | undefined)?.starts)) {
    throw new TypeError('world: expected what defineWorld returns');
  }
  return world as CompiledWorld;
}
