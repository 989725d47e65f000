/** x, y and z in metres. Right-handed, +Y up, -Z forward. */
export type Vec3 = [number, number, number];
/** A rotation as x, y, z, w. */
export type Quat = [number, number, number, number];
/** What the API gives for a position or a velocity. */
export type ReadonlyVec3 = Readonly<Vec3>;
/** What the API gives for a rotation. */
export type ReadonlyQuat = Readonly<Quat>;
/** An array, a typed array or a gl-matrix value. */
export type Numbers = ArrayLike<number>;

export const ORIGIN: ReadonlyVec3 = [0, 0, 0];
export const UP: ReadonlyVec3 = [0, 1, 0];
export const FORWARD: ReadonlyVec3 = [0, 0, -1];
/** Both ways along each axis. */
export const AXIS_DIRECTIONS: readonly ReadonlyVec3[] = [
  [1, 0, 0],
  [-1, 0, 0],
  [0, 1, 0],
  [0, -1, 0],
  [0, 0, 1],
  [0, 0, -1],
];
export const RADIANS_PER_DEGREE: number = Math.PI / 180;

// Plain arrays hold doubles; gl-matrix's own constructors would round to 32 bits.
export function newVec3(from: Numbers = ORIGIN): Vec3 {
  return [from[0] as number, from[1] as number, from[2] as number];
}

export function newQuat(from?: Numbers): Quat {
  return from ? [from[0] as number, from[1] as number, from[2] as number, from[3] as number] : [0, 0, 0, 1];
}

export function isFiniteVector(value: unknown, length: number): value is Numbers {
  if (typeof value !== 'object' || value === null || (value as Numbers).length !== length) return false;
  for (let i = 0; i < length; i++) if (!Number.isFinite((value as Numbers)[i])) return false;
  return true;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

/** 0 at `low`, 1 at `high`, with no kink at either. */
export function smoothstep(low: number, high: number, value: number): number {
  const t = clamp((value - low) / (high - low), 0, 1);
  return t * t * (3 - 2 * t);
}

export function clampLength(vector: Vec3, max: number): void {
  const length = Math.hypot(vector[0], vector[1], vector[2]);
  if (length <= max) return;
  for (let i = 0; i < 3; i++) vector[i] = (vector[i] as number) * (max / length);
}

/** The shortest turn from one rotation to another, as its axis times its angle, in room space. */
export function turnBetween(out: Vec3, from: ReadonlyQuat, to: ReadonlyQuat): Vec3 {
  const x = to[0] * from[3] - to[3] * from[0] - to[1] * from[2] + to[2] * from[1];
  const y = to[1] * from[3] - to[3] * from[1] - to[2] * from[0] + to[0] * from[2];
  const z = to[2] * from[3] - to[3] * from[2] - to[0] * from[1] + to[1] * from[0];
  const w = to[3] * from[3] + to[0] * from[0] + to[1] * from[1] + to[2] * from[2];
  const sine = Math.sqrt(x * x + y * y + z * z);
  const factor = sine < 1e-12 ? 0 : ((w < 0 ? -2 : 2) * Math.atan2(sine, Math.abs(w))) / sine;
  out[0] = x * factor;
  out[1] = y * factor;
  out[2] = z * factor;
  return out;
}

/** The rotation about `turn` by `factor` times its length. */
export function rotationFromTurn(out: Quat, turn: ReadonlyVec3, factor: number): Quat {
  const length = Math.sqrt(turn[0] * turn[0] + turn[1] * turn[1] + turn[2] * turn[2]);
  const sine = length < 1e-12 ? 0 : Math.sin((length * factor) / 2) / length;
  out[0] = turn[0] * sine;
  out[1] = turn[1] * sine;
  out[2] = turn[2] * sine;
  out[3] = Math.cos((length * factor) / 2);
  return out;
}

export function angleBetween(a: ReadonlyQuat, b: ReadonlyQuat): number {
  return 2 * Math.acos(Math.min(1, Math.abs(a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3])));
}

/** The part of a rotation that is about +Y. Unlike a forward vector, it holds when looking straight down. */
export function yawOf(out: Quat, rotation: ReadonlyQuat): Quat {
  const length = Math.sqrt(rotation[1] * rotation[1] + rotation[3] * rotation[3]);
  out[0] = 0;
  out[2] = 0;
  out[1] = length < 1e-6 ? 0 : rotation[1] / length;
  out[3] = length < 1e-6 ? 1 : rotation[3] / length;
  return out;
}
