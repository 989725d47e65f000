import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { KindDefinition } from '../api/definition.ts';
import type { JointDefinition } from '../api/joints.ts';
import * as quat from '../math/quat.ts';
import { type Numbers, newQuat, newVec3, type Quat, type Vec3 } from '../math/vectors.ts';
import * as field from './basic-fields.ts';
import { capsule } from './shapes.ts';

/** A chain of capsules that starts out straight. */
export interface ChainOptions<Links extends number = number, Id extends string | null = string | null> {
  /** Where its two ends start, in the room. */
  readonly start: Numbers;
  readonly end: Numbers;
  /** From 1 to 100. */
  readonly links: Links;
  /** Of each link, in kilograms. Default 0.05. */
  readonly mass?: number;
  /** Default 0.015, or less if the links are short. */
  readonly radius?: number;
  /** More for the links' kind, such as `grab`. */
  readonly kind?: Partial<KindDefinition>;
  /** What its start and its end are tied to. Null is the room itself. Default: nothing. */
  readonly from?: Id;
  readonly to?: Id;
  /** In the frames of those objects. Default: their origins. */
  readonly fromAnchor?: Numbers;
  readonly toAnchor?: Numbers;
  /** Of each joint. Default: none breaks. */
  readonly breakForce?: number;
}

type UpTo<Count extends number, Seen extends readonly 0[] = []> = number extends Count
  ? number
  : Seen['length'] extends Count | 100
    ? never
    : [...Seen, 0]['length'] | UpTo<Count, [...Seen, 0]>;
type LinkId<Name extends string, Links extends number> = `${Name}${UpTo<Links> & number}`;

/** Spread each part into the world's. The kind has the chain's name, and the links are numbered from 1. */
export interface Chain<Name extends string, Links extends number, Id extends string> {
  readonly kinds: { readonly [Key in Name]: KindDefinition };
  readonly objects: {
    readonly [Key in LinkId<Name, Links>]: { readonly kind: Name; readonly position: Vec3; readonly rotation: Quat };
  };
  /** Each has the id of the link before it, and the first ends in 0. */
  readonly joints: { readonly [Key in LinkId<Name, Links>]: JointDefinition<Id | LinkId<Name, Links>> };
}

/** Makes the kind, the objects and the joints of a chain or a rope that can be held, and that wraps round things. */
export function chain<const Name extends string, const Links extends number, const Id extends string | null = never>(
  name: Name,
  options: ChainOptions<Links, Id>,
): Chain<Name, Links, NoInfer<Id> & string> {
  const { from, to, mass = 0.05, breakForce } = options;
  const links = field.integerFrom(1, 100)(options.links, `chain ${name}: links`);
  const start = field.vector(options.start, `chain ${name}: start`);
  const end = field.vector(options.end, `chain ${name}: end`);
  const length = vec3.distance(start, end) / links;
  if (length < 0.01) field.expected(`chain ${name}: end`, 'at least 1 cm from the start for each link', options.end);
  // A link's +Y points to the start.
  const [x, y, z] = vec3.normalize(newVec3(), vec3.subtract(newVec3(), start, end)) as Vec3;
  const rotation: Quat = y < -0.999999 ? [1, 0, 0, 0] : quat.normalize(newQuat(), [z, 0, -x, 1 + y]);
  const [top, bottom] = [1, -1].map((side) => [0, (side * length) / 2, 0]);
  const objects: Record<string, object> = {};
  const joints: Record<string, JointDefinition> = {};
  const tie = (link: number, own: Numbers | undefined, other: string | null, anchor: Numbers | undefined) =>
    ({
      type: 'ball',
      from: other,
      fromAnchor: anchor,
      to: name + link,
      toAnchor: own,
      breakForce,
    }) as const;
  if (from !== undefined) joints[`${name}0`] = tie(1, top, from, options.fromAnchor);
  for (let link = 1; link <= links; link++) {
    objects[name + link] = { kind: name, position: vec3.lerp(newVec3(), start, end, (link - 0.5) / links), rotation };
    if (link < links) joints[name + link] = tie(link + 1, top, name + link, bottom);
    else if (to !== undefined) joints[name + link] = tie(link, bottom, to, options.toAnchor);
  }
  const shape = capsule(options.radius ?? Math.min(0.015, 0.4 * length), length);
  return { kinds: { [name]: { shape, body: { mass }, ...options.kind } }, objects, joints } as never;
}
