import type { RecordingEndReason } from '../../../shared/api/recordings.ts';
import type { ServerRoom } from '../../../shared/api/server.ts';
import { MAX_RECORDING_BYTES, MAX_RECORDING_MS } from '../../../shared/recording/segments.ts';
import * as field from '../../../shared/world/fields.ts';
import type { Parts } from '../core.ts';
import type { RoomOptions, RoomOutput } from '../host/contract.ts';
import { NO_BUCKET, type SavedTape, type Upload } from '../host/recordings.ts';
import type { ServerMechanic } from '../state/mechanic.ts';
import type { RoomState } from '../state/room-state.ts';
import { Tape } from './tape.ts';
import { Uploads } from './uploads.ts';

/** Those that have ended hold memory until the bucket has them. */
const MAX_UNFINISHED = 8;

const recordingOptions = field.record({
  maxDurationMs: field.orElse(field.integerFrom(1, MAX_RECORDING_MS), MAX_RECORDING_MS),
  maxBytes: field.orElse(field.integerFrom(1, MAX_RECORDING_BYTES), MAX_RECORDING_BYTES),
});

type RecorderParts = RoomState & Parts<'rules' | 'saver'>;

/** Starts and ends a room's recordings, and tells the host what to put in the bucket. */
export class Recorder implements ServerMechanic {
  readonly roomApi: Partial<ServerRoom>;
  readonly uploads: Uploads;
  readonly #room: RecorderParts;
  #tapes: Tape[] = [];
  #hasBucket = false;
  #isDirty = false;
  /** A room that nobody has entered stores nothing new. */
  #wasStored = false;

  constructor(room: RecorderParts) {
    this.#room = room;
    this.uploads = new Uploads(room);
    this.roomApi = {
      get recording(): string | null {
        return room.recording;
      },
      startRecording: (options) => this.#start(options),
      stopRecording: () => this.#stop('Stopped'),
    };
  }

  restore(recordings: RoomOptions['recordings'], unchanged: boolean): void {
    this.#hasBucket = !!recordings;
    this.#wasStored = !!recordings?.state;
    for (const saved of JSON.parse(recordings?.state ?? '[]') as SavedTape[]) {
      const tape = new Tape(this.#room, this.uploads, saved);
      this.#tapes.push(tape);
      if (!saved.ended) this.#room.recording = saved.id;
      tape.begin(unchanged);
    }
  }

  needsTicks(): boolean {
    return this.#current?.isHolding ?? false;
  }

  wakeMs(): number {
    return this.uploads.wakeMs;
  }

  /** Call where the rules can hear of it. */
  enforceLimits(): void {
    const reason = this.#current?.limitReached;
    if (reason) this.#stop(reason);
  }

  /** Call once the frames are written. */
  settle(ticking: boolean): void {
    this.#current?.settle(ticking);
  }

  take(): Pick<RoomOutput, 'recordings' | 'upload'> | undefined {
    if (this.#tapes.length === 0 && !this.#isDirty) return undefined;
    if (!this.#room.saver.started && !this.#wasStored) return undefined;
    const upload = this.uploads.next();
    if (!this.#isDirty && !this.#tapes.some(({ isDirty, isDone }) => isDirty || isDone)) return { upload };
    this.#tapes = this.#tapes.filter(({ isDone }) => !isDone);
    for (const tape of this.#tapes) tape.isDirty = false;
    this.#isDirty = false;
    return {
      upload,
      recordings: this.#tapes.length > 0 ? JSON.stringify(this.#tapes.map(({ saved }) => saved)) : null,
    };
  }

  finishUpload(upload: Upload, error: string | null): void {
    this.uploads.finish(upload, error);
    if (this.uploads.isIdle) this.#current?.resume();
  }

  /** Writes no more of a recording, not even its end. */
  discard(id: string): void {
    if (id === this.#room.recording) this.#stop('Deleted');
    const tape = this.#tapes.find(({ saved }) => saved.id === id);
    if (!tape) return;
    tape.detach();
    this.uploads.discard(id);
    this.#tapes = this.#tapes.filter((other) => other !== tape);
    this.#isDirty = true;
  }

  /** For a room that is about to be dropped for good. Gives all that the bucket still lacks. */
  close(): Upload[] {
    for (const tape of this.#tapes.splice(0)) tape.end();
    const uploads = this.uploads.takeAll();
    return this.#room.saver.started || this.#wasStored ? uploads : [];
  }

  get #current(): Tape | undefined {
    const id = this.#room.recording;
    return id === null ? undefined : this.#tapes.find(({ saved }) => saved.id === id);
  }

  #start(options: unknown = {}): string {
    const room = this.#room;
    const limits = recordingOptions(options, 'startRecording');
    if (!this.#hasBucket) throw new Error(`startRecording: ${NO_BUCKET}`);
    if (room.recording !== null) return room.recording;
    if (this.#tapes.length >= MAX_UNFINISHED)
      throw new RangeError(`startRecording: ${MAX_UNFINISHED} earlier recordings are still on their way to the bucket`);
    const word = (): string => (Math.floor(room.random() * 2 ** 32) + 2 ** 32).toString(16).slice(1);
    const id = Array.from({ length: 4 }, word).join('');
    const tape = new Tape(room, this.uploads, {
      ...{ id, startedAt: Math.round(room.nowMs - room.skewMs), ...limits, originMs: room.nowMs },
      ...{ next: 0, timeMs: 0, bytes: 0, build: null, snapshotBytes: 0, laterBytes: 0, laterSegments: 0 },
      ...{ whole: true, wholeMs: 0, ended: false },
    });
    room.undo.keep(this.#tapes);
    this.#tapes.push(tape);
    this.#set(id);
    // The id is all that a public route asks for, so it stays out of the log.
    room.journal.log('info', 'recordingStarted');
    tape.start();
    return id;
  }

  #stop(reason: RecordingEndReason): void {
    const room = this.#room;
    const id = room.recording;
    if (id === null) return;
    this.#current?.stop();
    this.#set(null);
    room.journal.log(reason === 'TooLong' || reason === 'TooLarge' ? 'warn' : 'info', 'recordingEnded', { reason });
    room.rules.notify('onRecordingEnd', { id, reason });
  }

  #set(id: string | null): void {
    this.#room.undo.keep(this.#room);
    this.#room.recording = id;
  }
}
