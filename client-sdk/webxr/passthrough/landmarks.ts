import { headingOf } from '../../../shared/math/heading.ts';
import { isFiniteVector, newQuat, newVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import { MAX_KEY_BYTES } from '../../../shared/mechanics/passthrough/schema.ts';
import { expected, vector } from '../../../shared/world/basic-fields.ts';

/** Two points that are nearer than this, seen from above, give no reliable direction. */
const MIN_SPAN = 0.1;

export interface Mark {
  readonly position: Vec3;
  /** Null for a bare point. */
  readonly heading: number | null;
  /** Null unless it is two points. */
  readonly span: number | null;
}

export function readLandmark(value: unknown, path: string): Mark {
  if (Array.isArray(value) && value.length === 2) return readPair(value, path);
  if (typeof value !== 'object' || !value || !('position' in value))
    return { position: vector(value, path), heading: null, span: null };
  const position = vector(value.position, `${path}.position`);
  const { rotation } = value as { rotation?: unknown };
  if (rotation === undefined) return { position, heading: null, span: null };
  if (!isFiniteVector(rotation, 4)) return expected(`${path}.rotation`, 'a quaternion [x, y, z, w]', rotation);
  return { position, heading: headingOf(newQuat(rotation)), span: null };
}

function readPair(points: unknown[], path: string): Mark {
  const [left, right] = points.map((point, i) => vector(point, `${path}[${i}]`)) as [Vec3, Vec3];
  const [x, y, z] = right.map((value, axis) => value - (left[axis] as number)) as Vec3;
  if (Math.hypot(x, z) < MIN_SPAN) expected(path, `two points at least ${MIN_SPAN} m apart sideways`, Math.hypot(x, z));
  const position = newVec3([left[0] + x / 2, left[1] + y / 2, left[2] + z / 2]);
  return { position, heading: Math.atan2(-z, x), span: Math.hypot(x, y, z) };
}

export function isKey(value: unknown): value is string {
  return typeof value === 'string' && value !== '' && new TextEncoder().encode(value).length <= MAX_KEY_BYTES;
}

export function readCode(value: unknown, path: string): string | null {
  if (value === undefined) return null;
  return isKey(value) ? value : expected(path, `a string of 1 to ${MAX_KEY_BYTES} bytes`, value);
}
