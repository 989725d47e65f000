import type { Joint, JointDefinition, JointSettings } from '../../api/joints.ts';
import type { MechanicChecks } from '../../mechanic.ts';
import type { Kind } from '../../world/compiled.ts';
import {
  direction,
  expected,
  type Field,
  flag,
  named,
  numberFrom,
  oneOf,
  orNull,
  pair,
  range,
  rotation,
  settings,
  text,
  vector,
} from '../../world/fields.ts';
import { MAX_JOINTS } from '../../world/limits.ts';

/** On one body. */
export const MAX_JOINTS_EACH = 64;
/** The bodies that joints may tie together. */
export const MAX_ASSEMBLY = 128;
/** Of an anchor from its object's origin, a rope, and a slider's travel. */
const MAX_LENGTH = 1000;
const MAX_FORCE = 1e7;

const length = numberFrom(-MAX_LENGTH, MAX_LENGTH);
const force = numberFrom(0.001, MAX_FORCE);
const rate = numberFrom(0, MAX_FORCE);
const angle = radiansFrom(-Math.PI, '-π');

function radiansFrom(least: number, name: string): Field<number> {
  return (value, path) =>
    typeof value === 'number' && value >= least && value <= Math.PI
      ? value
      : expected(path, `an angle in radians, from ${name} to π`, value);
}

export const SETTING_FIELDS: Readonly<Record<keyof JointSettings, Field<unknown>>> = {
  range: (value, path) => range(pair(length, length)(value, path), path),
  cone: radiansFrom(0.01, '0.01'),
  length: numberFrom(0, MAX_LENGTH),
  stiffness: rate,
  damping: rate,
  motor: settings({ speed: numberFrom(-100, 100), target: length, stiffness: rate, damping: rate, maxForce: force }),
  breakForce: force,
  collide: flag,
};

export const jointField: Field<unknown> = settings(
  { from: orNull(text), fromAnchor: vector, toAnchor: vector, axis: direction, rotation, ...SETTING_FIELDS },
  { type: oneOf('fixed', 'ball', 'hinge', 'slider', 'rope', 'spring'), to: text },
);

/** The keys that only some types take. */
const TAKEN_BY: { readonly [Key in keyof JointDefinition]?: readonly JointDefinition['type'][] } = {
  axis: ['ball', 'hinge', 'slider'],
  rotation: ['fixed', 'ball', 'hinge', 'slider'],
  range: ['ball', 'hinge', 'slider'],
  cone: ['ball'],
  length: ['rope', 'spring'],
  stiffness: ['spring'],
  damping: ['spring'],
  motor: ['hinge', 'slider'],
};

/** Whether these keys suit the type. */
function checkSettings(type: JointDefinition['type'], given: Partial<JointDefinition>, path: string): void {
  for (const [key, types] of Object.entries(TAKEN_BY)) {
    const value = given[key as keyof JointDefinition];
    if (value !== undefined && value !== null && !types.includes(type))
      expected(`${path}.${key}`, `nothing, since it is only for a ${types.join(' or a ')}`, value);
  }
  if (type === 'slider') return;
  if (given.range) pair(angle, angle)(given.range, `${path}.range`);
  if (given.motor?.target !== undefined) angle(given.motor.target, `${path}.motor.target`);
}

/** What `set` takes for a joint. */
export function changesField({ type, axis }: Joint): Field<unknown> {
  const fields = Object.entries(SETTING_FIELDS).map(([key, field]) => [key, orNull(field)]);
  return (value, path) => {
    settings(Object.fromEntries(fields))(value, path);
    const { range, cone } = value as JointSettings;
    checkSettings(type, value as JointSettings, path);
    if ((range || cone) && !axis) expected(path, 'no limits, since the joint has no `axis`', range ?? cone);
  };
}

/** Checks a definition that has passed `jointField`. */
export function checkJoint(given: JointDefinition, path: string, kindOf: (id: string) => Kind | undefined): void {
  const { type, from = null, to } = given;
  checkSettings(type, given, path);
  if (type === 'hinge' || type === 'slider' || given.range || given.cone) direction(given.axis, `${path}.axis`);
  const kinds = (from === null ? (['to'] as const) : (['from', 'to'] as const)).map((end) => {
    const kind = kindOf(given[end] as string) ?? expected(`${path}.${end}`, "an object's id", given[end]);
    for (const part of Array.from(given[`${end}Anchor`] ?? [])) length(part, `${path}.${end}Anchor`);
    if (kind.resizable) expected(`${path}.${end}`, 'an object that hands cannot resize', given[end]);
    return kind;
  });
  if (from === to) expected(`${path}.to`, 'another object than `from`', to);
  if (!kinds.some(({ falls }) => falls)) expected(`${path}.to`, 'a loose object with a body, at one end at least', to);
}

export const jointsChecks: MechanicChecks = {
  world: { joints: named(jointField, MAX_JOINTS) },
  checkWorld({ starts, definition: { joints = {} } }): void {
    const kinds = new Map(starts.map(({ id, kind }) => [id, kind]));
    const counts = new Map<string, number>();
    const assemblies = new Map<string, Set<string>>();
    for (const [id, given] of Object.entries(joints)) {
      const path = `joints.${id}`;
      if (!/^[^#]/.test(id) || id.length > 256) expected(path, 'a short id that does not start with #', id);
      checkJoint(given, path, (end) => kinds.get(end));
      const bodies = [given.from ?? [], given.to].flat().filter((end) => kinds.get(end)?.body);
      const assembly = new Set(bodies.flatMap((end) => [...(assemblies.get(end) ?? [end])]));
      if (assembly.size > MAX_ASSEMBLY) expected(path, `at most ${MAX_ASSEMBLY} bodies in an assembly`, assembly.size);
      for (const member of assembly) assemblies.set(member, assembly);
      for (const end of bodies) {
        const count = (counts.get(end) ?? 0) + 1;
        if (count > MAX_JOINTS_EACH) expected(path, `at most ${MAX_JOINTS_EACH} joints on ${end}`, count);
        counts.set(end, count);
      }
    }
  },
};
