import type { MechanicDefinition } from '../../mechanic.ts';
import { withDefaults } from '../../world/defaults.ts';

export interface PlayerBody {
  readonly head: { readonly radius: number };
  readonly torso: { readonly radius: number; readonly height: number };
  readonly minSpeed: number;
}

declare module '../../world/compiled.ts' {
  interface CompiledWorld {
    /** Null in a world whose players cannot be hit. */
    readonly playerBody: PlayerBody | null;
  }
}

export const hitboxesDefinition: MechanicDefinition = {
  world: {
    playerBody: ({ head, torso, minSpeed = 1 }): PlayerBody => ({
      head: withDefaults(head, { radius: 0.12 }),
      torso: withDefaults(torso, { radius: 0.18, height: 0.7 }),
      minSpeed,
    }),
  },
};
