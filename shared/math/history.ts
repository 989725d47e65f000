import { quat, vec3 } from 'gl-matrix';
import { blendPoses, copyPose, type MutablePose, newPose, type Pose } from './pose.ts';

export interface Sample extends MutablePose {
  timeMs: number;
  /** One more number that moves with the pose, such as a handle's travel. */
  value: number;
  /** It was not reached by moving, so nothing is drawn on the way to it. */
  jump: boolean;
}

const CAPACITY = 20;

export function newSample(): Sample {
  return { ...newPose(), timeMs: 0, value: 0, jump: false };
}

/** The last few timed poses of one thing. Clients draw from it and the server rewinds in it. */
export class History {
  /** Oldest first. */
  readonly samples: Sample[] = [];

  get newest(): Sample | undefined {
    return this.samples[this.samples.length - 1];
  }

  /** A sample that is no later than the newest replaces it. */
  add(timeMs: number, pose: Pose, value: number, jump: boolean): void {
    let sample = this.newest;
    if (sample && timeMs <= sample.timeMs) {
      sample.jump ||= jump;
    } else {
      sample = this.samples.length < CAPACITY ? newSample() : (this.samples.shift() as Sample);
      sample.timeMs = timeMs;
      sample.jump = jump;
      this.samples.push(sample);
    }
    copyPose(sample, pose);
    sample.value = value;
  }

  /** Notes that nothing moved until this time, so that the next sample is not spread over the pause. */
  restUntil(timeMs: number): void {
    const newest = this.newest;
    if (newest && newest.timeMs < timeMs) this.add(timeMs, newest, newest.value, false);
  }

  /** Interpolates. Past the newest sample it goes on straight for at most `aheadMs`. Needs a sample. */
  read(out: Sample, timeMs: number, aheadMs = 0): Sample {
    const { samples } = this;
    let next = samples.length - 1;
    while (next > 0 && (samples[next - 1] as Sample).timeMs > timeMs) next--;
    const to = samples[next] as Sample;
    const from = samples[next - 1];
    const at = Math.min(timeMs, to.timeMs + aheadMs);
    if (!from || to.jump) {
      const held = from && at < to.timeMs ? from : to;
      vec3.copy(out.position, held.position);
      quat.copy(out.rotation, held.rotation);
      out.value = held.value;
    } else {
      const t = (at - from.timeMs) / (to.timeMs - from.timeMs);
      blendPoses(out, from, to, t);
      out.value = from.value + (to.value - from.value) * t;
    }
    return out;
  }
}
