import { quat } from 'gl-matrix';
import type { Sample } from '../math/history.ts';
import type { Pose } from '../math/pose.ts';
import type { Kind } from '../world/compiled.ts';
import { TICK_MS } from '../world/limits.ts';
import type { BitReader, BitWriter } from './bits.ts';
import { POSE_CHANNELS, Track } from './track.ts';

const PER_UNIT_TRAVEL = 4096;
const PER_METRE_LAG = 200;
const GAP_MS = Math.round(TICK_MS);

/**
 * One moving object's samples, one a tick. One with a joint sends only its travel. A kind that is pulled
 * after its holder also sends how far its body lags behind the hand.
 */
export class MotionCoder {
  readonly track: Track;
  readonly #kind: Kind;
  #gapMs = Infinity;

  constructor(kind: Kind, state?: readonly number[]) {
    this.#kind = kind;
    this.track = new Track(kind.joint ? 1 : POSE_CHANNELS + (kind.pullForce > 0 ? 1 : 0));
    if (!state) return;
    this.track.restore(state);
    this.#gapMs = GAP_MS;
  }

  /** `value` is the travel or the lag. */
  write(writer: BitWriter, pose: Pose, value: number): void {
    if (this.#kind.joint) {
      this.track.set(0, value * PER_UNIT_TRAVEL);
    } else {
      this.track.setPose(pose);
      if (this.track.values.length > POSE_CHANNELS) this.track.set(POSE_CHANNELS, value * PER_METRE_LAG);
    }
    this.track.write(writer, this.#gapMs);
    this.#gapMs = GAP_MS;
  }

  read(reader: BitReader): void {
    this.track.read(reader, this.#gapMs);
    this.#gapMs = GAP_MS;
  }

  /** The last sample read. */
  get(out: Sample): Sample {
    const { values } = this.track;
    if (this.#kind.joint) {
      out.value = (values[0] as number) / PER_UNIT_TRAVEL;
    } else {
      this.track.getPose(out);
      quat.normalize(out.rotation, out.rotation);
      out.value = (values[POSE_CHANNELS] ?? 0) / PER_METRE_LAG;
    }
    return out;
  }
}
