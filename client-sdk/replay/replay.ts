import type { World } from '../../shared/api/definition.ts';
import { clamp } from '../../shared/math/vectors.ts';
import { type RecordingSource, ReplayError } from '../../shared/recording/segments.ts';
import { expected } from '../../shared/world/basic-fields.ts';
import type { RoomEvents } from '../core/api-events.ts';
import { Events } from '../core/events.ts';
import type { WatchedRoom } from '../core/watched-room.ts';
import type { Replay, ReplayEvents } from './api.ts';
import { type Census, censusOf, eventsBetween } from './difference.ts';
import { playbacks } from './playbacks.ts';
import { Playhead } from './playhead.ts';
import { Reel } from './reel.ts';
import type { Spectator } from './spectator.ts';

const SPEEDS = { least: 0.05, most: 32 };
/** How often a live recording is asked for more, and a failed request is made again. */
const POLL_MS = 2000;
/** In real time. */
const FETCH_AHEAD_MS = 3000;
/** A page that draws nothing, as in a hidden tab, does not play on. */
const MAX_FRAME_MS = 1000;

/** Plays a recording from any source, by any clock. */
export async function openReplay<W extends World>(
  source: RecordingSource,
  now: () => number,
  world?: W,
): Promise<Replay<W>> {
  const reel = new Reel(source, world);
  await reel.refresh();
  // A file that is cut says so when it is asked for more.
  if (reel.live) await reel.refresh();
  await reel.load(0, reel.indexAt(FETCH_AHEAD_MS));
  const playback = new Playback(reel, now);
  await playback.seek(0);
  if (!playback.head.spectator || reel.clips.length === 0)
    throw reel.error ?? new ReplayError('NotFound', 'nothing of this recording has been stored');
  return viewOf(playback, reel, source) as unknown as Replay<W>;
}

/** Keeps a playhead's time, fetches what it will need, and passes its events on. */
class Playback {
  speed = 1;
  paused = false;
  status: WatchedRoom['status'] = 'connected';
  /** Called after each frame and jump. */
  onSettled?: () => void;
  readonly head: Playhead;
  readonly #reel: Reel;
  readonly #now: () => number;
  readonly #events = new Events();
  readonly #heard = new Set<keyof RoomEvents>();
  readonly #steps = new Map<string, Parameters<WatchedRoom['addStep']>[1]>();
  /** Set during a jump, whose events are not passed on. */
  #before: Census | null = null;
  #toldError: ReplayError | null = null;
  #updatedMs: number;
  /** The number of the latest seek, while it lasts. */
  #seeking = 0;
  #seeks = 0;
  #isFetching = false;
  #pollMs: number;
  /** How long it has waited at the end of a live recording. */
  #waitedMs = 0;

  constructor(reel: Reel, now: () => number) {
    this.#reel = reel;
    this.#now = now;
    this.#updatedMs = now();
    this.#pollMs = now() + POLL_MS;
    this.head = new Playhead(reel, (next) => this.#adopt(next));
  }

  update(): void {
    if (this.status === 'closed') return;
    const { head } = this;
    const reel = this.#reel;
    const nowMs = this.#now();
    const stepMs = this.paused || this.#seeking ? 0 : clamp(nowMs - this.#updatedMs, 0, MAX_FRAME_MS) * this.speed;
    this.#updatedMs = nowMs;
    let timeMs = head.timeMs + stepMs;
    if (head.timeMs >= reel.durationMs) this.#waitedMs += stepMs;
    else if (stepMs > 0) {
      // Someone who has waited through a sleep as it happened need not sit through it again.
      timeMs = Math.max(timeMs, Math.min(timeMs + this.#waitedMs, reel.clips[head.index + 1]?.fromMs ?? Infinity));
      this.#waitedMs = 0;
    }
    head.play(timeMs);
    this.#tell();
    if (!this.#isFetching && !this.#seeking) this.#fetchAhead(nowMs);
  }

  async seek(wantedMs: number): Promise<void> {
    if (typeof wantedMs !== 'number' || Number.isNaN(wantedMs)) expected('seek', 'a time in milliseconds', wantedMs);
    const reel = this.#reel;
    const turn = ++this.#seeks;
    const isOver = (): boolean => this.#seeks !== turn || this.status === 'closed';
    this.#seeking = turn;
    try {
      // Again if the recording turns out to end sooner.
      for (let tried = -1; tried !== reel.clips.length && reel.clips.length > 0; ) {
        tried = reel.clips.length;
        const timeMs = clamp(wantedMs, 0, reel.durationMs);
        const index = reel.indexAt(timeMs);
        const key = reel.clips[index]?.key as number;
        await reel.load(key, index);
        if (isOver()) return;
        if (tried !== reel.clips.length) continue;
        this.#before ??= censusOf(this.head.spectator?.room);
        this.head.jump(timeMs);
      }
    } finally {
      if (this.#seeking === turn) this.#seeking = 0;
    }
    this.#waitedMs = 0;
    this.#updatedMs = this.#now();
    this.#tell();
  }

  on(name: keyof RoomEvents, listener: (event: never) => void): () => void {
    if (!this.#heard.has(name) && this.head.spectator) this.#listen(this.head.spectator, name);
    this.#heard.add(name);
    return this.#events.on(name, listener);
  }

  addStep: WatchedRoom['addStep'] = (code, create) => {
    this.#steps.set(code, create);
    this.head.spectator?.room.addStep(code, create);
  };

  leave(): void {
    if (this.status === 'closed') return;
    this.status = 'closed';
    this.#emit('closed', { reason: 'Left', message: 'this replay was closed' });
    this.#events.flush();
  }

  #adopt(next: Spectator): void {
    this.#before ??= censusOf(this.head.spectator?.room);
    for (const name of this.#heard) this.#listen(next, name);
    for (const [code, create] of this.#steps) next.room.addStep(code, create);
  }

  #listen({ client }: Spectator, name: keyof RoomEvents): void {
    client.events.on(name, (event) => this.#before || this.#events.fire(name, event));
  }

  /** Tells of a jump that has ended, and of any new error. */
  #tell(): void {
    const before = this.#before;
    const { error } = this.#reel;
    this.#before = null;
    if (before) {
      for (const [name, event] of eventsBetween(before, censusOf(this.head.spectator?.room)))
        this.#events.emit(name as keyof RoomEvents, event as never);
      this.#emit('seeked', { timeMs: this.head.timeMs });
    }
    if (error && error !== this.#toldError) this.#emit('failed', { error });
    this.#toldError = error;
    this.#events.flush();
    this.onSettled?.();
  }

  #emit<Name extends keyof ReplayEvents>(name: Name, event: ReplayEvents[Name]): void {
    this.#events.emit(name as keyof RoomEvents, event as never);
  }

  #fetchAhead(nowMs: number): void {
    const reel = this.#reel;
    const { index, timeMs } = this.head;
    const isDue = nowMs >= this.#pollMs;
    if (this.status === 'reconnecting' && !isDue) return;
    const next = reel.clips[index + 1];
    const untilMs = timeMs + FETCH_AHEAD_MS * this.speed;
    const needsNext = !this.paused && next && next.fromMs <= untilMs && !reel.get(next);
    if (!needsNext && !(reel.live && isDue)) return this.#setStatus('connected');
    if (isDue) this.#pollMs = nowMs + POLL_MS;
    this.#isFetching = true;
    (needsNext ? reel.load(index + 1, reel.indexAt(untilMs)) : reel.refresh())
      .then(
        () => this.#setStatus('connected'),
        () => this.#setStatus('reconnecting'),
      )
      .then(() => {
        this.#isFetching = false;
      });
  }

  #setStatus(status: 'connected' | 'reconnecting'): void {
    if (this.status === 'closed' || this.status === status) return;
    this.status = status;
    this.#emit(status === 'connected' ? 'resumed' : 'dropped', {});
  }
}

/** What a spectator has is read from the spectator of the moment, since each world has its own. */
function viewOf(playback: Playback, reel: Reel, source: RecordingSource): Replay {
  const { head } = playback;
  const watched = (): WatchedRoom => (head.spectator as Spectator).room;
  const own: Partial<Replay> = {
    get status(): Replay['status'] {
      return playback.status;
    },
    get durationMs(): number {
      return reel.durationMs;
    },
    get timeMs(): number {
      return Math.min(head.timeMs, reel.durationMs);
    },
    get speed(): number {
      return playback.speed;
    },
    set speed(speed: number) {
      if (typeof speed !== 'number' || !(speed >= SPEEDS.least && speed <= SPEEDS.most))
        expected('speed', `a number from ${SPEEDS.least} to ${SPEEDS.most}`, speed);
      playback.speed = speed;
    },
    get paused(): boolean {
      return playback.paused;
    },
    set paused(paused: boolean) {
      playback.paused = paused;
    },
    get live(): boolean {
      return reel.live;
    },
    get gaps(): Replay['gaps'] {
      return reel.gaps;
    },
    get error(): ReplayError | null {
      return reel.error;
    },
    seek: (timeMs) => playback.seek(timeMs),
    file: () => source.file(),
    update: () => playback.update(),
    on: (name, listener) => playback.on(name as keyof RoomEvents, listener),
    addStep: playback.addStep,
    leave: () => playback.leave(),
  };
  for (const name of Object.keys(watched()) as (keyof WatchedRoom)[])
    if (!(name in own)) Object.defineProperty(own, name, { enumerable: true, get: () => watched()[name] });
  playbacks.set(own, playback);
  return own as Replay;
}
