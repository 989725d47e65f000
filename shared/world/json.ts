/** Anything that survives `JSON.stringify`. */
export type Json = null | boolean | number | string | readonly Json[] | Data;
/** A game's own state on an object, a player or the room. */
export interface Data {
  readonly [key: string]: Json;
}

export const MAX_DATA_BYTES = 16_384;
const MAX_DATA_DEPTH = 32;

/** A frozen deep copy, so that the caller cannot change stored state afterwards. Throws on what JSON would lose. */
export function copyJson(value: unknown, path: string): Json {
  const copy = copyLevel(value, path, 0);
  const bytes = jsonBytes(copy);
  if (bytes > MAX_DATA_BYTES) {
    throw new RangeError(`${path}: DataTooLarge: ${bytes} bytes as JSON, and the limit is ${MAX_DATA_BYTES}`);
  }
  return copy;
}

export function copyData(value: unknown, path: string): Data {
  if (!isPlainObject(value)) throw new TypeError(`${path}: expected an object, got ${describe(value)}`);
  return copyJson(value, path) as Data;
}

function copyLevel(value: unknown, path: string, depth: number): Json {
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'number' && Number.isFinite(value)) return value + 0;
  const isList = Array.isArray(value) || value instanceof Float32Array || value instanceof Float64Array;
  if (!isList && !isPlainObject(value)) throw new TypeError(`${path}: expected JSON, got ${describe(value)}`);
  if (depth >= MAX_DATA_DEPTH) throw new RangeError(`${path}: DataTooDeep: nested over ${MAX_DATA_DEPTH} levels`);
  if (isList) {
    return Object.freeze(Array.from(value as unknown[], (item, i) => copyLevel(item, `${path}[${i}]`, depth + 1)));
  }
  // fromEntries defines own properties, so a key such as __proto__ stays a key.
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.freeze(
    Object.fromEntries(entries.map(([key, item]) => [key, copyLevel(item, `${path}.${key}`, depth + 1)])),
  );
}

/** The size that limits are set on: UTF-8 bytes, not characters. */
export function jsonBytes(value: unknown): number {
  return new TextEncoder().encode(JSON.stringify(value)).length;
}

export function sameData(a: Data, b: Data): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** A short form of any value, for error messages. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 60));
  if (typeof value === 'function') return 'a function';
  if (Array.isArray(value)) {
    const flat = value.length <= 4 && value.every((item) => !Array.isArray(item));
    return flat ? `[${value.map(describe).join(', ')}]` : `a list of ${value.length}`;
  }
  if (typeof value !== 'object' || value === null) return String(value);
  return isPlainObject(value) ? 'an object' : `an instance of ${value.constructor?.name}`;
}
