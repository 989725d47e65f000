import * as vec3 from 'gl-matrix/esm/vec3.js';
import * as quat from '../../shared/math/quat.ts';
import { newVec3, type Quat, type ReadonlyVec3 } from '../../shared/math/vectors.ts';

const x = newVec3();
const y = newVec3();
const z = newVec3();

/** The rotation that points -Z from one point to another, with +Y as near to `up` as it can be. */
export function pointing(out: Quat, from: ReadonlyVec3, to: ReadonlyVec3, up: ReadonlyVec3): Quat {
  vec3.normalize(z, vec3.subtract(z, from, to));
  vec3.normalize(x, vec3.cross(x, up, z));
  vec3.cross(y, z, x);
  // Worked out from the largest component, since the others may be zero.
  if (x[0] + y[1] + z[2] > 0) quat.set(out, y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]);
  else if (x[0] > y[1] && x[0] > z[2]) quat.set(out, 1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]);
  else if (y[1] > z[2]) quat.set(out, x[1] + y[0], 1 + y[1] - x[0] - z[2], y[2] + z[1], z[0] - x[2]);
  else quat.set(out, z[0] + x[2], y[2] + z[1], 1 + z[2] - x[0] - y[1], x[1] - y[0]);
  return quat.normalize(out, out);
}

/** The shortest turn between two directions of length 1. */
export function arc(out: Quat, from: ReadonlyVec3, to: ReadonlyVec3): Quat {
  vec3.cross(x, from, to);
  return quat.normalize(out, quat.set(out, x[0], x[1], x[2], Math.max(1e-9, 1 + vec3.dot(from, to))));
}
