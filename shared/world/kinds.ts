import { createCollider } from '../math/collider.ts';
import { DEFINITIONS } from '../mechanics/definitions.ts';
import { merge } from '../merge.ts';
import { DEFAULT_FRICTION, type Kind, type KindSettings, type Traits } from './compiled.ts';
import {
  expected,
  type Field,
  finite,
  flag,
  listOf,
  named,
  nonNegative,
  numberFrom,
  offsetFields,
  optional,
  orElse,
  positive,
  record,
  text,
} from './fields.ts';
import { wasField } from './former-names.ts';
import { copyData } from './json.ts';
import { shapeField } from './shape-fields.ts';

const holsterFields = {
  ...offsetFields,
  accepts: optional(listOf(text)),
  radius: orElse(positive, 0.15),
  sendBack: orElse(flag, false),
};
export const holsterField = record(holsterFields);

export const kindField = record({
  was: wasField,
  shape: shapeField,
  tags: orElse(listOf(text), []),
  body: optional(
    record({
      mass: positive,
      friction: orElse(nonNegative, DEFAULT_FRICTION),
      restitution: orElse(numberFrom(0, 1), 0.2),
      damping: orElse(numberFrom(0.05, 100), 1),
      gravityScale: orElse(finite, 1),
      drag: orElse(numberFrom(0, 100), 0),
      magnus: orElse(numberFrom(0, 1), 0),
    }),
  ),
  surface: optional(record({ friction: optional(nonNegative), restitution: optional(numberFrom(0, 1)) })),
  solid: optional(flag),
  carries: orElse(flag, false),
  ...merge(DEFINITIONS, 'kind'),
  sockets: orElse(named(record({ ...holsterFields, reserve: orElse(flag, false) })), {}),
  data: orElse(copyData, {}),
}) as Field<unknown> as Field<KindSettings>;

const NO_STATES: Pick<Traits, 'states' | 'state' | 'colliders'> = { states: [], state: null, colliders: new Map() };

export function compileKind(settings: KindSettings & { name: string }, index: number): Kind {
  const { body, solid, carries, shape, name } = settings;
  const path = `kinds.${name}`;
  const given: Partial<Traits> = Object.assign({}, ...DEFINITIONS.map(({ traits }) => traits?.(settings, path)));
  const collider = given.collider ?? createCollider(shape);
  if (carries && body) expected(`${path}.body`, 'nothing, since what carries players is solid', body);
  if (carries && solid === false) expected(`${path}.solid`, 'true, since players stand on it', false);
  if (body && solid) expected(`${path}.solid`, 'false, since a loose object is never solid', true);
  if (body && collider.triangles > 0) {
    expected(`${path}.shape`, 'no mesh in a kind with a body; use hull or compound', 'mesh');
  }
  return {
    ...settings,
    ...NO_STATES,
    portable: false,
    falls: body !== null,
    pullForce: 0,
    resizable: false,
    guide: null,
    ...given,
    solid: carries || (solid ?? given.solid ?? (!body && !given.portable)),
    index,
    collider,
  };
}
