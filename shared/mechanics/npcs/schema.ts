import type { Pose } from '../../math/pose.ts';
import type { ReadonlyVec3 } from '../../math/vectors.ts';
import type { PlayerFields } from '../../mechanic.ts';

/** What the rules have asked of an NPC. It is replaced, never changed. */
export interface Walk {
  /** The id of an object or a player, or a point. */
  readonly to: string | ReadonlyVec3;
  /** The deck in whose level frame that point is. */
  readonly on?: string | undefined;
  /** The way to face at the end, in the same frame. */
  readonly heading?: number | undefined;
  readonly speed: number;
  readonly within: number;
  /** It repeats a walk that had just ended, with this for `reached`. The rules are not told that again. */
  readonly told?: boolean | undefined;
  /** Where each tracked source was on the body when the walk began, for after a restart. */
  readonly hands?: Readonly<Record<string, Pose>> | undefined;
}

declare module '../../scene/state.ts' {
  interface PlayerState {
    walk: Walk | null;
  }
}

/** No client is sent these. */
export const npcFields: Partial<PlayerFields> = { walk: { initial: () => null, lifetime: 'stored' } };
