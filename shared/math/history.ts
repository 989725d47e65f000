import { copyPose, type MutablePose, newPose, type Pose } from './pose.ts';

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

  /**
   * Interpolates. Past the newest sample it goes on straight for at most `aheadMs`. Needs a sample.
   * This runs for everything that moves on every frame, so no fraction is passed to or from a call, which would box it.
   */
  read(out: Sample, clock: { readonly timeMs: number }, aheadMs = 0): Sample {
    const { samples } = this;
    let next = samples.length - 1;
    while (next > 0 && (samples[next - 1] as Sample).timeMs > clock.timeMs) next--;
    const to = samples[next] as Sample;
    const from = samples[Math.max(0, next - 1)] as Sample;
    const at = Math.min(clock.timeMs, to.timeMs + aheadMs);
    const t = from === to || to.jump ? Number(at >= to.timeMs) : (at - from.timeMs) / (to.timeMs - from.timeMs);
    for (let i = 0; i < 3; i++)
      out.position[i] =
        (to.position[i] as number) + ((from.position[i] as number) - (to.position[i] as number)) * (1 - t);
    out.value = to.value + (from.value - to.value) * (1 - t);

    let cosine = 0;
    for (let i = 0; i < 4; i++) cosine += (from.rotation[i] as number) * (to.rotation[i] as number);
    const angle = Math.acos(Math.min(1, Math.abs(cosine)));
    const sine = Math.sin(angle);
    const straight = sine < 1e-3;
    const fromShare = straight ? 1 - t : Math.sin((1 - t) * angle) / sine;
    const toShare = (straight ? t : Math.sin(t * angle) / sine) * (cosine < 0 ? -1 : 1);
    for (let i = 0; i < 4; i++)
      out.rotation[i] = (from.rotation[i] as number) * fromShare + (to.rotation[i] as number) * toShare;
    return out;
  }
}
