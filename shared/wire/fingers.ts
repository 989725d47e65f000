import type { BitReader, BitWriter } from './bits.ts';
import { HAND_WORDS } from './packets.ts';

export const FINGERS = 5;
export const TIP_BITS = 7;
export const BEND_BITS = 5;
export const PALM_BITS = 6;
/** A word that has not been sent yet. */
export const UNKNOWN = -1;

/** With the bit that ends a hand, 20 bytes. */
const BUDGET_BITS = 159;
const PALM_WORD_BITS = 1 + 4 + 3 * PALM_BITS;

/** Sends a hand's words as they change. Every tip always fits; the palm, which hardly changes, takes what is left. */
export class FingerCoder {
  readonly words = new Int32Array(HAND_WORDS).fill(UNKNOWN);
  #turn = 0;

  /** Whether some word has yet to be sent. */
  get isPartial(): boolean {
    return this.words.includes(UNKNOWN);
  }

  write(writer: BitWriter, wanted: Int32Array): void {
    const { words } = this;
    const limit = writer.length + BUDGET_BITS;
    for (let i = 0; i < FINGERS; i++) {
      const word = wanted[i] as number;
      const changed = word !== words[i] && word !== UNKNOWN;
      writer.writeFlag(changed);
      if (!changed) continue;
      writer.write(word, 3 * TIP_BITS);
      writer.write(word >> (3 * TIP_BITS), BEND_BITS);
      words[i] = word;
    }
    for (let tried = FINGERS; tried < HAND_WORDS && writer.length + PALM_WORD_BITS <= limit; tried++) {
      this.#turn = (this.#turn + 1) % (HAND_WORDS - FINGERS);
      const word = wanted[FINGERS + this.#turn] as number;
      if (word === words[FINGERS + this.#turn] || word === UNKNOWN) continue;
      writer.writeFlag(true);
      writer.write(this.#turn, 4);
      writer.write(word, 3 * PALM_BITS);
      words[FINGERS + this.#turn] = word;
    }
    writer.writeFlag(false);
  }

  read(reader: BitReader): void {
    const { words } = this;
    for (let i = 0; i < FINGERS; i++) {
      if (reader.readFlag()) words[i] = reader.read(3 * TIP_BITS) | (reader.read(BEND_BITS) << (3 * TIP_BITS));
    }
    while (reader.readFlag()) words[FINGERS + reader.read(4)] = reader.read(3 * PALM_BITS);
  }
}
