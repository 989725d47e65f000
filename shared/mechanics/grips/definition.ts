import type { MechanicDefinition } from '../../mechanic.ts';
import { hasOpenPoint, nearestOpenPoint, snap } from './points.ts';
import { addSecondHand } from './two-hands.ts';

interface Gripping {
  readonly hasOpenPoint: typeof hasOpenPoint;
  readonly nearestOpenPoint: typeof nearestOpenPoint;
  readonly snap: typeof snap;
  readonly addSecondHand: typeof addSecondHand;
}

const GRIPPING: Gripping = { hasOpenPoint, nearestOpenPoint, snap, addSecondHand };

declare module '../../world/compiled.ts' {
  interface Traits {
    /** Only in a world that has grip points, two-handed grips or physics grips, so that no other page loads it. */
    readonly gripping?: Gripping;
  }
}

export const gripsDefinition: MechanicDefinition = { traits: () => ({ gripping: GRIPPING }) };
