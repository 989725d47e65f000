import type { RoomCore, RoomOptions, RoomOutput } from './host/contract.ts';
import { Driver, type HostIo, type Outcome, type Waking } from './host/driver.ts';
import { type Post, runErrand } from './host/post.ts';
import { allEnded, type Bucket, type Upload } from './host/recordings.ts';
import type { TaskRunner } from './host/task-runner.ts';
import { createRoom } from './room.ts';

/** What a host supplies to a room. */
export interface RoomIo extends HostIo {
  /** Asked for at each wake. */
  options(): Pick<RoomOptions, 'world' | 'rules' | 'name' | 'rapier' | 'random' | 'services'>;
  readonly tasks: TaskRunner;
  /** Without it, the room can send nothing to another. */
  readonly post?: Post;
  readonly rows: {
    readForWaking(): RoomOptions['rows'];
    get(key: string): string | undefined;
    write(saves: RoomOutput['saves']): void;
  };
  readonly roster: { read(): string | undefined; carryOut(output: RoomOutput): void };
  /** Without it, the room cannot record. The state is stored with the saves, but apart from the rows. */
  readonly recordings?:
    | { readonly bucket: Bucket; read(): string | undefined; write(state: string | null): unknown }
    | undefined;
  /** When it rings, the host runs `advance`. */
  readonly alarm: { set(atMs: number | null): void };
  /** Runs a handler, now or later. */
  dispatch(handler: () => void): void;
  /** Game code is about to change the room from outside any handler. It may throw to refuse that. */
  beforeLateChange(): void;
}

export function advance(core: RoomCore, nowMs: number): void {
  core.advance(nowMs);
}

/** Drives a room, on any host. */
export class RoomDriver<Io extends RoomIo = RoomIo> extends Driver<RoomCore, Io> {
  constructor(io: Io) {
    super('room', io, advance);
  }

  /**
   * Hands the room a message that another room's `Post` has delivered. On a problem, that delivery must reject.
   * Any pass that this makes holds `seal`: up to 64 letters, digits, `-` or `_`, by which a host can tell a dial with
   * a pass for this room from a guess, before it wakes the room.
   */
  answer(message: string, seal = ''): Outcome<string> {
    return this.run((core, nowMs) => core.answer(message, seal, nowMs));
  }

  /** Ends the recordings of a room that is about to be dropped for good. No rule runs and no row is written. */
  async closeRecordings(): Promise<void> {
    const { recordings, clock } = this.io;
    const state = recordings?.read();
    if (!recordings || !state) return;
    const uploads = this.core?.closeRecordings(clock.now());
    // A room that is not in memory has nothing unsent, and writes the ends when it next wakes.
    recordings.write(uploads ? null : allEnded(state));
    try {
      for (const { key, bytes } of uploads ?? []) await recordings.bucket.put(key, bytes);
    } catch (error) {
      this.io.log({ level: 'warn', event: 'recordingGap', error: String(error) });
    }
  }

  override evict(): void {
    const { core } = this;
    super.evict();
    core?.dispose();
    this.io.tasks.abortAll();
  }

  protected build(waking: Waking): RoomCore {
    const { io } = this;
    return createRoom({
      ...io.options(),
      ...waking,
      hasPost: !!io.post,
      taskNames: io.tasks.names,
      rows: io.rows.readForWaking(),
      readRow: (key) => io.rows.get(key),
      roster: io.roster.read(),
      recordings: io.recordings && { state: io.recordings.read() },
      onLateChange: () => {
        io.beforeLateChange();
        void Promise.resolve().then(() => this.flush());
        this.core?.open(io.clock.now());
      },
    });
  }

  protected carryOut(core: RoomCore): void {
    const { io } = this;
    core.settle();
    const output = core.drain();
    // First, because Cloudflare holds back everything sent after a write until that write is safe.
    io.rows.write(output.saves);
    io.roster.carryOut(output);
    if (output.recordings !== undefined) io.recordings?.write(output.recordings);
    this.deliver(output);
    for (const entry of output.logs) io.log(entry);
    this.timer.set(output.nextTickMs);
    io.alarm.set(output.nextWakeMs);
    io.tasks.carryOut(output, (run, outcome) =>
      // A stalled room may be evicted before it gets to this.
      io.dispatch(() => this.core === core && this.run((room, nowMs) => room.finishTask(run, outcome, nowMs))),
    );
    if (output.upload) void this.#upload(core, output.upload);
    for (const errand of output.errands) {
      void runErrand(io.post as Post, errand).then((outcome) =>
        io.dispatch(() => this.core === core && this.run((room, nowMs) => room.finishErrand(errand, outcome, nowMs))),
      );
    }
  }

  async #upload(core: RoomCore, upload: Upload): Promise<void> {
    let error: string | null = null;
    try {
      await this.io.recordings?.bucket.put(upload.key, upload.bytes);
    } catch (thrown) {
      error = String(thrown);
    }
    this.io.dispatch(() => this.core === core && this.run((room, nowMs) => room.finishUpload(upload, error, nowMs)));
  }
}
