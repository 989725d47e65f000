import type { Sample } from '../math/history.ts';
import * as quat from '../math/quat.ts';
import type { Kind } from '../world/compiled.ts';
import { TICK_MS } from '../world/limits.ts';
import type { BitReader } from './bits.ts';
import { MAX_PREDICTED_GAP_MS, POSE_CHANNELS, Track } from './track.ts';

export const PER_UNIT_TRAVEL = 4096;
export const PER_METRE_LAG = 200;
const GAP_MS = Math.round(TICK_MS);

/**
 * One moving object's samples. After the first, each tick has a bit that says whether it brings one. An object with a
 * guide sends only its travel. A kind that is pulled after its holder also sends how far its body lags behind the hand.
 */
export class MotionCoder {
  /** How many ticks late a client shows the samples. Sparse ones wait for the next, so that the object does not stall. */
  lateTicks = 0;
  /** The ticks that have brought no sample since the last. */
  waited = 0;
  protected readonly track: Track;
  protected readonly kind: Kind;
  protected started = false;

  constructor(kind: Kind, state?: readonly number[]) {
    this.kind = kind;
    this.track = new Track(kind.guide ? 1 : POSE_CHANNELS + (kind.pullForce > 0 ? 1 : 0));
    if (!state) return;
    this.track.restore(state.slice(1));
    this.started = true;
    this.waited = state[0] as number;
  }

  read(reader: BitReader): void {
    if (this.started && !reader.readFlag()) this.waited++;
    else this.track.code(reader, this.takeGapMs());
  }

  /** The last sample read. */
  get(out: Sample): Sample {
    const { values } = this.track;
    if (this.kind.guide) {
      out.value = (values[0] as number) / PER_UNIT_TRAVEL;
    } else {
      this.track.getPose(out);
      quat.normalize(out.rotation, out.rotation);
      out.value = (values[POSE_CHANNELS] ?? 0) / PER_METRE_LAG;
    }
    return out;
  }

  protected takeGapMs(): number {
    const ticks = this.waited + 1;
    const gapMs = this.started ? Math.min(ticks * GAP_MS, MAX_PREDICTED_GAP_MS) : Infinity;
    // Back at the full rate, it catches up over a few ticks.
    this.lateTicks = ticks > 1 ? ticks : this.lateTicks >> 1;
    this.waited = 0;
    this.started = true;
    return gapMs;
  }
}
