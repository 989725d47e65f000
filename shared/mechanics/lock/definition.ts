import type { TargetCondition } from '../../api/lock.ts';
import type { MechanicDefinition } from '../../mechanic.ts';
import {
  callback,
  finite,
  flag,
  listOf,
  nonNegative,
  numberFrom,
  offsetFields,
  oneOf,
  optional,
  orElse,
  positive,
  record,
  text,
} from '../../world/fields.ts';

const targetField = record({ point: offsetFields.position, priority: orElse(finite, 0) });

const lockField = record({
  distance: orElse(positive, 20),
  coneDeg: orElse(numberFrom(1, 360), 90),
  weights: orElse(record({ angle: orElse(finite, 1), distance: orElse(finite, 0.5), priority: orElse(finite, 1) }), {}),
  graceMs: orElse(nonNegative, 1000),
  whenLost: orElse(oneOf('release', 'switch'), 'release'),
  whenLocked: orElse(oneOf('other', 'next'), 'other'),
  players: orElse(flag, true),
  tags: optional(listOf(text)),
  teamKey: optional(text),
  targetableIf: orElse(listOf(callback<TargetCondition>()), []),
});
export type LockSettings = ReturnType<typeof lockField>;

declare module '../../world/compiled.ts' {
  interface KindSettings {
    readonly target: ReturnType<typeof targetField> | null;
  }
  interface CompiledWorld {
    /** Null in a world with no targets. */
    lock: LockSettings | null;
  }
}

export const lockDefinition: MechanicDefinition = {
  kind: { target: optional(targetField) },
  world: { lock: optional(lockField) },
  finish(world): void {
    if (world.kinds.some(({ target }) => target)) world.lock ??= lockField({}, 'lock');
  },
};
