import type { World } from '../../shared/api/definition.ts';
import { type RecordedWorld, unpackWorld } from '../../shared/recording/recorded-world.ts';
import {
  MAX_RECORDING_MS,
  MAX_SEGMENTS,
  type RecordingSource,
  ReplayError,
  SEGMENT_KINDS,
  type Segment,
  type SegmentHead,
  unpackSegments,
} from '../../shared/recording/segments.ts';
import { type DeclaredWorld, declared } from '../../shared/world/compiled.ts';
import { loadMechanics } from '../core/mechanics/index.ts';

/** Segments that were fetched earlier are forgotten once there is this much. */
const KEPT_BYTES = 16 * 2 ** 20;

export interface LoadedWorld {
  readonly world: DeclaredWorld;
  readonly names: RecordedWorld['names'];
}

/** A segment of frames that can be played. */
export interface Clip extends SegmentHead {
  /** The number of its world's segment. */
  readonly world: number;
  /** The place, among the clips, of the last one that has a snapshot. */
  readonly key: number;
  /** It carries on from the clip before. */
  readonly follows: boolean;
}

export function asDamage(error: unknown): ReplayError {
  return error instanceof ReplayError ? error : new ReplayError('Damaged', `it cannot be read: ${error}`);
}

/** What a recording has, and those of its segments that have been fetched. */
export class Reel {
  readonly clips: Clip[] = [];
  gaps: { readonly fromMs: number; readonly toMs: number }[] = [];
  durationMs = 0;
  live = true;
  error: ReplayError | null = null;
  readonly #source: RecordingSource;
  readonly #own: World | undefined;
  readonly #segments = new Map<number, Segment>();
  readonly #worlds = new Map<number, LoadedWorld>();
  /** The last segment that was listed and not passed over, and the number after the last of all. */
  #last: SegmentHead | null = null;
  #next = 0;
  #world: number | null = null;
  /** The next gap begins no sooner. */
  #wholeMs = 0;

  /** `own` serves where the recording is of that very world. */
  constructor(source: RecordingSource, own: World | undefined) {
    this.#source = source;
    this.#own = own;
  }

  /** Asks for the segments that have been added. Rejects only if trying again may help. */
  async refresh(): Promise<void> {
    try {
      for (const head of await this.#source.heads(this.#next)) if (this.live) this.#add(head);
    } catch (error) {
      if (!isFinal(error)) throw error;
      this.cutAt(this.clips.length, error);
    }
  }

  /** Gives up this clip and all after it. */
  cutAt(index: number, error: ReplayError, timeMs = this.clips[index]?.fromMs ?? this.durationMs): void {
    this.clips.length = Math.min(index, this.clips.length);
    if (!this.error || timeMs < this.durationMs) this.error = error;
    this.durationMs = Math.min(this.durationMs, timeMs);
    this.gaps = this.gaps.filter(({ toMs }) => toMs <= timeMs);
    this.live = false;
  }

  /** The place of the clip that a time is in or after. Before the first, it is the first. */
  indexAt(timeMs: number): number {
    return Math.max(
      0,
      this.clips.findLastIndex(({ fromMs }) => fromMs <= timeMs),
    );
  }

  /** Null until it has been loaded. */
  get({ number, world }: Clip): [Segment, LoadedWorld] | null {
    const [segment, loaded] = [this.#segments.get(number), this.#worlds.get(world)];
    return segment && loaded ? [segment, loaded] : null;
  }

  /** Fetches the clips in these places and between, in one request, and their worlds. Rejects as `refresh` does. */
  async load(first: number, last: number): Promise<void> {
    const wanted = this.clips.slice(first, last + 1);
    this.#forgetAllBut(wanted);
    try {
      const missing = wanted.filter(({ number }) => !this.#segments.has(number));
      const reading = missing[0] && this.#source.read(missing[0].number, (missing.at(-1) as Clip).number);
      const [bytes] = await Promise.all([reading, this.#loadWorld(wanted[0]?.world)]);
      try {
        for (const segment of bytes ? unpackSegments(bytes) : []) this.#segments.set(segment.number, segment);
      } finally {
        for (const { world } of wanted) await this.#loadWorld(world);
      }
      if (!wanted.every((clip) => this.get(clip))) throw new ReplayError('Damaged', 'a segment is missing');
    } catch (error) {
      if (!isFinal(error)) throw error;
      const lacking = wanted.findIndex((clip) => !this.get(clip));
      if (lacking >= 0) this.cutAt(first + lacking, error);
    }
  }

  #add({ number, kind, fromMs, toMs }: SegmentHead): void {
    const beginsMs = kind === 'gap' ? toMs : fromMs;
    const isInOrder = number >= this.#next && number <= MAX_SEGMENTS && beginsMs >= this.durationMs && toMs >= fromMs;
    if (!isInOrder || toMs > MAX_RECORDING_MS || !SEGMENT_KINDS.includes(kind))
      throw new ReplayError('Damaged', 'its segments are out of order');
    const { clips } = this;
    const before = clips.at(-1);
    const follows = kind !== 'start' && before?.number === number - 1;
    this.#next = number + 1;
    if (kind === 'gap') {
      this.#wholeMs = fromMs;
      return;
    }
    // These make sense only after what has been lost.
    if ((kind === 'more' && !follows) || (kind !== 'world' && kind !== 'end' && this.#world === null)) return;
    if (number !== (this.#last?.number ?? -1) + 1) this.#addGap(fromMs);
    this.#last = { number, kind, fromMs, toMs };
    this.durationMs = toMs;
    if (kind === 'world') this.#world = number;
    else if (kind === 'end') this.live = false;
    else {
      const key = kind === 'more' ? (before as Clip).key : clips.length;
      clips.push({ ...this.#last, world: this.#world as number, key, follows });
    }
  }

  /** It begins with the last frames or the quiet after them, however many losses there have been since. */
  #addGap(toMs: number): void {
    const lastMs = this.clips.at(-1)?.toMs ?? 0;
    const fromMs = Math.min(Math.max(lastMs, this.#wholeMs), toMs);
    this.gaps = [...this.gaps.filter((gap) => gap.fromMs < lastMs), { fromMs, toMs }];
  }

  async #loadWorld(number: number | undefined): Promise<void> {
    if (number === undefined || this.#worlds.has(number)) return;
    const [segment] = unpackSegments(await this.#source.read(number, number));
    let loaded: LoadedWorld;
    try {
      const recorded: RecordedWorld = JSON.parse(new TextDecoder().decode(segment?.body));
      const isOwn = this.#own !== undefined && this.#own.hash === recorded.hash;
      loaded = { world: declared(isOwn ? (this.#own as World) : unpackWorld(recorded)), names: recorded.names };
    } catch (error) {
      throw asDamage(error);
    }
    await loadMechanics(loaded.world.mechanics);
    if (!this.#worlds.has(number)) this.#worlds.set(number, loaded);
  }

  #forgetAllBut(wanted: readonly Clip[]): void {
    let bytes = 0;
    for (const { body } of this.#segments.values()) bytes += body.length;
    for (const [number, { body }] of this.#segments) {
      if (bytes <= KEPT_BYTES) return;
      if (wanted.some((clip) => clip.number === number)) continue;
      this.#segments.delete(number);
      bytes -= body.length;
    }
  }
}

function isFinal(error: unknown): error is ReplayError {
  return error instanceof ReplayError && error.reason !== 'Unreachable';
}
