// The checks that every page has. The rest are in fields.ts, which a page loads only with a mechanic that needs them.
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { isFiniteVector, newVec3, type Vec3 } from '../math/vectors.ts';
import { describe } from './json.ts';
import { MAX_COORDINATE } from './limits.ts';

/** Checks one piece of outside input and returns it in its final form, or throws an error that gives the path. */
export type Field<T> = (value: unknown, path: string) => T;

export function expected(path: string, what: string, value: unknown): never {
  throw new TypeError(`${path}: expected ${what}, got ${describe(value)}`);
}

export function numberFrom(min: number, max: number): Field<number> {
  const what = max === Infinity ? `a number of at least ${min}` : `a number from ${min} to ${max}`;
  return (value, path) =>
    typeof value === 'number' && value >= min && value <= max ? value : expected(path, what, value);
}

export function integerFrom(min: number, max: number): Field<number> {
  return (value, path) =>
    Number.isInteger(value) ? numberFrom(min, max)(value, path) : expected(path, 'a whole number', value);
}

export const finite: Field<number> = (value, path) =>
  Number.isFinite(value) ? (value as number) : expected(path, 'a finite number', value);

export const flag: Field<boolean> = (value, path) =>
  typeof value === 'boolean' ? value : expected(path, 'true or false', value);

export const vector: Field<Vec3> = (value, path) => {
  if (!isFiniteVector(value, 3)) return expected(path, 'three finite numbers', value);
  const result = newVec3(value);
  return result.every((part) => Math.abs(part) <= MAX_COORDINATE)
    ? result
    : expected(path, `three numbers within ±${MAX_COORDINATE}`, value);
};

export const direction: Field<Vec3> = (value, path) => {
  const result = vector(value, path);
  if (vec3.length(result) < 1e-9) expected(path, 'a direction that is not zero', value);
  vec3.normalize(result, result);
  return result;
};
