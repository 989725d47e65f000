// A recording is a run of numbered segments, and its file is those one after another. docs/protocol.md has the layout.

export const RECORDING_FORMAT = 1;
export const MAX_RECORDING_MS: number = 4 * 3_600_000;
export const MAX_RECORDING_BYTES: number = 256 * 2 ** 20;
/** A download reads each one, and a Worker may make 10,000 subrequests. */
export const MAX_SEGMENTS = 9000;

/**
 * A `world` serves the segments after it. The first frame of a `start` is a snapshot. `more` carries on from the segment
 * before. So does a `key`, but its second frame is a snapshot of the same moment, for those who begin there.
 * A `gap` is empty, and says that the gap before it lost nothing from before its `fromMs`.
 */
export const SEGMENT_KINDS = ['world', 'start', 'key', 'more', 'end', 'gap'] as const;

/** A number that is left out marks a gap. Times count from the start of the recording. */
export interface SegmentHead {
  readonly number: number;
  readonly kind: (typeof SEGMENT_KINDS)[number];
  readonly fromMs: number;
  readonly toMs: number;
}

export interface Segment extends SegmentHead {
  readonly body: Uint8Array;
}

export interface TimedFrame {
  readonly timeMs: number;
  readonly bytes: Uint8Array;
}

/** Why a recording cannot be played, or not to its end. */
export class ReplayError extends Error {
  override readonly name = 'ReplayError';
  /** `TooNew` is a recording that a later Handhold made. */
  readonly reason: 'NotFound' | 'Unauthorized' | 'Unreachable' | 'Damaged' | 'TooNew';

  constructor(reason: ReplayError['reason'], message: string) {
    super(`${reason}: ${message}`);
    this.reason = reason;
  }
}

/** `HHRC`. */
const MARK = 0x48485243;
const AT = { checksum: 4, format: 8, kind: 9, number: 10, fromMs: 14, toMs: 18, length: 22 };
export const HEAD_BYTES = 26;

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** FNV-1a. */
function checksumOf(bytes: Uint8Array): number {
  let hash = 0x811c9dc5;
  for (let at = AT.format; at < bytes.length; at++) hash = Math.imul(hash ^ (bytes[at] as number), 0x01000193);
  return hash >>> 0;
}

export function packSegment(head: SegmentHead, body: Uint8Array = new Uint8Array()): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(HEAD_BYTES + body.length);
  const view = viewOf(bytes);
  view.setUint32(0, MARK);
  view.setUint8(AT.format, RECORDING_FORMAT);
  view.setUint8(AT.kind, SEGMENT_KINDS.indexOf(head.kind));
  for (const name of ['number', 'fromMs', 'toMs'] as const) view.setUint32(AT[name], head[name]);
  view.setUint32(AT.length, body.length);
  bytes.set(body, HEAD_BYTES);
  view.setUint32(AT.checksum, checksumOf(bytes));
  return bytes;
}

export function beginsWithSegment(bytes: Uint8Array): boolean {
  return bytes.length >= 4 && viewOf(bytes).getUint32(0) === MARK;
}

/** Throws a `ReplayError` on coming to one that is not whole. */
export function* unpackSegments(file: Uint8Array): Iterable<Segment> {
  for (let at = 0; at < file.length; ) {
    const rest = file.subarray(at);
    const view = viewOf(rest);
    if (rest.length >= 4 && !beginsWithSegment(rest)) throw new ReplayError('Damaged', 'a segment has lost its start');
    const length = rest.length < HEAD_BYTES ? Infinity : HEAD_BYTES + view.getUint32(AT.length);
    if (length > rest.length) throw new ReplayError('Damaged', 'the recording is cut short');
    if (view.getUint32(AT.checksum) !== checksumOf(rest.subarray(0, length)))
      throw new ReplayError('Damaged', 'a segment does not match its checksum');
    const format = view.getUint8(AT.format);
    if (format > RECORDING_FORMAT) {
      const message = `the recording is of format ${format}, and this Handhold plays up to ${RECORDING_FORMAT}; upgrade it`;
      throw new ReplayError('TooNew', message);
    }
    yield {
      number: view.getUint32(AT.number),
      kind: SEGMENT_KINDS[view.getUint8(AT.kind)] as SegmentHead['kind'],
      fromMs: view.getUint32(AT.fromMs),
      toMs: view.getUint32(AT.toMs),
      body: rest.subarray(HEAD_BYTES, length),
    };
    at += length;
  }
}

/** Each frame follows the time since the last and its own length, seven bits to a byte. */
export function packFrames(frames: readonly TimedFrame[], fromMs: number): Uint8Array {
  const body = new Uint8Array(frames.reduce((sum, { bytes }) => sum + 10 + bytes.length, 0));
  let at = 0;
  const write = (value: number): void => {
    let left = value;
    for (; left > 127; left >>>= 7) body[at++] = (left & 127) | 128;
    body[at++] = left;
  };
  let lastMs = fromMs;
  for (const { timeMs, bytes } of frames) {
    write(timeMs - lastMs);
    write(bytes.length);
    body.set(bytes, at);
    at += bytes.length;
    lastMs = timeMs;
  }
  return body.subarray(0, at);
}

/** One at a time, since a segment may hold very many. */
export function* unpackFrames({ body, fromMs, toMs }: Segment): Generator<TimedFrame, void> {
  let at = 0;
  const read = (): number => {
    for (let value = 0, scale = 1; at < body.length && scale < 2 ** 32; scale *= 128) {
      const byte = body[at++] as number;
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    return Infinity;
  };
  for (let timeMs = fromMs; at < body.length; ) {
    timeMs += read();
    const length = read();
    if (timeMs > toMs || at + length > body.length)
      throw new ReplayError('Damaged', 'a frame lies outside its segment');
    yield { timeMs, bytes: body.subarray(at, at + length) };
    at += length;
  }
}

export function joinBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** Where a replay gets its recording from. */
export interface RecordingSource {
  /** The segments so far, from this number on. */
  heads(first: number): Promise<readonly SegmentHead[]>;
  /** The segments with these numbers and those between, one after another. */
  read(first: number, last: number): Promise<Uint8Array>;
  file(): Promise<Uint8Array<ArrayBuffer>>;
}
