/** Frames are packed by the bit, so text in one may start at any of eight offsets. */
export function textsIn(bytes: Uint8Array): string {
  const shifted = (by: number) =>
    Buffer.from(bytes.map((byte, i) => (byte | ((bytes[i + 1] ?? 0) << 8)) >> by)).toString('latin1');
  return [0, 1, 2, 3, 4, 5, 6, 7].map(shifted).join('\n');
}
