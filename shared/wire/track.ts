import type { MutablePose, Pose } from '../math/pose.ts';
import { clamp } from '../math/vectors.ts';
import { type BitReader, BitWriter, MalformedError, unzigzag, zigzag } from './bits.ts';

const MAX_VALUE = 2 ** 29;
/** A quotient this large is written as a plain number instead. */
const ESCAPE = 10;
/** Means are kept in sixteenths, and each sample moves one a quarter of the way. */
const MEAN_UNIT = 16;
/** Weights start at 0, and each sample moves one by at most half of the rate. */
const WEIGHT_UNIT = 4096;
const LEARNING_RATE = 256;
/** Over a longer gap, the last step says nothing about the next. */
export const MAX_PREDICTED_GAP_MS = 250;

export const POSE_CHANNELS = 7;
/** The last channel of a rotation. */
const W = 6;
const PER_METRE = 1000;
/** Rounding four components to this leaves at most 0.23 degrees. */
const PER_UNIT_ROTATION = 512;

/** Places in a channel's part of the state, after its last value. */
const STEP = 1;
const SWERVE = 2;
const MEAN = 3;
const STEP_WEIGHT = 4;
const SWERVE_WEIGHT = 5;

/** Rounds a pose as the wire does. */
export function roundPose({ position, rotation }: MutablePose): void {
  for (let i = 0; i < 3; i++) position[i] = Math.round((position[i] as number) * PER_METRE) / PER_METRE;
  for (let i = 0; i < 4; i++) rotation[i] = Math.round((rotation[i] as number) * PER_UNIT_ROTATION) / PER_UNIT_ROTATION;
}

/**
 * Codes a stream of whole-number samples. Each channel is predicted from its past, and the error is written in a Rice
 * code that follows its recent size. A socket neither loses nor reorders, so writer and reader stay in step without
 * acknowledgements. For the same reason, use only arithmetic that every engine rounds alike: no `hypot`, `**` or `log`.
 */
export class Track {
  /** Fill before writing; filled by reading. */
  readonly values: Int32Array;
  /** The last step's duration; then for each channel its last value, step, swerve, mean error and two weights. */
  readonly state: Int32Array;

  constructor(channels: number) {
    this.values = new Int32Array(channels);
    this.state = new Int32Array(placeOf(channels));
    this.reset();
  }

  reset(): void {
    this.state.fill(0);
    for (let i = 0; i < this.values.length; i++) this.state[placeOf(i) + MEAN] = 2 * MEAN_UNIT;
  }

  restore(state: readonly number[]): void {
    if (state.length !== this.state.length) throw new MalformedError("a track's state has the wrong length");
    this.state.set(state);
    for (let i = 0; i < this.values.length; i++) this.values[i] = state[placeOf(i)] as number;
  }

  /** Whether `values` differ from the last sample. */
  get isChanged(): boolean {
    return this.values.some((value, i) => value !== this.state[placeOf(i)]);
  }

  /** Writes or reads one sample. A gap of Infinity stands for a jump, or a first sample. */
  code(bits: BitWriter | BitReader, gapMs: number): void {
    const { state, values } = this;
    const lastGapMs = state[0] as number;
    // With no step to go by, errors are written as plain numbers.
    const blind = gapMs > 0 && (lastGapMs <= 0 || gapMs > MAX_PREDICTED_GAP_MS);
    // Whole milliseconds make an even pace look uneven.
    const ratio = blind || gapMs === 0 ? 0 : Math.abs(gapMs - lastGapMs) <= 2 ? 1 : Math.min(3, gapMs / lastGapMs);
    // A steady spin goes round a circle, so each step bends inwards by the square of the angle.
    let bend = 0;
    // A rotation has unit length, so its largest component goes last, and follows from the other three.
    let largest = W;
    let largestSize = 0;
    let squareLeft = PER_UNIT_ROTATION * PER_UNIT_ROTATION;
    for (let i = 3; i <= W && values.length > W; i++) {
      const step = state[placeOf(i) + STEP] as number;
      const size = Math.abs((state[placeOf(i)] as number) + step * ratio);
      bend += (step * step * ratio * (ratio + 1)) / 2 / squareLeft;
      if (size > largestSize) {
        largest = i;
        largestSize = size;
      }
    }
    // A jolt shows in every channel, so each expects errors as unusual as those before it.
    let surprise = 1;

    for (let turn = 0; turn < values.length; turn++) {
      const i = turn === W ? largest : turn === largest ? W : turn;
      const at = placeOf(i);
      const isRotation = i >= 3 && i <= W;
      const last = state[at] as number;
      const step = (state[at + STEP] as number) * ratio;
      const swerve = (state[at + SWERVE] as number) * ratio;
      const mean = state[at + MEAN] as number;
      // A swerve is how far a sample lands from steady motion. The weights learn whether steps and swerves go on.
      const steady = last + step - (isRotation ? last * Math.min(2, bend) : 0);
      const expected =
        turn === W
          ? Math.sqrt(Math.max(0, squareLeft)) * (steady < 0 ? -1 : 1)
          : steady +
            (step * (state[at + STEP_WEIGHT] as number) + swerve * (state[at + SWERVE_WEIGHT] as number)) / WEIGHT_UNIT;
      const nearest = Math.round(expected);
      // The second nearest value gets the second shortest code.
      const side = expected > nearest ? -1 : 1;
      const shift = turn === W ? 0 : clamp(31 - Math.clz32((mean * surprise) / MEAN_UNIT + 0.5), 0, 16);
      let error: number;
      if (bits instanceof BitWriter) {
        error = zigzag(side * ((values[i] as number) - nearest));
        if (blind) bits.writeUint(error);
        else writeRice(bits, error, shift);
      } else {
        error = blind ? bits.readUint() : readRice(bits, shift);
        const value = nearest + side * unzigzag(error);
        if (Math.abs(value) > MAX_VALUE) throw new MalformedError('a sample is out of range');
        values[i] = value;
      }

      const value = values[i] as number;
      if (isRotation) squareLeft -= value * value;
      state[at] = value;
      if (gapMs > 0) {
        state[at + STEP] = value - last;
        state[at + SWERVE] = blind ? 0 : value - steady;
      }
      if (blind || turn === W) continue;
      // One wild sample must not spoil the code for the next dozen.
      const size = Math.min(error * MEAN_UNIT, mean * 6 + 8 * MEAN_UNIT, 2 ** 24);
      state[at + MEAN] = mean + ((size - mean) >> 2);
      surprise += ((size + MEAN_UNIT) / (mean + MEAN_UNIT) - surprise) / 4;
      (state[at + STEP_WEIGHT] as number) += nudge(value - expected, step);
      (state[at + SWERVE_WEIGHT] as number) += nudge(value - expected, swerve);
    }
    if (gapMs > 0) state[0] = gapMs > MAX_PREDICTED_GAP_MS ? 0 : gapMs;
  }

  set(channel: number, value: number): void {
    this.values[channel] = clamp(Math.round(value), -MAX_VALUE, MAX_VALUE);
  }

  /** Into the first seven channels, with the rotation's sign kept continuous. */
  setPose({ position, rotation }: Pose): void {
    let agreement = 0;
    for (let i = 0; i < 4; i++) agreement += (rotation[i] as number) * (this.state[placeOf(3 + i)] as number);
    const factor = agreement < 0 ? -PER_UNIT_ROTATION : PER_UNIT_ROTATION;
    for (let i = 0; i < 3; i++) this.set(i, (position[i] as number) * PER_METRE);
    for (let i = 0; i < 4; i++) this.set(3 + i, (rotation[i] as number) * factor);
  }

  /** The rotation is left as it was rounded, so that coding it again loses nothing more. */
  getPose({ position, rotation }: MutablePose): void {
    for (let i = 0; i < 3; i++) position[i] = (this.values[i] as number) / PER_METRE;
    for (let i = 0; i < 4; i++) rotation[i] = (this.values[3 + i] as number) / PER_UNIT_ROTATION;
  }
}

function writeRice(writer: BitWriter, value: number, shift: number): void {
  const quotient = Math.min(ESCAPE, Math.floor(value / (1 << shift)));
  writer.write((1 << quotient) - 1, Math.min(ESCAPE, quotient + 1));
  if (quotient < ESCAPE) writer.write(value, shift);
  else writer.writeUint(value);
}

function readRice(reader: BitReader, shift: number): number {
  let quotient = 0;
  while (quotient < ESCAPE && reader.readFlag()) quotient++;
  return quotient < ESCAPE ? (quotient << shift) + reader.read(shift) : reader.readUint();
}

/** Where a channel's part of the state begins. */
function placeOf(channel: number): number {
  return 1 + 6 * channel;
}

/** How far a weight moves towards one that would have missed by less. No one sample moves it far, however wild. */
function nudge(miss: number, term: number): number {
  return (LEARNING_RATE * miss * term) / (miss * miss + term * term + 1);
}
