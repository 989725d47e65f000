/** Bytes that are not a message. The connection that sent them is closed. */
export class MalformedError extends Error {}

/** Writes bits, lowest first. */
export class BitWriter {
  /** Every platform that runs this is little-endian, so the words' bytes are in order. */
  #words = new Int32Array(32);
  length = 0;

  /** At most 24 bits at a time. */
  write(value: number, count: number): void {
    this.#put(value & ((1 << count) - 1), count);
  }

  writeFlag(value: boolean): void {
    this.write(value ? 1 : 0, 1);
  }

  /** Four bits at a time, each group followed by whether another comes. */
  writeUint(value: number): void {
    // A negative number would set the bit that says that more follows, and the reader would lose its place for good.
    let rest = Math.max(0, value);
    for (; rest >= 16; rest = Math.floor(rest / 16)) this.write(16 | (rest % 16), 5);
    this.write(rest, 5);
  }

  append(other: BitWriter): void {
    for (let at = 0; at < other.length; at += 32)
      this.#put(other.#words[at >>> 5] as number, Math.min(32, other.length - at));
  }

  clear(): this {
    this.length = 0;
    return this;
  }

  toBytes(): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.#words.buffer, 0, (this.length + 7) >>> 3).slice();
  }

  /** `word` has no bit set past `count`, and so neither has the last of the words. */
  #put(word: number, count: number): void {
    const at = this.length >>> 5;
    const used = this.length & 31;
    let words = this.#words;
    if (at + 2 > words.length) {
      this.#words = new Int32Array(2 * words.length);
      this.#words.set(words);
      words = this.#words;
    }
    words[at] = ((words[at] as number) & ~(-1 << used)) | (word << used);
    // In two steps, because a shift by 32 is a shift by 0.
    words[at + 1] = (word >>> 1) >>> (31 - used);
    this.length += count;
  }
}

export class BitReader {
  readonly #bytes: Uint8Array;
  #position = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get remaining(): number {
    return this.#bytes.length * 8 - this.#position;
  }

  /** At most 24 bits at a time. */
  read(count: number): number {
    if (count > this.remaining) throw new MalformedError('the message ends too soon');
    let at = this.#position >>> 3;
    const used = this.#position & 7;
    let word = 0;
    for (let got = 0; got < used + count; got += 8) word |= (this.#bytes[at++] as number) << got;
    this.#position += count;
    return (word >>> used) & ((1 << count) - 1);
  }

  readFlag(): boolean {
    return this.read(1) === 1;
  }

  readUint(): number {
    let value = 0;
    for (let unit = 1; unit < 2 ** 48; unit *= 16) {
      const group = this.read(5);
      value += (group & 15) * unit;
      if (group < 16) return value;
    }
    throw new MalformedError('a number is too large');
  }

  /** Only padding may be left. */
  finish(): void {
    if (this.remaining >= 8 || this.read(this.remaining) !== 0)
      throw new MalformedError('the message goes on too long');
  }
}

/** Interleaves negative and positive numbers, so that small ones stay small. */
export function zigzag(value: number): number {
  return value < 0 ? -2 * value - 1 : 2 * value;
}

export function unzigzag(value: number): number {
  return value & 1 ? -(value + 1) / 2 : value / 2;
}
