// Rotations, under gl-matrix's names. Its own file brings 0.5 kB of unused code into a page, which no bundler can drop.
import type { Numbers, Quat, ReadonlyQuat } from './vectors.ts';

/** Nearer than this, two rotations are blended along a straight line. */
const NEARLY_SAME = 1 - 1e-6;

export function set(out: Quat, x: number, y: number, z: number, w: number): Quat {
  out[0] = x;
  out[1] = y;
  out[2] = z;
  out[3] = w;
  return out;
}

export function copy(out: Quat, q: ReadonlyQuat): Quat {
  return set(out, q[0], q[1], q[2], q[3]);
}

export function conjugate(out: Quat, q: ReadonlyQuat): Quat {
  return set(out, -q[0], -q[1], -q[2], q[3]);
}

export function dot(a: ReadonlyQuat, b: ReadonlyQuat): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

export function squaredLength(q: ReadonlyQuat): number {
  return dot(q, q);
}

export function exactEquals(a: ReadonlyQuat, b: ReadonlyQuat): boolean {
  return a[0] === b[0] && a[1] === b[1] && a[2] === b[2] && a[3] === b[3];
}

export function normalize(out: Quat, q: ReadonlyQuat): Quat {
  const by = 1 / Math.sqrt(dot(q, q) || 1);
  return set(out, q[0] * by, q[1] * by, q[2] * by, q[3] * by);
}

/** `b`, and then `a`. */
export function multiply(out: Quat, a: ReadonlyQuat, b: ReadonlyQuat): Quat {
  return set(
    out,
    a[0] * b[3] + a[3] * b[0] + a[1] * b[2] - a[2] * b[1],
    a[1] * b[3] + a[3] * b[1] + a[2] * b[0] - a[0] * b[2],
    a[2] * b[3] + a[3] * b[2] + a[0] * b[1] - a[1] * b[0],
    a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
  );
}

/** The short way round, at a steady rate. */
export function slerp(out: Quat, a: ReadonlyQuat, b: ReadonlyQuat, t: number): Quat {
  const cosine = dot(a, b);
  let ofA = 1 - t;
  let ofB = t;
  if (Math.abs(cosine) < NEARLY_SAME) {
    const angle = Math.acos(Math.abs(cosine));
    ofA = Math.sin(ofA * angle) / Math.sin(angle);
    ofB = Math.sin(ofB * angle) / Math.sin(angle);
  }
  if (cosine < 0) ofB = -ofB;
  return set(out, ofA * a[0] + ofB * b[0], ofA * a[1] + ofB * b[1], ofA * a[2] + ofB * b[2], ofA * a[3] + ofB * b[3]);
}

/** Of a column-major matrix with no scale. `stride` is the length of a column. */
export function fromMatrix(out: Quat, matrix: Numbers, stride: 3 | 4): Quat {
  const at = (row: number, column: number): number => matrix[(column % 3) * stride + (row % 3)] as number;
  const trace = at(0, 0) + at(1, 1) + at(2, 2);
  // Everything is worked out from the largest component, since the others may be zero.
  let i = 0;
  for (let next = 1; next < 3; next++) if (at(next, next) > at(i, i)) i = next;
  if (trace > at(i, i)) {
    set(out, at(2, 1) - at(1, 2), at(0, 2) - at(2, 0), at(1, 0) - at(0, 1), 1 + trace);
  } else {
    out[i] = 1 + 2 * at(i, i) - trace;
    out[(i + 1) % 3] = at(i, i + 1) + at(i + 1, i);
    out[(i + 2) % 3] = at(i, i + 2) + at(i + 2, i);
    out[3] = at(i + 2, i + 1) - at(i + 1, i + 2);
  }
  return normalize(out, out);
}
