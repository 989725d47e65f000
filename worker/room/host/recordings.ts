import type { RecordingInfo } from '../../../shared/api/recordings.ts';
import {
  joinBytes,
  MAX_RECORDING_MS,
  packSegment,
  type RecordingSource,
  ReplayError,
  type SegmentHead,
} from '../../../shared/recording/segments.ts';

/** The part of an object store that recordings need. */
export interface Bucket {
  put(key: string, bytes: Uint8Array): Promise<unknown>;
  get(key: string): Promise<Uint8Array | null>;
  /** The objects whose keys have the prefix and come after `after`, in the order of their keys. */
  list(prefix: string, after?: string): AsyncIterable<{ readonly key: string; readonly size: number }>;
  delete(keys: string[]): Promise<unknown>;
}

/** An object for the host to put in the bucket. A key is only ever given the same bytes, so a repeat does no harm. */
export interface Upload {
  readonly key: string;
  readonly bytes: Uint8Array;
}

export const NO_BUCKET = 'recordings need an R2 bucket that is bound to the Worker as RECORDINGS';

const ID = /^[0-9a-f]{32}$/;
const NUMBER_DIGITS = 5;

/** Keys hold all that a listing needs, so no object is ever rewritten and there is no index to keep in step. */
function folderOf(room: string): string {
  return `recordings/${encodeURIComponent(room).replaceAll('.', '%2E')}/`;
}

function numberKey(room: string, id: string, number: number): string {
  return `${folderOf(room)}${id}/${String(number).padStart(NUMBER_DIGITS, '0')}`;
}

export function segmentKey(room: string, id: string, { number, kind, fromMs, toMs }: SegmentHead): string {
  return [numberKey(room, id, number), kind, fromMs, toMs].join('_');
}

/** An empty object that lists a recording. Once it has ended, a second one adds its duration and size. */
export function labelKey(room: string, id: string, startedAt: number, ...totals: number[]): string {
  return `${folderOf(room)}labels/${[id, startedAt, ...totals].join('_')}`;
}

interface StoredSegment extends SegmentHead {
  readonly key: string;
  readonly size: number;
}

/** One room's recordings, as the bucket has them. It needs nothing of the room itself. */
export class Recordings {
  readonly #bucket: Bucket;
  readonly #room: string;

  constructor(bucket: Bucket, room: string) {
    this.#bucket = bucket;
    this.#room = room;
  }

  /** The newest first. */
  async list(nowMs: number): Promise<RecordingInfo[]> {
    const prefix = `${folderOf(this.#room)}labels/`;
    const labels = new Map<string, number[]>();
    for await (const { key } of this.#bucket.list(prefix)) {
      const [id, ...numbers] = key.slice(prefix.length).split('_');
      labels.set(id as string, numbers.map(Number));
    }
    const found: RecordingInfo[] = [];
    for (const [id, [startedAt = 0, durationMs, bytes = 0]] of labels) {
      if (durationMs !== undefined) found.push({ id, startedAt, durationMs, bytes, live: false });
      else found.push(await this.#unfinished(id, startedAt, nowMs));
    }
    return found.sort((a, b) => b.startedAt - a.startedAt);
  }

  async heads(id: string, first: number): Promise<SegmentHead[]> {
    const segments = await this.#segments(id, first);
    // Someone who follows a live recording has to find out that it has been deleted.
    if (segments.length === 0 && (await this.#segments(id, 0, 0, 1)).length === 0) throw notFound();
    return segments.map(({ number, kind, fromMs, toMs }) => ({ number, kind, fromMs, toMs }));
  }

  /** Throws at once if there are none, and then fetches each as it is asked for. With no `last`, it is a whole file. */
  async read(id: string, first = 0, last = Infinity): Promise<AsyncIterable<Uint8Array>> {
    const bucket = this.#bucket;
    const segments = await this.#segments(id, first, last);
    const newest = segments.at(-1);
    if (!newest) throw notFound();
    return (async function* (): AsyncIterable<Uint8Array> {
      for (const { key } of segments) {
        const bytes = await bucket.get(key);
        if (!bytes) throw notFound();
        yield bytes;
      }
      // The file of a live recording must not look cut.
      if (last === Infinity && newest.kind !== 'end')
        yield packSegment({ number: newest.number + 1, kind: 'end', fromMs: newest.toMs, toMs: newest.toMs });
    })();
  }

  /** False if there was nothing to delete. The labels go last, so that a failure leaves it listed. */
  async delete(id: string): Promise<boolean> {
    if (!ID.test(id)) return false;
    const folder = folderOf(this.#room);
    let found = false;
    for (const prefix of [`${folder}${id}/`, `${folder}labels/${id}_`]) {
      const keys: string[] = [];
      for await (const { key } of this.#bucket.list(prefix)) keys.push(key);
      await this.#bucket.delete(keys);
      found ||= keys.length > 0;
    }
    return found;
  }

  /** For a replay in the same process. */
  source(id: string): RecordingSource {
    const read = async (first?: number, last?: number): Promise<Uint8Array<ArrayBuffer>> => {
      const parts: Uint8Array[] = [];
      for await (const bytes of await this.read(id, first, last)) parts.push(bytes);
      return joinBytes(parts);
    };
    return { heads: (first) => this.heads(id, first), read, file: () => read() };
  }

  /** A room that sleeps past the limit on length has not yet said that its recording is over. */
  async #unfinished(id: string, startedAt: number, nowMs: number): Promise<RecordingInfo> {
    const segments = await this.#segments(id, 0);
    const newest = segments.at(-1);
    const bytes = segments.reduce((sum, { size }) => sum + size, 0);
    const live = newest?.kind !== 'end' && nowMs < startedAt + MAX_RECORDING_MS;
    return { id, startedAt, durationMs: newest?.toMs ?? 0, bytes, live };
  }

  async #segments(id: string, first: number, last = Infinity, least = 0): Promise<StoredSegment[]> {
    const prefix = `${folderOf(this.#room)}${id}/`;
    const found: StoredSegment[] = [];
    if (!ID.test(id)) return found;
    for await (const { key, size } of this.#bucket.list(prefix, numberKey(this.#room, id, first))) {
      const [number, kind, fromMs, toMs] = key.slice(prefix.length).split('_');
      if (Number(number) > last && found.length >= least) break;
      const times = { fromMs: Number(fromMs), toMs: Number(toMs) };
      found.push({ key, size, number: Number(number), kind: kind as SegmentHead['kind'], ...times });
    }
    return found;
  }
}

function notFound(): ReplayError {
  return new ReplayError('NotFound', 'this room has no recording with that id');
}

/** What a room keeps of a recording that is not yet all in the bucket. */
export interface SavedTape {
  readonly id: string;
  readonly startedAt: number;
  readonly maxDurationMs: number;
  readonly maxBytes: number;
  /** The room's time at which the recording's own is 0. */
  originMs: number;
  /** The next segment's number, and the latest time that has been noted. */
  next: number;
  timeMs: number;
  bytes: number;
  /** The code whose world the bucket is known to have last been given. */
  build: string | null;
  /** The size of the last snapshot, and what has followed it. */
  snapshotBytes: number;
  laterBytes: number;
  laterSegments: number;
  /** The room rests, and the bucket has all that it has done. */
  whole: boolean;
  /** The bucket has all that happened before this time. */
  wholeMs: number;
  ended: boolean;
}

/** The state of a room's recordings, with all of them ended. */
export function allEnded(state: string): string {
  const end = (tape: SavedTape): SavedTape =>
    tape.ended ? tape : { ...tape, ended: true, next: tape.next + (tape.whole ? 0 : 1) };
  return JSON.stringify((JSON.parse(state) as SavedTape[]).map(end));
}
