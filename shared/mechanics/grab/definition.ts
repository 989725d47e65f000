import type { GrabDefinition } from '../../api/definition.ts';
import type { Pose } from '../../math/pose.ts';
import type { MechanicDefinition } from '../../mechanic.ts';
import type { Traits } from '../../world/compiled.ts';
import { byName, type Filled, offsetOf, withDefaults } from '../../world/defaults.ts';

export const MAX_FORCE = 1000;
const DEFAULTS = {
  hands: 1,
  mode: 'direct',
  by: 'any',
  scale: null,
  release: 'throw',
  predict: true,
  ownerPredictionTolerance: 0.1,
};

export interface GripPoint extends Pose {
  readonly name: string;
  readonly hand: 'left' | 'right' | null;
  readonly mirror: boolean;
}
export type Grab = Omit<Filled<GrabDefinition, typeof DEFAULTS>, 'points'> & { readonly points: readonly GripPoint[] };

declare module '../../world/compiled.ts' {
  interface KindSettings {
    readonly grab: Grab | null;
    readonly interact: boolean | null;
  }
}

export const grabDefinition: MechanicDefinition = {
  kind: {
    grab: (grab): Grab => ({
      ...withDefaults(grab, DEFAULTS),
      points: byName(grab.points, (point) => ({
        ...withDefaults(point, { hand: null, mirror: false }),
        ...offsetOf(point),
      })),
    }),
  },
  traits({ grab, body }): Partial<Traits> | undefined {
    if (!grab) return undefined;
    return {
      portable: true,
      falls: body !== null && grab.release !== 'stay',
      pullForce: grab.mode === 'physics' ? (grab.maxForce ?? MAX_FORCE) : 0,
      maxHolders: grab.players ?? 1,
      resizable: grab.scale !== null,
    };
  },
};
