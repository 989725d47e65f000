import type { ActionDefinition, UseDefinition } from '../../api/use.ts';
import type { MechanicChecks } from '../../mechanic.ts';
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
  oneOf,
  orNull,
  positive,
  settings,
  text,
  vector,
} from '../../world/fields.ts';
import { isPlainObject } from '../../world/json.ts';
import { shapeField } from '../../world/shape-fields.ts';

const conditions = listOf((value, path) =>
  (isPlainObject(value) ? settings({}, { clientOnly: callback() }) : callback())(value, path),
);

const step = {
  durationMs: nonNegative,
  code: text,
  runOn: oneOf('all', 'predicted', 'server', 'local'),
  instance: oneOf('use', 'object'),
};

const action = settings({ ...step, next: text, prompt: text });
const actions = named((value, path) => {
  action(value, path);
  const { runOn, next } = value as ActionDefinition;
  if (runOn === 'local' && next !== undefined) {
    expected(`${path}.next`, 'no next state, since the server never runs a local action', next);
  }
});
const approach = settings({ ...step, to: vector, parallel: flag });

const keys = settings(
  {
    actions,
    approach,
    sides: listOf(settings({ directionDeg: finite, widthDeg: numberFrom(0, 360), actions, approach }), 1),
    states: listOf(text),
    usable: flag,
    distance: positive,
    facingDeg: numberFrom(0, 360),
    point: vector,
    priority: finite,
    holdMs: nonNegative,
    interruptible: flag,
    maxDurationMs: nonNegative,
    lineOfSight: flag,
    owned: flag,
    visibleIf: conditions,
    usableIf: conditions,
    shapes: named(orNull(shapeField)),
  },
  { state: text },
);

const use: Field<void> = (value, path) => {
  keys(value, path);
  const given = value as UseDefinition;
  if (given.sides && (given.actions || given.approach))
    expected(path, 'either `actions` and `approach`, or `sides`', value);
};

export const useChecks: MechanicChecks = {
  kind: { use },
  checkKind({ use, body, states }, path): void {
    for (const { name } of use?.shapes ?? []) {
      oneOf(...states)(name, `${path}.use.shapes`);
      if (body) expected(`${path}.use.shapes`, 'no change of shape in a kind with a body', 'shapes');
    }
  },
};
