import type { World } from '../../shared/api/definition.ts';
import {
  beginsWithSegment,
  joinBytes,
  MAX_RECORDING_BYTES,
  type RecordingSource,
  ReplayError,
  type SegmentHead,
} from '../../shared/recording/segments.ts';
import { realTime } from '../page.ts';
import type { Replay, ReplayOptions } from './api.ts';
import { fileSource } from './file-source.ts';
import { openReplay } from './replay.ts';

/** A recording ends with the segment that passes its limit. */
const MAX_BYTES = 1.25 * MAX_RECORDING_BYTES;

/**
 * Plays a recording from its URL, which in a page may be relative, or from its file: a URL, a `Blob` or bytes. It needs
 * none of the game's code. In Node, pass `await readFile(path)`. Rejects with a `ReplayError` if nothing of it can be played.
 */
export async function replayRoom<W extends World = World>(
  from: string | URL | Blob | ArrayBuffer | Uint8Array,
  options: ReplayOptions<W> = {},
): Promise<Replay<W>> {
  return openReplay(await sourceOf(from, options), realTime.now, options.world);
}

async function sourceOf(from: unknown, options: ReplayOptions): Promise<RecordingSource> {
  if (from instanceof Uint8Array) return fileSource(from);
  if (from instanceof ArrayBuffer) return fileSource(new Uint8Array(from));
  if (from instanceof Blob) return fileSource(await readAll(from.stream()));
  const base = globalThis.location?.href;
  if (!from || !(typeof from === 'string' || from instanceof URL) || !URL.canParse(from, base))
    throw new ReplayError(
      'NotFound',
      `replayRoom: expected a recording's URL, or its file as a Blob or bytes, got "${from}". For a path, pass what readFile gives`,
    );
  const get = (path: string): Promise<Uint8Array<ArrayBuffer>> => {
    const url = new URL(from, base);
    if (path) url.pathname = url.pathname.replace(/\/?$/, path);
    return download(url, options);
  };
  const answer = await get('');
  if (beginsWithSegment(answer)) return fileSource(answer);
  return {
    heads: async (first) => headsIn(first === 0 ? answer : await get(`/from/${first}`)),
    read: (first, last) => get(`/segments/${first}/${last}`),
    file: () => get('/file'),
  };
}

function jsonIn(bytes: Uint8Array): { segments?: unknown; message?: unknown } {
  try {
    return Object(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    return {};
  }
}

function headsIn(bytes: Uint8Array): SegmentHead[] {
  const { segments } = jsonIn(bytes);
  if (Array.isArray(segments)) return segments;
  throw new ReplayError('Damaged', 'what is at this URL is not a Handhold recording');
}

async function download(url: URL, { headers, signal }: ReplayOptions): Promise<Uint8Array<ArrayBuffer>> {
  try {
    const response = await fetch(url, { headers, signal });
    const bytes = response.body ? await readAll(response.body) : new Uint8Array();
    if (response.ok) return bytes;
    const { status } = response;
    const reason = status === 404 ? 'NotFound' : status === 401 || status === 403 ? 'Unauthorized' : 'Unreachable';
    throw new ReplayError(reason, String(jsonIn(bytes).message ?? `the server answered with status ${status}`));
  } catch (error) {
    if (error instanceof ReplayError || signal?.aborted) throw error;
    throw new ReplayError('Unreachable', `no answer from ${url.host}: ${error}`);
  }
}

/** Counted as it comes, since a response may be inflated on its way. */
async function readAll(stream: ReadableStream<Uint8Array>): Promise<Uint8Array<ArrayBuffer>> {
  const reader = stream.getReader();
  const parts: Uint8Array[] = [];
  for (let next = await reader.read(), total = 0; !next.done; next = await reader.read()) {
    total += next.value.length;
    parts.push(next.value);
    if (total <= MAX_BYTES) continue;
    void reader.cancel();
    throw new ReplayError('Damaged', `this is larger than any recording, at over ${MAX_BYTES} bytes`);
  }
  return joinBytes(parts);
}
