import { MalformedError } from '../../../shared/wire/bits.ts';

/** A large frame on its way in. */
export class Pieces {
  loadedBytes = 0;
  readonly totalBytes: number;
  readonly #parts: Uint8Array[] = [];

  constructor(totalBytes: number) {
    this.totalBytes = totalBytes;
  }

  /** Returns the frame once it is whole. */
  add(part: Uint8Array): Uint8Array | null {
    this.#parts.push(part);
    this.loadedBytes += part.length;
    if (this.loadedBytes > this.totalBytes) throw new MalformedError('a frame is longer than it was said to be');
    if (this.loadedBytes < this.totalBytes) return null;
    const whole = new Uint8Array(this.totalBytes);
    let offset = 0;
    for (const each of this.#parts) {
      whole.set(each, offset);
      offset += each.length;
    }
    return whole;
  }
}
