import type { Combine } from '../api/definition.ts';
import { DEFAULT_FRICTION, type DeclaredKind } from './compiled.ts';

type Settings = Pick<DeclaredKind, 'body' | 'surface'>;

/** A kind's friction or restitution, and how that is combined with another's. */
export type Coefficient = readonly [value: number, combine: Combine];

/** Where two differ, the later one is used. It is the physics engine's order, and its numbering. */
export const COMBINES: readonly Combine[] = ['average', 'min', 'multiply', 'max'];

export function frictionOf({ body, surface }: Settings): Coefficient {
  const own = surface?.friction ?? null;
  // The usual average would leave half of a puck's own friction on ice.
  const combine = surface?.frictionCombine ?? body?.frictionCombine ?? (own === null ? 'average' : 'min');
  return [own ?? body?.friction ?? DEFAULT_FRICTION, combine];
}

export function restitutionOf({ body, surface }: Settings): Coefficient {
  return [
    surface?.restitution ?? body?.restitution ?? 0,
    surface?.restitutionCombine ?? body?.restitutionCombine ?? 'max',
  ];
}

export function combined([a, first]: Coefficient, [b, second]: Coefficient): number {
  const outcomes = [(a + b) / 2, Math.min(a, b), a * b, Math.max(a, b)];
  return outcomes[Math.max(COMBINES.indexOf(first), COMBINES.indexOf(second))] as number;
}
