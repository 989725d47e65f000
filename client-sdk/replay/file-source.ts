import {
  beginsWithSegment,
  HEAD_BYTES,
  MAX_SEGMENTS,
  type RecordingSource,
  ReplayError,
  type Segment,
  unpackSegments,
} from '../../shared/recording/segments.ts';

/** A file's segments, as far as they are whole. Asking for those after them gives the reason that there are none. */
export function fileSource(file: Uint8Array): RecordingSource {
  if (!beginsWithSegment(file)) throw new ReplayError('Damaged', 'this file is not a Handhold recording');
  const segments: Segment[] = [];
  let problem: unknown = new ReplayError('Damaged', 'the recording is cut short');
  try {
    for (const segment of unpackSegments(file)) if (segments.push(segment) > MAX_SEGMENTS) break;
  } catch (error) {
    problem = error;
  }
  return {
    async heads(first): Promise<Segment[]> {
      const found = segments.filter(({ number }) => number >= first);
      if (found.length === 0) throw problem;
      return found;
    },
    async read(first, last): Promise<Uint8Array> {
      const [from, to] = [first, last].map(
        (wanted) => (segments.find(({ number }) => number === wanted) as Segment).body,
      );
      const offsetOf = (body = file): number => body.byteOffset - file.byteOffset;
      return file.subarray(offsetOf(from) - HEAD_BYTES, offsetOf(to) + (to?.length ?? 0));
    },
    file: async () => new Uint8Array(file),
  };
}
