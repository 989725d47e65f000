import { type MutablePose, newPose, type Pose } from './pose.ts';

export interface Sample extends MutablePose {
  timeMs: number;
  /** One more number that moves with the pose, such as a handle's travel. */
  value: number;
}

const CAPACITY = 20;
// Where the parts of one sample lie.
const TIME = 0;
const POSITION = 1;
const ROTATION = 4;
const VALUE = 8;
const JUMP = 9;
const SIZE = 10;
/** A step that is this many times the one before it starts a new movement. */
const MAX_SPEED_UP = 20;
/** Going on from samples that are closer together than this would magnify their noise. */
const MIN_GAP_MS = 10;
/** A sample that has missed its tick comes within this. */
const WAIT_MS = 40;
const UNUSED = new Float64Array(0);

export function newSample(): Sample {
  return { ...newPose(), timeMs: 0, value: 0 };
}

const resting = newSample();
const leading = { timeMs: 0 };
const offsetOf = (index: number): number => (index % CAPACITY) * SIZE;

/** The last few timed poses of one thing. Clients draw from it and the server rewinds in it. */
export class History {
  /** One flat ring: a frame reads hundreds of these, and samples kept as objects miss the processor's cache. */
  #ring = UNUSED;
  #added = 0;

  get isEmpty(): boolean {
    return this.#added === 0;
  }

  clear(): void {
    this.#added = 0;
  }

  /** Whether there is a sample later than this. */
  goesPast(clock: { readonly timeMs: number }): boolean {
    return !this.isEmpty && (this.#ring[offsetOf(this.#added - 1) + TIME] as number) > clock.timeMs;
  }

  newest(out = newSample()): Sample | null {
    return this.isEmpty ? null : this.#copy(out, this.#added - 1);
  }

  /** Copies of the samples from this time on, oldest first. */
  since(timeMs: number): Sample[] {
    const samples: Sample[] = [];
    for (let index = Math.max(0, this.#added - CAPACITY); index < this.#added; index++)
      if ((this.#ring[offsetOf(index) + TIME] as number) >= timeMs) samples.push(this.#copy(newSample(), index));
    return samples;
  }

  /**
   * A sample that is no later than the newest replaces it.
   * With `jump` it was not reached by moving, so nothing is drawn on the way to it.
   */
  add(timeMs: number, pose: Pose, value: number, jump: boolean): void {
    if (this.#ring === UNUSED) this.#ring = new Float64Array(CAPACITY * SIZE);
    const ring = this.#ring;
    const replaces = !this.isEmpty && timeMs <= (ring[offsetOf(this.#added - 1) + TIME] as number);
    if (!replaces) this.#added++;
    const at = offsetOf(this.#added - 1);
    if (!replaces) ring[at + TIME] = timeMs;
    if (!replaces || jump) ring[at + JUMP] = Number(jump);
    for (let i = 0; i < 3; i++) ring[at + POSITION + i] = pose.position[i] as number;
    for (let i = 0; i < 4; i++) ring[at + ROTATION + i] = pose.rotation[i] as number;
    ring[at + VALUE] = value;
  }

  /** Changes every sample's pose and value, as when they are to be measured from somewhere else. */
  transform(change: (sample: Sample) => void): void {
    for (let index = Math.max(0, this.#added - CAPACITY); index < this.#added; index++) {
      change(this.#copy(resting, index));
      this.#ring.set(resting.position, offsetOf(index) + POSITION);
      this.#ring.set(resting.rotation, offsetOf(index) + ROTATION);
      this.#ring[offsetOf(index) + VALUE] = resting.value;
    }
  }

  /** Notes that nothing moved until this time, so that the next sample is not spread over the pause. */
  restUntil(timeMs: number): void {
    if (this.newest(resting) && resting.timeMs < timeMs) this.add(timeMs, resting, resting.value, false);
  }

  /**
   * Interpolates. Past the newest sample it goes on straight for at most `aheadMs`. Needs a sample.
   * This runs for everything that moves on every frame, so no fraction is passed to or from a call, which would box it.
   */
  read(out: Sample, clock: { readonly timeMs: number }, aheadMs = 0): Sample {
    const ring = this.#ring;
    const oldest = Math.max(0, this.#added - CAPACITY);
    let next = this.#added - 1;
    while (next > oldest && (ring[offsetOf(next - 1) + TIME] as number) > clock.timeMs) next--;
    const to = offsetOf(next);
    const from = offsetOf(Math.max(oldest, next - 1));
    const fromMs = ring[from + TIME] as number;
    const toMs = ring[to + TIME] as number;
    const at = Math.min(clock.timeMs, toMs + aheadMs);
    const t = from === to || ring[to + JUMP] ? Number(at >= toMs) : (at - fromMs) / (toMs - fromMs);
    for (let i = 0; i < 3; i++) {
      const end = ring[to + POSITION + i] as number;
      out.position[i] = end + ((ring[from + POSITION + i] as number) - end) * (1 - t);
    }
    const value = ring[to + VALUE] as number;
    out.value = value + ((ring[from + VALUE] as number) - value) * (1 - t);

    let cosine = 0;
    for (let i = ROTATION; i < ROTATION + 4; i++) cosine += (ring[from + i] as number) * (ring[to + i] as number);
    const angle = Math.acos(Math.min(1, Math.abs(cosine)));
    const sine = Math.sin(angle);
    const straight = sine < 1e-3;
    const fromShare = straight ? 1 - t : Math.sin((1 - t) * angle) / sine;
    const toShare = (straight ? t : Math.sin(t * angle) / sine) * (cosine < 0 ? -1 : 1);
    for (let i = 0; i < 4; i++)
      out.rotation[i] =
        (ring[from + ROTATION + i] as number) * fromShare + (ring[to + ROTATION + i] as number) * toShare;
    return out;
  }

  /**
   * Reads `leadMs` ahead of a clock, but takes a jump only when the clock does. Where the next sample is still to come it
   * goes on straight, and if none comes it waits and then returns to the newest.
   */
  readAhead(out: Sample, clock: { readonly timeMs: number }, leadMs: number): Sample {
    const ring = this.#ring;
    const oldest = Math.max(0, this.#added - CAPACITY);
    const newest = this.#added - 1;
    leading.timeMs = clock.timeMs + leadMs;
    for (let index = newest; index > oldest && (ring[offsetOf(index) + TIME] as number) > clock.timeMs; index--) {
      if (ring[offsetOf(index) + JUMP])
        leading.timeMs = Math.min(leading.timeMs, ring[offsetOf(index - 1) + TIME] as number);
    }
    const newestMs = ring[offsetOf(newest) + TIME] as number;
    const overMs = leading.timeMs - newestMs;
    if (overMs <= 0 || !this.#isGoingOn()) return this.read(out, leading);
    leading.timeMs = newestMs + Math.max(0, Math.min(overMs, leadMs, 2 * leadMs + WAIT_MS - overMs));
    return this.read(out, leading, leadMs);
  }

  /** Whether the newest step carries on a movement. A lone step, such as a script makes, says nothing of what follows. */
  #isGoingOn(): boolean {
    if (this.#added < 3) return false;
    const ring = this.#ring;
    const first = offsetOf(this.#added - 3);
    const second = offsetOf(this.#added - 2);
    const third = offsetOf(this.#added - 1);
    if (ring[second + JUMP] || (ring[third + TIME] as number) - (ring[second + TIME] as number) < MIN_GAP_MS)
      return false;
    let step = 0;
    let stepBefore = 0;
    for (let i = POSITION; i < POSITION + 3; i++) {
      step += ((ring[third + i] as number) - (ring[second + i] as number)) ** 2;
      stepBefore += ((ring[second + i] as number) - (ring[first + i] as number)) ** 2;
    }
    return step < MAX_SPEED_UP ** 2 * stepBefore;
  }

  #copy(out: Sample, index: number): Sample {
    const ring = this.#ring;
    const at = offsetOf(index);
    out.timeMs = ring[at + TIME] as number;
    for (let i = 0; i < 3; i++) out.position[i] = ring[at + POSITION + i] as number;
    for (let i = 0; i < 4; i++) out.rotation[i] = ring[at + ROTATION + i] as number;
    out.value = ring[at + VALUE] as number;
    return out;
  }
}
