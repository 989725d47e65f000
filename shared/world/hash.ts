/** FNV-1a. The order of keys does not count, and nor does a key with no value. */
export function hashData(value: unknown): number {
  const float = new Float32Array(1);
  const floatBits = new Uint32Array(float.buffer);
  let hash = 0x811c9dc5;

  function mix(word: number): void {
    for (let shift = 0; shift < 32; shift += 8) hash = Math.imul(hash ^ ((word >>> shift) & 0xff), 0x01000193);
  }

  function visit(item: unknown): void {
    if (typeof item === 'number') {
      // Engines differ in the last digits of sines and cosines, and a world may well be laid out with them.
      float[0] = Math.round(item * 1e6) / 1e6 + 0;
      mix(floatBits[0] as number);
    } else if (Array.isArray(item) || ArrayBuffer.isView(item)) {
      for (const part of item as Iterable<unknown>) visit(part);
      mix(1);
    } else if (typeof item === 'object' && item !== null) {
      for (const [key, part] of Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) {
        if (part === undefined) continue;
        visit(key);
        visit(part);
      }
      mix(2);
    } else {
      // Bundlers rewrite a function's source, so only its presence counts.
      const text = typeof item === 'function' ? 'function' : String(item);
      for (let i = 0; i < text.length; i++) mix(text.charCodeAt(i));
      mix(3);
    }
  }

  visit(value);
  return hash >>> 0;
}
