import type { MutablePose, Pose } from '../math/pose.ts';
import { clamp } from '../math/vectors.ts';
import { type BitReader, type BitWriter, MalformedError, unzigzag, zigzag } from './bits.ts';

const MAX_VALUE = 2 ** 29;
/** A quotient this large is written as a plain number instead. */
const ESCAPE = 10;
/** Means are kept in sixteenths, and each sample moves one a quarter of the way. */
const MEAN_UNIT = 16;
const FIRST_MEAN = 2 * MEAN_UNIT;
/** Over a longer gap, the last step says nothing about the next. */
const MAX_PREDICTED_GAP_MS = 250;

export const POSE_CHANNELS = 7;
const PER_METRE = 1000;
/** Rounding four components to this leaves at most 0.23 degrees. */
const PER_UNIT_ROTATION = 512;

/**
 * Codes a stream of whole-number samples. Each channel is predicted from its last two values, and the
 * error is written in a Rice code that follows its recent size. A socket neither loses nor reorders,
 * so writer and reader stay in step without acknowledgements.
 */
export class Track {
  /** Fill before `write`; filled by `read`. */
  readonly values: Int32Array;
  /** For each channel its last value, last step and mean error; then the last step's duration. */
  readonly state: Int32Array;
  readonly #channels: number;

  constructor(channels: number) {
    this.#channels = channels;
    this.values = new Int32Array(channels);
    this.state = new Int32Array(channels * 3 + 1);
    this.reset();
  }

  reset(): void {
    this.state.fill(0).fill(FIRST_MEAN, this.#channels * 2, this.#channels * 3);
    this.values.fill(0);
  }

  restore(state: readonly number[]): void {
    if (state.length !== this.state.length) throw new MalformedError("a track's state has the wrong length");
    this.state.set(state);
    this.values.set(this.state.subarray(0, this.#channels));
  }

  /** A gap of Infinity stands for a jump, or a first sample. */
  write(writer: BitWriter, gapMs: number): void {
    const ratio = this.#ratio(gapMs);
    for (let i = 0; i < this.#channels; i++) {
      const error = zigzag((this.values[i] as number) - this.#predict(i, ratio));
      const shift = this.#shift(i);
      const quotient = Math.floor(error / (1 << shift));
      if (quotient < ESCAPE) {
        writer.write((1 << quotient) - 1, quotient + 1);
        writer.write(error, shift);
      } else {
        writer.write((1 << ESCAPE) - 1, ESCAPE);
        writer.writeUint(error);
      }
      this.#learn(i, error, gapMs);
    }
    this.#finish(gapMs);
  }

  read(reader: BitReader, gapMs: number): void {
    const ratio = this.#ratio(gapMs);
    for (let i = 0; i < this.#channels; i++) {
      const shift = this.#shift(i);
      let quotient = 0;
      while (quotient < ESCAPE && reader.readFlag()) quotient++;
      const error = quotient < ESCAPE ? (quotient << shift) + reader.read(shift) : reader.readUint();
      const value = this.#predict(i, ratio) + unzigzag(error);
      if (Math.abs(value) > MAX_VALUE) throw new MalformedError('a sample is out of range');
      this.values[i] = value;
      this.#learn(i, error, gapMs);
    }
    this.#finish(gapMs);
  }

  set(channel: number, value: number): void {
    this.values[channel] = clamp(Math.round(value), -MAX_VALUE, MAX_VALUE);
  }

  /** Into the first seven channels, with the rotation's sign kept continuous. */
  setPose({ position, rotation }: Pose): void {
    let agreement = 0;
    for (let i = 0; i < 4; i++) agreement += (rotation[i] as number) * (this.state[3 + i] as number);
    const factor = agreement < 0 ? -PER_UNIT_ROTATION : PER_UNIT_ROTATION;
    for (let i = 0; i < 3; i++) this.set(i, (position[i] as number) * PER_METRE);
    for (let i = 0; i < 4; i++) this.set(3 + i, (rotation[i] as number) * factor);
  }

  /** The rotation is left as it was rounded, so that coding it again loses nothing more. */
  getPose({ position, rotation }: MutablePose): void {
    for (let i = 0; i < 3; i++) position[i] = (this.values[i] as number) / PER_METRE;
    for (let i = 0; i < 4; i++) rotation[i] = (this.values[3 + i] as number) / PER_UNIT_ROTATION;
  }

  #ratio(gapMs: number): number {
    const lastGapMs = this.state[this.#channels * 3] as number;
    if (lastGapMs <= 0 || gapMs > MAX_PREDICTED_GAP_MS) return 0;
    // Whole milliseconds make an even pace look uneven.
    return Math.abs(gapMs - lastGapMs) <= 2 ? 1 : Math.min(3, gapMs / lastGapMs);
  }

  #predict(channel: number, ratio: number): number {
    return (this.state[channel] as number) + Math.round((this.state[this.#channels + channel] as number) * ratio);
  }

  #shift(channel: number): number {
    const mean = this.state[this.#channels * 2 + channel] as number;
    return clamp(31 - Math.clz32(mean / MEAN_UNIT), 0, 16);
  }

  #learn(channel: number, error: number, gapMs: number): void {
    const { state } = this;
    const value = this.values[channel] as number;
    if (gapMs > 0) state[this.#channels + channel] = value - (state[channel] as number);
    state[channel] = value;
    if (gapMs > MAX_PREDICTED_GAP_MS) return;
    const at = this.#channels * 2 + channel;
    const mean = state[at] as number;
    // One wild sample must not spoil the code for the next dozen.
    state[at] = mean + ((Math.min(error * MEAN_UNIT, mean * 6 + 8 * MEAN_UNIT, 2 ** 24) - mean) >> 2);
  }

  #finish(gapMs: number): void {
    if (gapMs > 0) this.state[this.#channels * 3] = gapMs > MAX_PREDICTED_GAP_MS ? 0 : gapMs;
  }
}
