import type { World } from '../../shared/api/definition.ts';
import type { ReplayError } from '../../shared/recording/segments.ts';
import type { RoomEvents } from '../core/api-events.ts';
import type { WatchedRoom } from '../core/watched-room.ts';

/** What `replay.on` can listen for. */
export interface ReplayEvents<W extends World = World> extends RoomEvents<W> {
  /**
   * The replay has jumped, by a seek or into another world, so read its state afresh. Nothing that it passed over fires.
   * Just before this, events tell the difference in objects, players, strokes, `data` and states.
   */
  seeked: { timeMs: number };
  /** `error` has been set. */
  failed: { error: ReplayError };
}

/** A recording, played as a spectator would have seen it. Its time passes in `update()`. */
export interface Replay<W extends World = World> extends Omit<WatchedRoom<W>, 'on'> {
  /** The world at `timeMs`. It changes where a deploy did. */
  readonly world: W;
  /** It grows while the recording is `live`, but not while its room sleeps. */
  readonly durationMs: number;
  /** From 0 to `durationMs`, where it stays. */
  readonly timeMs: number;
  /** From 0.05 to 32. Default 1. */
  speed: number;
  paused: boolean;
  /** The recording is still being made. */
  readonly live: boolean;
  /** What was lost to a crash or to the bucket. The picture stands still there. */
  readonly gaps: readonly { readonly fromMs: number; readonly toMs: number }[];
  /** Set if the recording cannot be played past `durationMs`, as when its file is damaged. */
  readonly error: ReplayError | null;
  /** Resolves once the state is that of this time, or a later seek has taken over. Rejects if it cannot be fetched. */
  seek(timeMs: number): Promise<void>;
  /** The recording so far as one file, which `replayRoom` takes. */
  file(): Promise<Uint8Array<ArrayBuffer>>;
  /** Returns a function that removes the listener. */
  on<Name extends keyof ReplayEvents<W>>(name: Name, listener: (event: ReplayEvents<W>[Name]) => void): () => void;
}

/** How to fetch a recording. */
export interface ReplayOptions<W extends World = World> {
  /** Gives ids and data their types. A recording of another version of the world still plays with its own. */
  readonly world?: W;
  /** Sent with each request, such as `Authorization` for an admin route. The URL's query is kept too. */
  readonly headers?: Readonly<Record<string, string>>;
  /** Aborts every request, later ones too. */
  readonly signal?: AbortSignal;
}
