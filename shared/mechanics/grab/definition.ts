import type { MechanicDefinition } from '../../mechanic.ts';
import type { Traits } from '../../world/compiled.ts';
import {
  expected,
  type Field,
  flag,
  named,
  offsetFields,
  oneOf,
  optional,
  orElse,
  positive,
  range,
  record,
} from '../../world/fields.ts';

const pointFields = record({ ...offsetFields, hand: optional(oneOf('left', 'right')), mirror: orElse(flag, false) });
export type GripPoint = ReturnType<typeof pointFields>;

const pointField: Field<GripPoint> = (value, path) => {
  const point = pointFields(value, path);
  if (point.mirror && point.hand) expected(`${path}.hand`, 'no hand, since a mirrored point is for both', point.hand);
  return point;
};

const grabField = record({
  hands: orElse(oneOf(1, 2), 1),
  mode: orElse(oneOf('direct', 'physics'), 'direct'),
  by: orElse(oneOf('any', 'touch', 'ray'), 'any'),
  points: orElse(named(pointField, 16), {}),
  scale: optional(range),
  release: orElse(oneOf('throw', 'drop', 'stay'), 'throw'),
  predict: orElse(flag, true),
  breakDistance: orElse(positive, 0.5),
  ownerPredictionTolerance: orElse(positive, 0.1),
  maxForce: orElse(positive, 1000),
});
export type Grab = ReturnType<typeof grabField>;

declare module '../../world/compiled.ts' {
  interface KindSettings {
    readonly grab: Grab | null;
    readonly interact: boolean;
  }
}

export const grabDefinition: MechanicDefinition = {
  kind: { grab: optional(grabField), interact: orElse(flag, false) },
  traits({ grab, body }, path): Partial<Traits> | undefined {
    if (!grab) return undefined;
    if (!body && grab.mode === 'physics') expected(`${path}.body`, 'a body, for a physics grip', undefined);
    if (grab.scale && grab.hands !== 2) expected(`${path}.grab.hands`, '2, for scaling', grab.hands);
    if (grab.scale && grab.scale[0] < 0.01) expected(`${path}.grab.scale`, 'at least 0.01', grab.scale);
    return {
      portable: true,
      falls: body !== null && grab.release !== 'stay',
      pullForce: grab.mode === 'physics' ? grab.maxForce : 0,
      resizable: grab.scale !== null,
    };
  },
};
