import { type Collider, createCollider } from '../math/collider.ts';
import {
  direction,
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
  range,
  record,
  text,
  vector,
} from './fields.ts';
import { copyData } from './json.ts';
import { targetField } from '../mechanics/lock/definition.ts';
import { shapeField } from './shape-fields.ts';
import { collidersByState, useField } from '../mechanics/use/definition.ts';

const tags = optional(listOf(text));
export const holsterFields = { ...offsetFields, accepts: tags, radius: orElse(positive, 0.15) };

const kindFields = record({
  shape: shapeField,
  tags: orElse(listOf(text), []),
  body: optional(
    record({
      mass: positive,
      friction: orElse(nonNegative, 0.6),
      restitution: orElse(numberFrom(0, 1), 0.2),
      damping: orElse(numberFrom(0.05, 100), 1),
      gravityScale: orElse(finite, 1),
    }),
  ),
  solid: optional(flag),
  grab: optional(
    record({
      hands: orElse(oneOf(1, 2), 1),
      mode: orElse(oneOf('direct', 'physics'), 'direct'),
      by: orElse(oneOf('any', 'touch', 'ray'), 'any'),
      points: orElse(named(record(offsetFields), 16), {}),
      scale: optional(range),
      release: orElse(oneOf('throw', 'drop', 'stay'), 'throw'),
      predict: orElse(flag, true),
      breakDistance: orElse(positive, 0.5),
      ownerPredictionTolerance: orElse(positive, 0.1),
      maxForce: orElse(positive, 1000),
    }),
  ),
  interact: orElse(flag, false),
  handle: optional(
    record({
      type: oneOf('hinge', 'slider', 'wheel', 'button'),
      axis: direction,
      pivot: offsetFields.position,
      range: optional(range),
      detents: orElse(listOf(finite), []),
      spring: orElse(flag, false),
      bothHands: orElse(flag, false),
    }),
  ),
  sockets: orElse(named(record({ ...holsterFields, reserve: orElse(flag, false) })), {}),
  embed: optional(
    record({
      tip: vector,
      minSpeed: orElse(positive, 3),
      maxAngleDeg: orElse(numberFrom(0, 180), 40),
      depth: orElse(nonNegative, 0.04),
      into: tags,
    }),
  ),
  damage: optional(record({ health: positive, minSpeed: orElse(nonNegative, 3), perSpeed: orElse(nonNegative, 1) })),
  use: optional(useField),
  target: optional(targetField),
  data: orElse(copyData, {}),
});

/** A kind's definition with every default filled in. */
export type KindSettings = ReturnType<typeof kindFields> & { solid: boolean };
export type Grab = NonNullable<KindSettings['grab']>;
export type Handle = NonNullable<KindSettings['handle']>;
export type Socket = KindSettings['sockets'][number];

export interface Kind extends KindSettings {
  readonly name: string;
  readonly index: number;
  readonly collider: Collider;
  /** For the states that have a shape of their own. */
  readonly colliders: ReadonlyMap<string, Collider>;
}

export const kindField: Field<KindSettings> = (value, path) => {
  const kind = kindFields(value, path);
  const { body, grab, handle, embed } = kind;
  if (body && handle) expected(`${path}.body`, 'no body on a handle, which moves only along its axis', body);
  if (body && kind.solid) expected(`${path}.solid`, 'false, since a loose object is never solid', true);
  if (!body && grab?.mode === 'physics') expected(`${path}.body`, 'a body, for a physics grip', undefined);
  if (!body && embed) expected(`${path}.body`, 'a body, for something that sticks', undefined);
  if (body && kind.use?.shapes.length)
    expected(`${path}.use.shapes`, 'no change of shape in a kind with a body', 'shapes');
  if (embed) direction(embed.tip, `${path}.embed.tip`);
  if (grab?.scale) {
    if (grab.hands !== 2) expected(`${path}.grab.hands`, '2, for scaling', grab.hands);
    if (grab.scale[0] < 0.01) expected(`${path}.grab.scale`, 'at least 0.01', grab.scale);
  }
  if (handle) checkHandle(handle, grab, path);
  return { ...kind, solid: kind.solid ?? (handle ? handle.type !== 'button' : !body && !grab) };
};

function checkHandle(handle: Handle, grab: Grab | null, path: string): void {
  const [low, high] = handle.range ?? [-Infinity, Infinity];
  if ((!handle.range && handle.type !== 'wheel') || low > 0 || high < 0) {
    expected(`${path}.handle.range`, 'a range that includes 0', handle.range ?? undefined);
  }
  if (handle.type === 'button' && low !== 0) expected(`${path}.handle.range`, 'a range from 0', handle.range);
  if (handle.type === 'button' && grab) expected(`${path}.grab`, 'nothing, since a button is pushed', grab);
  if (handle.bothHands && grab?.hands !== 2) expected(`${path}.grab.hands`, '2, for bothHands', grab?.hands);
  listOf(numberFrom(low, high))(handle.detents, `${path}.handle.detents`);
}

export function compileKind(settings: KindSettings & { name: string }, index: number): Kind {
  const collider = createCollider(settings.shape);
  if (settings.body && collider.triangles > 0) {
    expected(`kinds.${settings.name}.shape`, 'no mesh in a kind with a body; use hull or compound', 'mesh');
  }
  return { ...settings, index, collider, colliders: collidersByState(settings.use) };
}
