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
export const MAX_PREDICTED_GAP_MS = 250;

export const POSE_CHANNELS = 7;
const PER_METRE = 1000;
/** Rounding four components to this leaves at most 0.23 degrees. */
const PER_UNIT_ROTATION = 512;

/** Rounds a pose as the wire does. */
export function roundPose({ position, rotation }: MutablePose): void {
  for (let i = 0; i < 3; i++) position[i] = Math.round((position[i] as number) * PER_METRE) / PER_METRE;
  for (let i = 0; i < 4; i++) rotation[i] = Math.round((rotation[i] as number) * PER_UNIT_ROTATION) / PER_UNIT_ROTATION;
}

const predicted = new Float64Array(POSE_CHANNELS + 1);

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
    const blind = this.#predict(gapMs);
    for (let i = 0; i < this.#channels; i++) {
      const error = zigzag((this.values[i] as number) - (predicted[i] as number));
      const shift = this.#shift(i);
      const quotient = blind ? ESCAPE : Math.min(ESCAPE, Math.floor(error / (1 << shift)));
      if (!blind) writer.write((1 << quotient) - 1, Math.min(ESCAPE, quotient + 1));
      if (quotient < ESCAPE) writer.write(error, shift);
      else writer.writeUint(error);
      this.#learn(i, blind ? null : error, gapMs);
    }
    this.#finish(gapMs);
  }

  read(reader: BitReader, gapMs: number): void {
    const blind = this.#predict(gapMs);
    for (let i = 0; i < this.#channels; i++) {
      const shift = this.#shift(i);
      let quotient = blind ? ESCAPE : 0;
      while (quotient < ESCAPE && reader.readFlag()) quotient++;
      const error = quotient < ESCAPE ? (quotient << shift) + reader.read(shift) : reader.readUint();
      const value = (predicted[i] as number) + unzigzag(error);
      if (Math.abs(value) > MAX_VALUE) throw new MalformedError('a sample is out of range');
      this.values[i] = value;
      this.#learn(i, blind ? null : error, gapMs);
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

  /** Fills `predicted`. Returns true if there was no step to go by, and then errors are written as plain numbers. */
  #predict(gapMs: number): boolean {
    const { state } = this;
    const channels = this.#channels;
    const lastGapMs = state[channels * 3] as number;
    const blind = gapMs > 0 && (lastGapMs <= 0 || gapMs > MAX_PREDICTED_GAP_MS);
    // Whole milliseconds make an even pace look uneven.
    const ratio = blind || gapMs === 0 ? 0 : Math.abs(gapMs - lastGapMs) <= 2 ? 1 : Math.min(3, gapMs / lastGapMs);
    // A steady spin goes round a circle, so each step bends inwards by the square of the angle.
    let bend = 0;
    for (let i = 3; i < POSE_CHANNELS && channels >= POSE_CHANNELS; i++) {
      const step = (state[channels + i] as number) / PER_UNIT_ROTATION;
      bend += (step * step * ratio * (ratio + 1)) / 2;
    }
    for (let i = 0; i < channels; i++) {
      const last = state[i] as number;
      const inwards = i >= 3 && i < POSE_CHANNELS ? last * Math.min(2, bend) : 0;
      predicted[i] = last + Math.round((state[channels + i] as number) * ratio - inwards);
    }
    return blind;
  }

  #shift(channel: number): number {
    const mean = this.state[this.#channels * 2 + channel] as number;
    return clamp(31 - Math.clz32(mean / MEAN_UNIT), 0, 16);
  }

  #learn(channel: number, error: number | null, gapMs: number): void {
    const { state } = this;
    const value = this.values[channel] as number;
    if (gapMs > 0) state[this.#channels + channel] = value - (state[channel] as number);
    state[channel] = value;
    if (error === null) return;
    const at = this.#channels * 2 + channel;
    const mean = state[at] as number;
    // One wild sample must not spoil the code for the next dozen.
    state[at] = mean + ((Math.min(error * MEAN_UNIT, mean * 6 + 8 * MEAN_UNIT, 2 ** 24) - mean) >> 2);
  }

  #finish(gapMs: number): void {
    if (gapMs > 0) this.state[this.#channels * 3] = gapMs > MAX_PREDICTED_GAP_MS ? 0 : gapMs;
  }
}
