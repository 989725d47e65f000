import type { MechanicDefinition } from '../../mechanic.ts';
import { withDefaults } from '../../world/defaults.ts';

export const MIN_HIT_SPEED = 1;

export interface BareHands {
  readonly radius: number;
  readonly maxForce: number;
}

export interface PlayerBody {
  readonly head: { readonly radius: number };
  readonly torso: { readonly radius: number; readonly height: number };
  /** As it was given, since its height follows from the rest. */
  readonly legs: { readonly radius?: number; readonly height?: number } | null;
  readonly hands: BareHands | null;
  readonly minSpeed: number;
}

declare module '../../world/compiled.ts' {
  interface KindSettings {
    readonly blocks: boolean | null;
  }
  interface CompiledWorld {
    /** Null in a world whose players cannot be hit. */
    readonly playerBody: PlayerBody | null;
  }
}

export const hitboxesDefinition: MechanicDefinition = {
  world: {
    playerBody: ({ head, torso, legs = null, hands, minSpeed = MIN_HIT_SPEED }): PlayerBody => ({
      head: withDefaults(head, { radius: 0.12 }),
      torso: withDefaults(torso, { radius: 0.18, height: 0.7 }),
      legs,
      hands: hands ? withDefaults(hands, { radius: 0.05, maxForce: 300 }) : null,
      minSpeed,
    }),
  },
};
