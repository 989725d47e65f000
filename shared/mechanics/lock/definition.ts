import type { LockDefinition } from '../../api/lock.ts';
import { newVec3, type ReadonlyVec3 } from '../../math/vectors.ts';
import type { MechanicDefinition } from '../../mechanic.ts';
import { type Filled, withDefaults } from '../../world/defaults.ts';

const DEFAULTS = {
  distance: 20,
  coneDeg: 90,
  graceMs: 1000,
  whenLost: 'release',
  whenLocked: 'other',
  players: true,
  tags: null,
  teamKey: null,
  targetableIf: [],
};
const WEIGHTS = { angle: 1, distance: 0.5, priority: 1 };

export type LockSettings = Omit<Filled<LockDefinition, typeof DEFAULTS>, 'weights'> & {
  readonly weights: typeof WEIGHTS;
};

declare module '../../world/compiled.ts' {
  interface KindSettings {
    readonly target: { readonly point: ReadonlyVec3; readonly priority: number } | null;
  }
  interface CompiledWorld {
    /** Null in a world with no targets. */
    lock: LockSettings | null;
  }
}

function fillLock(lock: LockDefinition): LockSettings {
  return { ...withDefaults(lock, DEFAULTS), weights: withDefaults(lock.weights, WEIGHTS) };
}

export const lockDefinition: MechanicDefinition = {
  kind: { target: ({ point, priority = 0 }) => ({ point: newVec3(point), priority }) },
  world: { lock: fillLock },
  finish(world): void {
    world.lock ??= fillLock({});
  },
};
