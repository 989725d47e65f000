import * as quat from '../math/quat.ts';
import { isFiniteVector, newQuat, type Quat, type Vec3 } from '../math/vectors.ts';
import { expected, type Field, finite, integerFrom, numberFrom, vector } from './basic-fields.ts';
import { describe, isPlainObject } from './json.ts';
import { MAX_TAGS } from './limits.ts';
import { type Place, type Spot, spotOf } from './places.ts';

export * from './basic-fields.ts';

/** A counter or an id number. */
export const count: Field<number> = /* @__PURE__ */ integerFrom(0, 2 ** 31 - 1);

export const positive: Field<number> = (value, path) =>
  Number.isFinite(value) && (value as number) > 0 ? (value as number) : expected(path, 'a number above 0', value);

export const nonNegative: Field<number> = (value, path) => numberFrom(0, Infinity)(finite(value, path), path);

export const text: Field<string> = (value, path) =>
  typeof value === 'string' ? value : expected(path, 'a string', value);

/** Part of a stored row's key. That is kept as UTF-8, which cannot hold half a character. */
export const rowName: Field<string> = (value, path) =>
  typeof value === 'string' && /^\P{Surrogate}{0,256}$/u.test(value)
    ? value
    : expected(path, 'a string of at most 256 whole characters', value);

export const rotation: Field<Quat> = (value, path) => {
  const result = isFiniteVector(value, 4) ? newQuat(value) : null;
  if (!result || quat.squaredLength(result) < 1e-12)
    return expected(path, 'a quaternion [x, y, z, w] that is not zero', value);
  quat.normalize(result, result);
  return result;
};

export function oneOf<const T>(...choices: readonly T[]): Field<T> {
  return (value, path) => {
    if (choices.includes(value as T)) return value as T;
    const shown = choices.slice(0, 12).map(describe).join(', ');
    return expected(path, choices.length ? `one of ${shown}${choices.length > 12 ? ', …' : ''}` : 'nothing', value);
  };
}

/** The entry with this name. */
export function pick<T extends { readonly name: string }>(entries: readonly T[], name: unknown, path: string): T {
  const entry = entries.find((candidate) => candidate.name === name);
  if (!entry) oneOf(...entries.map((candidate) => candidate.name))(name, path);
  return entry as T;
}

export function optional<T>(field: Field<T>): Field<T | null> {
  return (value, path) => (value === undefined ? null : field(value, path));
}

export function orNull<T>(field: Field<T>): Field<T | null> {
  return (value, path) => (value === null ? null : field(value, path));
}

export function orElse<T>(field: Field<T>, fallback: unknown): Field<T> {
  return (value, path) => field(value === undefined ? fallback : value, path);
}

export function listOf<T>(field: Field<T>, min = 0, max = Infinity): Field<T[]> {
  const what = max < Infinity ? `a list of ${min} to ${max}` : min > 0 ? `a list of at least ${min}` : 'a list';
  return (value, path) =>
    Array.isArray(value) && value.length >= min && value.length <= max
      ? Array.from(value, (item, i) => field(item, `${path}[${i}]`))
      : expected(path, what, value);
}

export function pair<A, B>(first: Field<A>, second: Field<B>): Field<[A, B]> {
  return (value, path) => {
    const [a, b] = listOf((item) => item, 2, 2)(value, path);
    return [first(a, `${path}[0]`), second(b, `${path}[1]`)];
  };
}

export const range: Field<[number, number]> = (value, path) => {
  const [low, high] = listOf(finite, 2, 2)(value, path) as [number, number];
  return low < high ? [low, high] : expected(path, 'the lower number first', value);
};

/** An object whose keys are names. */
export function named(field: Field<unknown>, max = Infinity): Field<unknown[]> {
  return (value, path) => {
    if (!isPlainObject(value)) return expected(path, 'an object', value);
    const names = Object.keys(value).sort();
    if (names.length > max) expected(path, `at most ${max} entries`, names.length);
    return names.map((name) => field(value[name], `${path}.${name}`));
  };
}

/** An object with these keys and no others, since an unknown key is nearly always a typo. */
export function record<Fields extends Record<string, Field<unknown>>>(
  fields: Fields,
): Field<{ -readonly [Key in keyof Fields]: ReturnType<Fields[Key]> }> {
  return (value, path) => {
    if (!isPlainObject(value)) return expected(path || 'the world', 'an object', value);
    const prefix = path ? `${path}.` : '';
    for (const key of Object.keys(value)) {
      if (Object.hasOwn(fields, key)) continue;
      const known = Object.keys(fields).join(', ');
      throw new TypeError(`${prefix}${key}: unknown key; expected ${known ? `one of ${known}` : 'none'}`);
    }
    const entries = Object.entries(fields).map(([key, field]) => [key, field(value[key], prefix + key)]);
    return Object.fromEntries(entries);
  };
}

/** A part of a definition. Each of its `keys` may be left out, and none of `required`. */
export function settings(
  keys: Record<string, Field<unknown>>,
  required: Record<string, Field<unknown>> = {},
): Field<object> {
  const optionals = Object.entries(keys).map(([key, field]) => [key, optional(field)]);
  return record({ ...required, ...Object.fromEntries(optionals) });
}

export const offsetFields: { position: Field<Vec3>; rotation: Field<Quat> } = {
  position: /* @__PURE__ */ orElse(vector, [0, 0, 0]),
  rotation: /* @__PURE__ */ orElse(rotation, [0, 0, 0, 1]),
};

export const velocityFields: { linear: Field<Vec3>; angular: Field<Vec3> } = {
  linear: /* @__PURE__ */ orElse(vector, [0, 0, 0]),
  angular: /* @__PURE__ */ orElse(vector, [0, 0, 0]),
};

export const velocity: Field<{ linear: Vec3; angular: Vec3 }> = /* @__PURE__ */ record(velocityFields);

export const scale: Field<number> = /* @__PURE__ */ numberFrom(0.01, 1000);

export function callback<T>(): Field<T> {
  return (value, path) => (typeof value === 'function' ? (value as T) : expected(path, 'a function', value));
}

export const placeField: Field<Spot> = (value, path) => {
  (isPlainObject(value) ? settings({ rotation }, { position: vector }) : vector)(value, path);
  return spotOf(value as Place);
};

export const tagsField: Field<string[]> = /* @__PURE__ */ listOf(rowName, 0, MAX_TAGS);
