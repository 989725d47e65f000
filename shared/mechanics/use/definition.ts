import type { ConditionContext } from '../../api/use.ts';
import { createCollider, NO_SHAPE } from '../../math/collider.ts';
import type { MechanicDefinition } from '../../mechanic.ts';
import type { Traits } from '../../world/compiled.ts';
import {
  callback,
  expected,
  type Field,
  finite,
  flag,
  listOf,
  named,
  nonNegative,
  numberFrom,
  offsetFields,
  oneOf,
  optional,
  orElse,
  positive,
  record,
  text,
  vector,
} from '../../world/fields.ts';
import { isPlainObject } from '../../world/json.ts';
import { shapeField } from '../../world/shape-fields.ts';

type Test = (context: ConditionContext) => boolean;
const condition: Field<{ test: Test; clientOnly: boolean }> = (value, path) =>
  isPlainObject(value)
    ? { test: record({ clientOnly: callback<Test>() })(value, path).clientOnly, clientOnly: true }
    : { test: callback<Test>()(value, path), clientOnly: false };

const stepFields = {
  durationMs: optional(nonNegative),
  code: optional(text),
  runOn: orElse(oneOf('all', 'predicted', 'server', 'local'), 'all'),
  instance: orElse(oneOf('use', 'object'), 'use'),
};

const actionFields = record({ ...stepFields, next: optional(text), prompt: optional(text) });
const actions = named((value, path) => {
  const action = actionFields(value, path);
  if (action.runOn === 'local' && action.next !== null) {
    expected(`${path}.next`, 'no next state, since the server never runs a local action', action.next);
  }
  return action;
});
const approach = optional(record({ ...stepFields, to: optional(vector), parallel: orElse(flag, false) }));

const useFields = record({
  state: text,
  actions: optional(actions),
  approach,
  sides: optional(
    listOf(record({ directionDeg: orElse(finite, 0), widthDeg: optional(numberFrom(0, 360)), actions, approach }), 1),
  ),
  states: orElse(listOf(text), []),
  usable: optional(flag),
  distance: orElse(positive, 1.8),
  facingDeg: optional(numberFrom(0, 360)),
  point: offsetFields.position,
  priority: orElse(finite, 0),
  holdMs: optional(nonNegative),
  interruptible: orElse(flag, true),
  maxDurationMs: orElse(nonNegative, 0),
  lineOfSight: orElse(flag, true),
  owned: orElse(flag, true),
  visibleIf: orElse(listOf(condition), []),
  usableIf: orElse(listOf(condition), []),
  shapes: orElse(
    named((value, path) => ({ shape: value === null ? null : shapeField(value, path) })),
    {},
  ),
});

/** An action's `name` is the state that it is for. */
export type Action = ReturnType<typeof actions>[number];
export type Approach = NonNullable<ReturnType<typeof approach>>;
export interface Side {
  readonly directionDeg: number;
  readonly widthDeg: number;
  readonly actions: readonly Action[];
  readonly approach: Approach | null;
}
export type UseSettings = Omit<ReturnType<typeof useFields>, 'actions' | 'approach' | 'sides' | 'usable'> & {
  sides: Side[];
  usable: boolean;
};

const useField: Field<UseSettings> = (value, path) => {
  const { actions: own, approach: ownApproach, sides: listed, ...use } = useFields(value, path);
  if (listed && (own || ownApproach)) expected(path, 'either `actions` and `approach`, or `sides`', value);
  const given = listed ?? [{ directionDeg: 0, widthDeg: null, actions: own ?? [], approach: ownApproach }];
  const sides = given.map((side) => ({ ...side, widthDeg: side.widthDeg ?? 360 / given.length }));
  const mentioned = sides.flatMap((side) => side.actions.flatMap(({ name, next }) => [name, next ?? name]));
  const states = [...new Set([use.state, ...mentioned, ...use.states])];
  for (const { name } of use.shapes) oneOf(...states)(name, `${path}.shapes`);
  return { ...use, sides, states, usable: use.usable ?? mentioned.length > 0 };
};

declare module '../../world/compiled.ts' {
  interface KindSettings {
    readonly use: UseSettings | null;
  }
}

export const useDefinition: MechanicDefinition = {
  kind: { use: optional(useField) },
  traits({ use, body }, path): Partial<Traits> | undefined {
    if (!use) return undefined;
    const { states, state, shapes } = use;
    if (body && shapes.length > 0) expected(`${path}.use.shapes`, 'no change of shape in a kind with a body', 'shapes');
    const colliders = new Map(shapes.map(({ name, shape }) => [name, shape ? createCollider(shape) : NO_SHAPE]));
    return { states, state, colliders };
  },
};
