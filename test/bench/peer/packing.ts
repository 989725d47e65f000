// The peer's poses: 16 bits a coordinate at 1 mm, and 32 bits a rotation.

export const PARTS = ['head', 'left', 'right'];
/** Each part's fields in a player's schema, from `hx` to `rr`. */
export const FIELDS = PARTS.map(([letter]) => [...'xyzr'].map((field) => letter + field));
export const POSE_BYTES = 10;
export const REACH = 32.767;
const STEPS = 1023;

/** The three smallest components in 10 bits each, and which one is left out. */
export function packRotation(rotation: ArrayLike<number>): number {
  let largest = 0;
  for (let i = 1; i < 4; i++) if (Math.abs(rotation[i]) > Math.abs(rotation[largest])) largest = i;
  const sign = Math.sign(rotation[largest]);
  const exact = [0, 1, 2, 3].filter((i) => i !== largest).map((i) => (sign * rotation[i] * Math.SQRT1_2 + 0.5) * STEPS);
  // Plain rounding can be off by 0.27 degrees. The best of the eight neighbours does better.
  let best = { packed: 0, closeness: -1 };
  for (let ups = 0; ups < 8; ups++) {
    const steps = exact.map((value, i) => Math.max(0, Math.min(STEPS, Math.floor(value) + ((ups >> i) & 1))));
    const packed = steps.reduce((bits, step) => bits * 1024 + step, largest);
    const closeness = Math.abs(unpackRotation(packed).reduce((sum, value, i) => sum + value * rotation[i], 0));
    if (closeness > best.closeness) best = { packed, closeness };
  }
  return best.packed;
}

export function unpackRotation(packed: number): number[] {
  const rest = [20, 10, 0].map((shift) => (((packed >>> shift) & STEPS) / STEPS - 0.5) * Math.SQRT2);
  return rest.toSpliced(packed >>> 30, 0, Math.sqrt(Math.max(0, 1 - rest[0] ** 2 - rest[1] ** 2 - rest[2] ** 2)));
}

/** The message's type says which parts are tracked, so that costs no byte. */
export function packBody(body): { tracked: number; bytes: Uint8Array } {
  const poses = PARTS.map((part) => body[part]).filter(Boolean);
  const view = new DataView(new ArrayBuffer(poses.length * POSE_BYTES));
  for (const [i, { position, rotation }] of poses.entries()) {
    for (const axis of [0, 1, 2]) view.setInt16(i * POSE_BYTES + 2 * axis, Math.round(position[axis] * 1000));
    view.setUint32(i * POSE_BYTES + 6, packRotation(rotation));
  }
  const tracked = PARTS.reduce((mask, part, i) => mask | (body[part] ? 1 << i : 0), 0);
  return { tracked, bytes: new Uint8Array(view.buffer) };
}
