import { ReplayError, type Segment, type TimedFrame, unpackFrames } from '../../shared/recording/segments.ts';
import { asDamage, type Clip, type LoadedWorld, type Reel } from './reel.ts';
import { Spectator } from './spectator.ts';

/** A seek draws this much before its time, so that what is eased or drawn late has settled. */
const RUN_UP_MS = 1000;

/** Feeds a recording's frames to a spectator. It fetches nothing. */
export class Playhead {
  timeMs = 0;
  /** Null until the first seek. */
  spectator: Spectator | null = null;
  /** The place of the clip that it is in or after. */
  index = 0;
  readonly #reel: Reel;
  readonly #replaced: (next: Spectator) => void;
  #frames: Iterator<TimedFrame, void> = [].values();
  #frame: TimedFrame | null = null;

  /** `replaced` is told of each new world's spectator, before it has any frame. */
  constructor(reel: Reel, replaced: (next: Spectator) => void) {
    this.#reel = reel;
    this.#replaced = replaced;
  }

  /** Starts again from the last snapshot. The clips since that must be loaded. */
  jump(timeMs: number): void {
    this.#guarded(() => {
      const { clips } = this.#reel;
      this.#enter((clips[this.#reel.indexAt(timeMs)] as Clip).key, false);
      for (let atMs = Math.max(this.timeMs, timeMs - RUN_UP_MS); atMs < timeMs; atMs += RUN_UP_MS / 20)
        this.#play(atMs);
      this.#play(timeMs);
    });
  }

  /** Plays on to a time, or as far as the loaded clips go, and works out the poses to draw. */
  play(timeMs: number): void {
    this.#guarded(() => this.#play(timeMs));
  }

  #guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      // The frames before the bad one can still be played.
      const clip = this.#reel.clips[this.index];
      const isBegun = clip !== undefined && this.timeMs > clip.fromMs;
      this.#frame = null;
      this.#reel.cutAt(this.index + (isBegun ? 1 : 0), asDamage(error), this.timeMs);
    }
  }

  #play(wantedMs: number): void {
    const reel = this.#reel;
    let timeMs = Math.min(wantedMs, reel.durationMs);
    for (;;) {
      while (this.#frame && this.#frame.timeMs <= timeMs) this.#take();
      const next = reel.clips[this.index + 1];
      if (this.#frame || !next || next.fromMs > timeMs) break;
      if (!reel.get(next)) {
        timeMs = Math.max(this.timeMs, next.fromMs - 1);
        break;
      }
      this.#enter(this.index + 1, next.follows);
    }
    this.timeMs = timeMs;
    this.spectator?.draw(timeMs);
  }

  #enter(index: number, carriesOn: boolean): void {
    const clip = this.#reel.clips[index] as Clip;
    const [segment, loaded] = this.#reel.get(clip) as [Segment, LoadedWorld];
    this.index = index;
    this.timeMs = clip.fromMs;
    this.#frames = framesToPlay(segment, clip.kind === 'key' ? (carriesOn ? 1 : 0) : -1);
    this.#frame = this.#frames.next().value ?? null;
    if (carriesOn) return;
    if (!this.#frame) throw new ReplayError('Damaged', 'a segment has no snapshot');
    if (this.spectator?.loaded !== loaded) {
      const next = new Spectator(loaded);
      this.#replaced(next);
      this.spectator = next;
    }
    this.spectator.jumpTo(clip.fromMs);
    this.#take();
  }

  #take(): void {
    const frame = this.#frame as TimedFrame;
    this.spectator?.take(frame);
    this.timeMs = frame.timeMs;
    this.#frame = this.#frames.next().value ?? null;
  }
}

/** The first two frames of a `key` are of one moment, so one of them is left out. */
function* framesToPlay(segment: Segment, leftOut: number): Generator<TimedFrame, void> {
  let index = 0;
  for (const frame of unpackFrames(segment)) if (index++ !== leftOut) yield frame;
}
