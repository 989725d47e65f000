/** Bytes that are not a message. The connection that sent them is closed. */
export class MalformedError extends Error {}

/** Writes bits, lowest first. */
export class BitWriter {
  #bytes = new Uint8Array(64);
  length = 0;

  /** At most 24 bits at a time. */
  write(value: number, count: number): void {
    let at = this.length >>> 3;
    const bytes = this.#reserve(at + 4);
    const used = this.length & 7;
    let pending = ((bytes[at] as number) & ((1 << used) - 1)) | ((value & ((1 << count) - 1)) << used);
    for (let left = used + count; left > 0; left -= 8) {
      bytes[at++] = pending;
      pending >>>= 8;
    }
    this.length += count;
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
    const from = other.#bytes;
    const count = (other.length + 7) >>> 3;
    const start = this.length >>> 3;
    const used = this.length & 7;
    const bytes = this.#reserve(start + count + 1);
    let pending = (bytes[start] as number) & ((1 << used) - 1);
    for (let i = 0; i < count; i++) {
      pending |= (from[i] as number) << used;
      bytes[start + i] = pending;
      pending >>>= 8;
    }
    bytes[start + count] = pending;
    this.length += other.length;
  }

  clear(): this {
    this.length = 0;
    return this;
  }

  toBytes(): Uint8Array<ArrayBuffer> {
    return this.#bytes.slice(0, (this.length + 7) >>> 3);
  }

  #reserve(size: number): Uint8Array {
    if (size <= this.#bytes.length) return this.#bytes;
    const larger = new Uint8Array(2 * size);
    larger.set(this.#bytes);
    this.#bytes = larger;
    return larger;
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
  return value % 2 === 1 ? -(value + 1) / 2 : value / 2;
}
