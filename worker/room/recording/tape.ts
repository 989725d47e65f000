import type { RecordingEndReason } from '../../../shared/api/recordings.ts';
import { packWorld } from '../../../shared/recording/recorded-world.ts';
import {
  HEAD_BYTES,
  MAX_SEGMENTS,
  packFrames,
  packSegment,
  type SegmentHead,
  type TimedFrame,
} from '../../../shared/recording/segments.ts';
import { buildOf } from '../connections/greeting.ts';
import { labelKey, type SavedTape, segmentKey } from '../host/recordings.ts';
import { peekFrame } from '../replication/frames.ts';
import type { RoomState } from '../state/room-state.ts';
import { Viewer } from '../state/viewer.ts';
import type { Queued, Uploads } from './uploads.ts';

/** With the time that its upload takes, this is what a crash can lose. */
const SEGMENT_MS = 8000;
const SEGMENT_BYTES = 2 ** 20;
/** A room that wakes again and again must not write an object each time. */
const MIN_SEGMENT_MS = 2000;
/** A snapshot is repeated once this many times its size has followed it, or else after so many segments. */
const BYTES_PER_SNAPSHOT = 10;
const SEGMENTS_PER_SNAPSHOT = 64;

const NOTHING = new Uint8Array();

/** One recording: a viewer with no player, whose frames are cut into segments. */
export class Tape {
  readonly saved: SavedTape;
  /** Whether `saved` has changed since it was last stored. */
  isDirty = false;
  /** Its last object is in the bucket. */
  isDone = false;
  readonly #room: RoomState;
  readonly #uploads: Uploads;
  readonly #stream = new Viewer('recording');
  /** Among the room's viewers only for the frame that begins a `key` segment. */
  readonly #snapshots = new Viewer('recording snapshots');
  #open: { kind: SegmentHead['kind']; frames: TimedFrame[]; bytes: number } | null = null;
  #cutMs = -Infinity;
  /** It is leaving a gap, because the bucket is too far behind. */
  #isSkipping = false;

  constructor(room: RoomState, uploads: Uploads, saved: SavedTape) {
    this.#room = room;
    this.#uploads = uploads;
    this.saved = saved;
    this.#stream.sink = (bytes): void => this.#take(bytes);
    this.#snapshots.sink = (bytes): void => {
      room.viewers.delete(this.#snapshots);
      this.#addSnapshot(bytes);
    };
  }

  /** It has frames that it may not yet cut, so the room must not rest. */
  get isHolding(): boolean {
    return this.#open !== null && this.#timeMs < this.#cutMs + MIN_SEGMENT_MS;
  }

  get limitReached(): RecordingEndReason | null {
    const { maxDurationMs, maxBytes, bytes, next } = this.saved;
    if (this.#timeMs >= maxDurationMs) return 'TooLong';
    // The last numbers are for a gap and its note, a world, a snapshot and the end.
    return bytes >= maxBytes || next >= MAX_SEGMENTS - 5 ? 'TooLarge' : null;
  }

  get #timeMs(): number {
    return Math.min(Math.round(this.#room.nowMs - this.saved.originMs), this.saved.maxDurationMs);
  }

  /** It hears of the messages that the rest of this rule sends. */
  start(): void {
    const { undo, viewers } = this.#room;
    undo.keep(viewers);
    viewers.add(this.#stream);
    undo.onSuccess(() => this.begin(false));
  }

  /** The last frame is written now, since the rule may go on to prepare the next round. It is kept if the rule succeeds. */
  stop(): void {
    const room = this.#room;
    const last = room.viewers.has(this.#stream) ? peekFrame(room, this.#stream) : null;
    room.undo.onSuccess(() => {
      if (last) this.#take(last, true);
      this.end();
    });
  }

  /** Takes up the room's stream. `unchanged` is whether the room has come back just as it was when it last rested. */
  begin(unchanged: boolean): void {
    const { saved } = this;
    const room = this.#room;
    if (saved.ended) return this.#queueEnd();
    const build = buildOf(room.world);
    const wasSetBack = this.#timeMs < saved.timeMs;
    if (wasSetBack) saved.originMs = room.nowMs - saved.timeMs;
    if (!saved.whole) {
      this.#markGap();
      if (saved.wholeMs > 0) this.#queue('gap', saved.wholeMs, NOTHING);
    }
    if (this.limitReached) return;
    room.viewers.add(this.#stream);
    this.#stream.wantsSnapshot = !(saved.whole && unchanged && saved.build === build && !wasSetBack);
    if (saved.build === build) return;
    saved.build = null;
    this.#uploads.add({ id: saved.id, key: labelKey(room.name, saved.id, saved.startedAt), bytes: NOTHING });
    this.#queue('world', this.#timeMs, packWorld(room.world)).stored = (): void => {
      saved.build = build;
      this.isDirty = true;
    };
  }

  /** Call once the frames are written. */
  settle(ticking: boolean): void {
    const open = this.#open;
    if (open) {
      const ageMs = this.#timeMs - (open.frames[0] as TimedFrame).timeMs;
      // A start is cut at once, so that there is something to play.
      if (!ticking || open.kind === 'start' || ageMs >= SEGMENT_MS || open.bytes >= SEGMENT_BYTES) {
        this.#cut();
        if (this.#uploads.isFull) this.#skip();
      }
    }
    const whole = !ticking && !this.#isSkipping && this.#uploads.isIdle;
    if (this.saved.whole && !whole) this.#markWhole();
    this.isDirty ||= whole !== this.saved.whole;
    this.saved.whole = whole;
  }

  /** The bucket has caught up. */
  resume(): void {
    if (!this.#isSkipping || this.saved.ended) return;
    this.#isSkipping = false;
    this.#stream.wantsSnapshot = true;
    this.#room.viewers.add(this.#stream);
  }

  end(): void {
    if (this.saved.ended) return;
    this.detach();
    this.#cut();
    Object.assign(this.saved, { ended: true, timeMs: this.#timeMs });
    this.isDirty = true;
    this.#queueEnd();
  }

  detach(): void {
    this.#room.viewers.delete(this.#stream);
    this.#stream.own.length = 0;
  }

  #take(bytes: Uint8Array, isLast = false): void {
    const { saved } = this;
    if (this.#timeMs >= saved.maxDurationMs) return;
    if (this.#stream.wantsSnapshot) {
      this.#cut();
      this.#open = { kind: 'start', frames: [], bytes: 0 };
      return this.#addSnapshot(bytes);
    }
    if (!this.#open) {
      if (this.#uploads.isIdle && this.#timeMs - saved.timeMs >= MIN_SEGMENT_MS) this.#markWhole();
      const isKeyDue =
        saved.laterBytes >= BYTES_PER_SNAPSHOT * saved.snapshotBytes || saved.laterSegments >= SEGMENTS_PER_SNAPSHOT;
      const isKey = isKeyDue && !isLast;
      this.#open = { kind: isKey ? 'key' : 'more', frames: [], bytes: 0 };
      // Added while the viewers are being served, so its snapshot is of the same moment as this frame.
      this.#snapshots.wantsSnapshot = true;
      if (isKey) this.#room.viewers.add(this.#snapshots);
    }
    saved.laterBytes += bytes.length;
    this.#add(bytes);
  }

  #addSnapshot(bytes: Uint8Array): void {
    Object.assign(this.saved, { snapshotBytes: bytes.length, laterBytes: 0, laterSegments: 0 });
    this.#add(bytes);
  }

  #add(bytes: Uint8Array): void {
    if (!this.#open) return;
    this.#open.frames.push({ timeMs: this.#timeMs, bytes });
    this.#open.bytes += bytes.length;
  }

  #cut(): void {
    if (!this.#open) return;
    const { kind, frames } = this.#open;
    const { timeMs } = frames[0] as TimedFrame;
    this.#open = null;
    this.#cutMs = this.#timeMs;
    this.saved.laterSegments++;
    this.#queue(kind, timeMs, packFrames(frames, timeMs));
  }

  #skip(): void {
    this.#room.journal.log('warn', 'recordingGap', { atMs: this.#timeMs });
    this.#isSkipping = true;
    this.detach();
    this.#markGap();
  }

  /** The bucket has all that came before now, so a crash will not count the quiet before this as lost. */
  #markWhole(): void {
    this.saved.wholeMs = this.saved.timeMs = this.#timeMs;
    this.isDirty = true;
  }

  #markGap(): void {
    this.saved.next++;
    this.isDirty = true;
  }

  #queue(kind: SegmentHead['kind'], fromMs: number, body: Uint8Array): Queued {
    const { saved } = this;
    const head = { number: saved.next++, kind, fromMs, toMs: this.#timeMs };
    const key = segmentKey(this.#room.name, saved.id, head);
    const queued = { id: saved.id, key, bytes: packSegment(head, body), hasFrames: kind !== 'world' && kind !== 'gap' };
    saved.timeMs = head.toMs;
    saved.bytes += queued.bytes.length;
    this.isDirty = true;
    this.#uploads.add(queued);
    return queued;
  }

  /** It changes nothing in `saved`, so after a crash it gives the same objects again. */
  #queueEnd(): void {
    const { id, startedAt, next, timeMs, bytes } = this.saved;
    const { name } = this.#room;
    const head = { number: next, kind: 'end', fromMs: timeMs, toMs: timeMs } as const;
    const stored = (): void => {
      this.isDone = true;
    };
    this.#uploads.add({ id, key: segmentKey(name, id, head), bytes: packSegment(head) });
    this.#uploads.add({ id, key: labelKey(name, id, startedAt, timeMs, bytes + HEAD_BYTES), bytes: NOTHING, stored });
  }
}
