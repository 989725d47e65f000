import type { StrikeDefinition } from '../../api/definition.ts';
import type { MechanicDefinition } from '../../mechanic.ts';
import type { Kind } from '../../world/compiled.ts';
import { matchesTags } from '../../world/tags.ts';

declare module '../../world/compiled.ts' {
  interface KindSettings {
    readonly strike: StrikeDefinition | null;
  }
  interface Traits {
    /** A ball or a puck, which the room and its clients fly with the same code. */
    readonly isBall?: boolean;
  }
}

export function canHit(bat: Kind, ball: Kind): boolean {
  return bat.strike !== null && matchesTags(ball, bat.strike.hits);
}

export function isRound({ falls, shape, colliders, body }: Kind): boolean {
  const isEven = !body?.centerOfMass && !body?.inertia;
  return falls && isEven && colliders.size === 0 && (shape.type === 'sphere' || shape.type === 'cylinder');
}

export const strikesDefinition: MechanicDefinition = {
  finish({ kinds }): void {
    for (const kind of kinds) {
      const meetsAir = isRound(kind) && kind.shape.type === 'sphere' && !!(kind.body?.drag || kind.body?.magnus);
      if (meetsAir || kinds.some((bat) => canHit(bat, kind)))
        Object.assign(kind, { isBall: true, sentEveryTick: true });
      if (kind.strike) Object.assign(kind, { strikes: kinds.filter((ball) => canHit(kind, ball)) });
    }
  },
};
