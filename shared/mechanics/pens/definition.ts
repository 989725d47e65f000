import type { Ink } from '../../api/strokes.ts';
import { newVec3, type ReadonlyVec3 } from '../../math/vectors.ts';
import type { MechanicDefinition } from '../../mechanic.ts';
import { withDefaults } from '../../world/defaults.ts';
import { DEFAULT_INK, inkWith } from './ink.ts';

export interface Pen {
  readonly tip: ReadonlyVec3;
  readonly ink: Ink;
  readonly air: boolean;
  readonly touch: boolean;
}

export interface Eraser {
  readonly tip: ReadonlyVec3;
  readonly radius: number;
  readonly others: boolean;
  readonly touch: boolean;
}

declare module '../../world/compiled.ts' {
  interface KindSettings {
    readonly pen: Pen | null;
    readonly eraser: Eraser | null;
    readonly canvas: boolean | null;
  }
}

export const pensDefinition: MechanicDefinition = {
  kind: {
    pen: ({ tip, color, width, air = true, touch = false }): Pen => ({
      tip: newVec3(tip),
      ink: inkWith(DEFAULT_INK, { color, width }, 'pen'),
      air,
      touch,
    }),
    eraser: (eraser): Eraser => ({
      ...withDefaults(eraser, { radius: 0.04, others: false, touch: false }),
      tip: newVec3(eraser.tip),
    }),
  },
};
