import type { JoinOptions, Room } from '../../client-sdk/core/api.ts';
import type { WatchedRoom, WatchOptions } from '../../client-sdk/core/watched-room.ts';
import type { Replay } from '../../client-sdk/replay/api.ts';
import type { World } from '../../shared/api/definition.ts';
import type { RecordingInfo } from '../../shared/api/recordings.ts';
import type { Rules } from '../../shared/api/rules.ts';
import type { ServerRoom } from '../../shared/api/server.ts';
import type { Tasks, TasksLike } from '../../shared/api/tasks.ts';
import type { Data, Json } from '../../shared/world/json.ts';
import type { LogEntry } from '../../worker/room/host/contract.ts';

/** How a simulation begins. */
export interface SimulateOptions<W extends World, T extends Tasks = Tasks> {
  readonly rules?: Rules<W, T>;
  /** Their time-outs and retries go by the virtual clock. */
  readonly tasks?: NoInfer<TasksLike<T>>;
  /** What tasks get as `env`. */
  readonly env?: unknown;
  /** What rules read as `room.name`. Default `room`. */
  readonly roomName?: string;
  /** The same seed gives the same run. Default 1. */
  readonly seed?: number;
  /** Frames a second. Default 90. */
  readonly frameHz?: number;
  /** Serves spectators through relays, as a Worker with a `RELAYS` binding does. */
  readonly relays?: boolean;
  /**
   * Stored rows to open the room from. Another simulation's `storage`, with the same `roomName`, is a deploy: its
   * recordings carry on, in a copy of its bucket. Any other rows, such as `[...sim.storage]`, are an import, which has none.
   */
  readonly storage?: Iterable<readonly [string, string]>;
}

export interface LinkOptions {
  /** The delay in each direction. Default 0. */
  readonly latencyMs?: number;
  /** Each message gets a random extra delay of up to this much. Default 0. */
  readonly jitterMs?: number;
  /** What the link can carry towards the client. More waits in a queue. Default `Infinity`. */
  readonly downBytesPerSecond?: number;
}

/** How a simulated client joins. */
export interface SimulatedJoinOptions extends LinkOptions, Omit<JoinOptions, 'ticket'> {
  /** False sends what an honest client would refuse by itself. Default true. */
  readonly clientChecks?: boolean;
  /** What a verified ticket would say. Without it, the client is a guest. */
  readonly ticket?: { readonly account: string; readonly data?: Data };
  /** Any text that stands for the client's network address. Without it, no limit on one address applies. */
  readonly address?: string;
  /** The link's `tap`, from its very first message. */
  readonly tap?: Link['tap'];
  /** Joins with another world than the room's, as a page from before a deploy does. */
  readonly world?: World;
}

/** How a simulated spectator watches. */
export type SimulatedWatchOptions = LinkOptions &
  Omit<WatchOptions, 'ticket'> &
  Pick<SimulatedJoinOptions, 'world'> & {
    /** @internal Watches the room itself, even if it has relays. */
    readonly direct?: boolean;
  };

/** One client's network. */
export interface Link {
  latencyMs: number;
  jitterMs: number;
  downBytesPerSecond: number;
  /** Totals, without keep-alives. */
  readonly bytesUp: number;
  readonly bytesDown: number;
  readonly messagesUp: number;
  readonly messagesDown: number;
  /** Sees each message as it is sent, and may return other bytes to deliver in its place. */
  tap: ((direction: 'up' | 'down', bytes: Uint8Array) => Uint8Array | undefined) | null;
  /** Holds everything back, in one direction or both, and then delivers it in a burst. */
  stall(durationMs: number, direction?: 'up' | 'down'): void;
  /** Drops the socket and whatever is on its way. Dials fail for `durationMs`, by default 1000. */
  cut(durationMs?: number): void;
  /** As from Wi-Fi to mobile: open sockets carry nothing more and neither end is told, but a new dial works. */
  changeNetwork(): void;
  /** Sends the room a message that the SDK did not write. */
  inject(data: Uint8Array | string): void;
}

/** One of a simulated room's relays. */
export interface SimulatedRelay {
  readonly spectators: number;
  /** True while it has no timer and no socket to the room. */
  readonly asleep: boolean;
  /** Its network to the room, which starts with 10 ms of latency. */
  readonly link: Link;
  /** Memory and any socket to the room are lost, and its spectators' sockets stay. */
  evict(): void;
  /** Memory and all sockets are lost, and its spectators reconnect. */
  crash(): void;
  /** Sets its wall clock forwards or back. */
  jumpClock(byMs: number): void;
}

/** The bucket that a simulated room's recordings go to. */
export interface SimulatedBucket {
  /** How long a write takes. Default 50. */
  latencyMs: number;
  /** While true, writes fail. */
  down: boolean;
  /** What it holds, by key. */
  readonly objects: Map<string, Uint8Array>;
  /** @internal The keys that replays have fetched, in order. */
  readonly reads: string[];
}

/** The real room, physics, codec and client, on a virtual clock. */
export interface Simulation<W extends World = World> {
  /** Since the simulation began. */
  readonly nowMs: number;
  /** The API that rules receive. Calls made together are sent together. Read it again after an eviction or a crash. */
  readonly server: ServerRoom<W>;
  /** True while the room has no next tick. */
  readonly asleep: boolean;
  /** The room's rows, as key and JSON text. */
  readonly storage: ReadonlyMap<string, string>;
  /** What the room has logged, errors in rules included. */
  readonly logs: readonly LogEntry[];
  /** Every relay that has been used, in the order that they fill. */
  readonly relays: readonly SimulatedRelay[];
  /** What the room and its relays would be billed for: handler calls, and rows written. */
  readonly totals: { readonly calls: number; readonly rowsWritten: number };
  /** Runs until the client is in, and returns what `joinRoom` does. */
  join(options?: SimulatedJoinOptions): Promise<Room<W>>;
  /** Runs until the spectator has the room's state, and returns what `watchRoom` does. */
  watch(options?: SimulatedWatchOptions): Promise<WatchedRoom<W>>;
  readonly bucket: SimulatedBucket;
  /** Runs until the bucket has what the room has sent it, unless it is down, and returns what `replayRoom` does. */
  replay(id: string): Promise<Replay<W>>;
  /** Waits in the same way, and lists the room's recordings, the newest first. */
  recordings(): Promise<RecordingInfo[]>;
  /** On each frame: the callback, then every client's `update()`. */
  run(durationMs: number, onFrame?: (nowMs: number) => void): Promise<void>;
  /** Runs until the promise settles. */
  settle<T>(promise: Promise<T>, onFrame?: (nowMs: number) => void): Promise<T>;
  /** What `callRoom` does. */
  call(type: string, payload?: unknown): Promise<Json>;
  link(client: Room<W> | WatchedRoom<W>): Link;
  /** Stops or restarts a client's frames. Its messages still arrive. */
  setFrames(client: Room<W> | WatchedRoom<W>, running: boolean): void;
  /** Memory is lost and sockets stay. As on the platform, it waits for the room to sleep; after 15 s it is forced. */
  evict(): Promise<void>;
  /** Memory and sockets are lost, and clients reconnect. */
  crash(): Promise<void>;
  /** The room runs no code for this long. */
  stallServer(durationMs: number): void;
  /** Sets the room's wall clock forwards or back. */
  jumpClock(byMs: number): void;
  /** Frees the physics engine's memory, which only matters when a process runs very many simulations. */
  dispose(): void;
}

/** What the rooms of `simulateRooms` share. */
export type SimulateRoomsOptions = Pick<SimulateOptions<World>, 'seed' | 'frameHz'>;

/** One room of `simulateRooms`. */
export interface SimulatedRoomOptions<W extends World = World>
  extends Omit<SimulateOptions<NoInfer<W>>, keyof SimulateRoomsOptions | 'roomName'> {
  readonly world: W;
}

/** @internal A message from one room to another, or the reply to it. */
export interface RoomMessage {
  readonly from: string;
  readonly to: string;
  readonly type: 'prepare' | 'commit' | 'abort' | 'ask' | 'release';
  readonly isReply: boolean;
}

/** The network between rooms. */
export interface RoomNetwork {
  /** The delay in each direction. Default 5. */
  latencyMs: number;
  /** @internal Sees each message as it is sent, and may give the delay of each copy that arrives: `[]` loses it, `[0, 900]` repeats it. */
  tap: ((message: RoomMessage) => readonly number[] | undefined) | null;
}

/** Several rooms on one virtual clock. Any room's `run` and `settle` move them all. */
export interface RoomsSimulation<Worlds extends Record<string, World> = Record<string, World>>
  extends Pick<Simulation, 'nowMs' | 'run' | 'settle' | 'dispose'> {
  /** An instance such as `hole-2~2` is added, with the world and rules of `hole-2`, when a transfer first needs it. */
  readonly rooms: { readonly [Name in keyof Worlds]: Simulation<Worlds[Name]> } & {
    readonly [Name in keyof Worlds & string as `${Name}~${number}`]: Simulation<Worlds[Name]> | undefined;
  };
  readonly network: RoomNetwork;
}
