import type { ReadonlyVec3 } from '../../shared/math/vectors.ts';

/** How long the view takes to clear after a teleport or a correction. */
export const FADE_MS = 350;
/** The least upward part of the normal of ground that a player may teleport to. */
export const LEVEL_GROUND = 0.7;

/** A teleport arc, for the engine to draw. */
export interface TeleportAim {
  /** How many of `points` are in use. 0 while nobody aims. */
  readonly count: number;
  /** In room space, from the hand to where the arc lands. */
  readonly points: readonly ReadonlyVec3[];
  /** Whether it lands on level ground. */
  readonly valid: boolean;
}
