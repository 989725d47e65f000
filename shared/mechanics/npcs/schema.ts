import type { Pose } from '../../math/pose.ts';
import type { ReadonlyVec3 } from '../../math/vectors.ts';
import type { PlayerFields } from '../../mechanic.ts';
import { NONE } from '../../scene/state.ts';
import type { StoredGrip } from '../../scene/transfer-fields.ts';

/** A source in the frame of the body, with its aim's offset. */
export interface KeptHand extends Pose {
  readonly aim?: Pose;
}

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
  /** The rules gave `within`, so anywhere that is in range and in sight will do. */
  readonly ranged?: boolean | undefined;
  /** It repeats a walk that had just ended, with this for `reached`. The rules are not told that again. */
  readonly told?: boolean | undefined;
  /** Where each tracked source was on the body when the walk began, for after a restart. */
  readonly hands?: Readonly<Record<string, KeptHand>> | undefined;
}

/** An NPC's grips on one object. */
export interface Carried {
  readonly id: string;
  readonly grips: readonly StoredGrip[];
}

declare module '../../scene/state.ts' {
  interface PlayerState {
    walk: Walk | null;
    /** How far an NPC has lowered its eyes for a hand to reach. */
    stoop: number;
    /** An NPC's grips, for after a restart. */
    carried: readonly Carried[];
  }
}

/** No client is sent these. */
export const npcFields: Partial<PlayerFields> = {
  walk: { initial: () => null, lifetime: 'stored' },
  stoop: { initial: () => 0, lifetime: 'stored' },
  carried: { initial: () => NONE, lifetime: 'stored' },
};
