import type { Upload } from '../host/recordings.ts';
import type { RoomState } from '../state/room-state.ts';

/** Past this, frames are left out until the bucket has caught up. */
const MAX_WAITING_BYTES = 4 * 2 ** 20;
const FIRST_RETRY_MS = 1000;
/** Shorter than the ten idle seconds after which a Durable Object loses its memory. */
const MAX_RETRY_MS = 8000;
/** A resting room sets no alarm after this many failures in a row, and tries again when something else wakes it. */
const MAX_RESTING_TRIES = 5;
const TIMEOUT_MS = 30_000;

export interface Queued extends Upload {
  /** The recording's id. */
  readonly id: string;
  readonly hasFrames?: boolean;
  stored?(): void;
}

/** What is on its way to the bucket. It goes one at a time, so that a reader never finds a segment before an earlier one. */
export class Uploads {
  #queue: Queued[] = [];
  /** The attempt that the host is making. */
  #running: { readonly upload: Upload; readonly of: Queued } | null = null;
  #dueMs = 0;
  #failures = 0;
  readonly #room: RoomState;

  constructor(room: RoomState) {
    this.#room = room;
  }

  get isIdle(): boolean {
    return this.#queue.length === 0 && !this.#running;
  }

  /** The oldest segment does not count, since one snapshot may be larger than the limit. */
  get isFull(): boolean {
    const waiting = this.#queue.filter(({ hasFrames }) => hasFrames).slice(1);
    return waiting.reduce((sum, { bytes }) => sum + bytes.length, 0) > MAX_WAITING_BYTES;
  }

  get wakeMs(): number {
    const waits = this.#queue.length > 0 && !this.#running && this.#failures < MAX_RESTING_TRIES;
    // What is due already goes out with this call.
    return waits && this.#dueMs > this.#room.nowMs ? this.#dueMs : Infinity;
  }

  add(queued: Queued): void {
    this.#queue.push(queued);
  }

  discard(id: string): void {
    this.#queue = this.#queue.filter((queued) => queued.id !== id);
  }

  takeAll(): Upload[] {
    return this.#queue.splice(0);
  }

  /** The attempt to make now, if any. */
  next(): Upload | undefined {
    const { nowMs } = this.#room;
    if (nowMs < this.#dueMs) return undefined;
    if (this.#running) this.finish(this.#running.upload, `the bucket has not answered in ${TIMEOUT_MS} ms`);
    const [first] = this.#queue;
    if (!first || nowMs < this.#dueMs) return undefined;
    this.#running = { upload: { key: first.key, bytes: first.bytes }, of: first };
    this.#dueMs = nowMs + TIMEOUT_MS;
    return this.#running.upload;
  }

  finish(upload: Upload, error: string | null): void {
    if (this.#running?.upload !== upload) return;
    const { journal, nowMs } = this.#room;
    const { of } = this.#running;
    this.#running = null;
    if (error !== null) {
      if (this.#failures === 0) journal.log('warn', 'recordingDelayed', { error });
      this.#dueMs = nowMs + Math.min(MAX_RETRY_MS, FIRST_RETRY_MS * 2 ** this.#failures++);
      return;
    }
    this.#dueMs = this.#failures = 0;
    journal.count('recordingWrites');
    journal.count('recordingBytes', upload.bytes.length);
    if (this.#queue[0] === of) this.#queue.shift()?.stored?.();
  }
}
