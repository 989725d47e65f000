import type { OffsetDefinition } from '../api/definition.ts';
import type { MutablePose } from '../math/pose.ts';
import * as quat from '../math/quat.ts';
import { newQuat, newVec3 } from '../math/vectors.ts';
import type { Shape } from './shapes.ts';

/** `Given` with every key of `Defaults` filled in. A default of null stands for a setting that is off. */
export type Filled<Given, Defaults> = Omit<Given, keyof Defaults> & {
  readonly [Key in keyof Defaults]: Key extends keyof Given
    ? NonNullable<Given[Key]> | (null extends Defaults[Key] ? null : never)
    : Defaults[Key];
};

export function withDefaults<Given extends object, Defaults extends object>(
  given: Given | undefined,
  defaults: Defaults,
): Filled<Given, Defaults> {
  const filled: Record<string, unknown> = { ...given };
  for (const [key, value] of Object.entries(defaults)) filled[key] ??= value;
  return filled as Filled<Given, Defaults>;
}

/** Named entries in the order of their names, so that the order of a definition's keys does not matter. */
export function byName<Given, Entry>(
  entries: Readonly<Record<string, Given>> = {},
  fill: (given: Given, name: string) => Entry,
): (Entry & { readonly name: string })[] {
  return Object.keys(entries)
    .sort()
    .map((name) => ({ ...fill(entries[name] as Given, name), name }));
}

export function offsetOf({ position, rotation }: OffsetDefinition): MutablePose {
  const pose = { position: newVec3(position), rotation: newQuat(rotation) };
  quat.normalize(pose.rotation, pose.rotation);
  return pose;
}

export function shapeOf(shape: Shape): Shape {
  if (shape.type !== 'compound') return shape;
  return { ...shape, parts: shape.parts.map((part) => ({ ...part, shape: shapeOf(part.shape), ...offsetOf(part) })) };
}
