import type { ReadonlyVec3 } from '../math/vectors.ts';
import type { World } from './definition.ts';
import type { TargetId } from './names.ts';

/** The parts of a `playerBody`. */
export type BodyPart = 'head' | 'torso' | 'legs';

/** What a bare hand can touch of another player. */
export type TouchPart = BodyPart | 'left' | 'right';

/** What was blocked. `hand` is a bare one. */
export type BlockCause = 'swing' | 'throw' | 'shot' | 'hand';

/** What a shot may hit. It never hits the shooter, or what they hold or wear unless that is solid. */
export interface ShotOptions<W extends World = World> {
  /** Default 100 m. */
  readonly maxDistance?: number;
  /** Only players, what they block with, and what stops eyes and hands. Default: loose objects too. */
  readonly solid?: boolean;
  /** Objects and players. */
  readonly ignore?: readonly TargetId<W>[];
}

/** What a shot met first, where the shooter saw it. The normal faces the shot. */
export type ShotHit<Person, Thing> = {
  readonly distance: number;
  readonly position: ReadonlyVec3;
  readonly normal: ReadonlyVec3;
} & (
  | { readonly player: Person; readonly part: BodyPart; readonly object: null }
  | { readonly player: null; readonly part: null; readonly object: Thing }
);
