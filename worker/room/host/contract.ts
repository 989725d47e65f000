import type { World } from '../../../shared/api/definition.ts';
import type { Rules } from '../../../shared/api/rules.ts';
import type { ServerRoom } from '../../../shared/api/server.ts';
import type { Data, Json } from '../../../shared/world/json.ts';
/** @internal */
import type { Rapier } from '../../physics/rapier.ts';
import type { Errand, ErrandOutcome } from './post.ts';
import type { Upload } from './recordings.ts';
import type { RelayHello, RelayId } from './relay-protocol.ts';
import type { Services } from './services.ts';
import type { RoomStatus } from './status.ts';

/** Chosen by the host, and unique among the room's open sockets. */
export type SocketId = string;

/** What the host has verified about a socket before handing it over. */
export interface Admission {
  /** The player that the ticket names, or null for a guest. */
  readonly account: string | null;
  /** Overrides the name that the client asks for. */
  readonly name: string | null;
  readonly data: Data;
  /** Stands for the client's network address, if the host knows it. */
  readonly address?: string;
  /** The player is in the host's own process, so silence does not mean that they have gone. */
  readonly local?: boolean;
  /** It may watch and not play. Without this, it may play and not watch. */
  readonly spectator?: boolean;
  /** A spectator who is an administrator. The room does not count them, and does nothing for their sake. */
  readonly admin?: boolean;
  /** The dial had no ticket, and claims to have a pass. The room turns it away unless its hello has a good one. */
  readonly needsPass?: boolean;
  /** The socket is a relay's, and no client's. */
  readonly relay?: RelayHello;
}

/** What a room is rebuilt from. The constructor throws a `StorageError` if the rows cannot be read. */
export interface RoomOptions {
  readonly world: World;
  readonly rules: Rules | undefined;
  /** What rules read as `room.name`. */
  readonly name?: string;
  /** The room runs only while someone hosts it, so time for which it was closed is no downtime of its own. */
  readonly closesWithHost?: boolean;
  /** The host can reach other rooms. If not, every transfer fails at once. */
  readonly hasPost?: boolean;
  /** The tasks that the host can run. */
  readonly taskNames?: readonly string[];
  /**
   * Game code is about to change the room from outside any call of the host's, as from a promise. The host calls
   * `open` now, and `settle` and `drain` once that code has returned.
   */
  readonly onLateChange?: () => void;
  /** @internal Left out of the declarations, so that a game's compiler never reads Rapier's. */
  readonly rapier: Rapier;
  /** Everything that earlier outputs saved, as key and JSON text, but for the rows of departed players. */
  readonly rows: Iterable<readonly [string, string]>;
  /** Reads one of those rows, whose keys begin with `DEPARTED`. */
  readonly readRow: (key: string) => string | undefined;
  /** Sockets that stayed open, each with the last attachment that an output gave it. */
  readonly sockets: Iterable<readonly [SocketId, string | null]>;
  /** The last `roster` that an output gave. */
  readonly roster?: string | undefined;
  /** Given if the host has a bucket. `state` is the last `recordings` that an output gave. */
  readonly recordings?: { readonly state: string | undefined } | undefined;
  /** When the host last answered a socket's keep-alive, on the clock of `nowMs`. */
  readonly lastKeepAliveMs: (socket: SocketId) => number | null;
  /** From 0 up to 1. Resume tokens come from it, so a real host's must be unguessable. */
  readonly random: () => number;
  readonly services?: Services;
  readonly nowMs: number;
}

export interface LogEntry {
  readonly level: 'info' | 'warn' | 'error';
  readonly event: string;
  readonly [field: string]: Json;
}

/** One attempt at a task. */
export interface TaskRun {
  readonly id: string;
  /** The id that the task's code is given. */
  readonly contextId: string;
  readonly name: string;
  readonly input: Json;
  readonly attempt: number;
}

export type TaskOutcome = { readonly result: Json } | { readonly error: string; readonly final: boolean };

/** What a handler returned, or why it did not. */
export type HandlerOutcome = { readonly value: Json } | { readonly problem: string };

export interface Close {
  readonly socket: SocketId;
  readonly code: number;
  readonly reason: string;
  /** A text message to send first. */
  readonly farewell?: string;
}

/** What the host must do, in the order of these fields. */
export interface RoomOutput {
  /** One transaction. A null value deletes the row. */
  readonly saves: ReadonlyMap<string, string | null>;
  /** The list of relays, if it has changed, to store with the saves but apart from the rows. Null deletes it. */
  readonly roster?: string | null;
  /** The same for the state of its recordings. */
  readonly recordings?: string | null;
  /** To keep with each socket and hand back after an eviction. Each is under 16,000 bytes. */
  readonly attachments: ReadonlyMap<SocketId, string>;
  readonly sends: readonly { readonly socket: SocketId; readonly bytes: Uint8Array }[];
  readonly closes: readonly Close[];
  /** Relays to wake. Each then dials. */
  readonly wakes: readonly RelayId[];
  readonly logs: readonly LogEntry[];
  /** The ids of tasks whose attempts are to be aborted. */
  readonly timedOut: readonly string[];
  readonly taskRuns: readonly TaskRun[];
  readonly errands: readonly Errand[];
  readonly upload?: Upload | undefined;
  /** When to call `advance` from a timer. Null lets the room hibernate. */
  readonly nextTickMs: number | null;
  /** When to call `advance` from an alarm. It changes seldom, because setting an alarm is a billed write. */
  readonly nextWakeMs: number | null;
}

/** The authority. It reads no clock and does no I/O: after any call, the host calls `settle` and carries out `drain`. */
export interface RoomCore {
  connect(socket: SocketId, admission: Admission, nowMs: number): void;
  /** Text is never valid here, but goes through the room so that it is refused by name. */
  receive(socket: SocketId, message: Uint8Array | string, nowMs: number): void;
  /** For a close or an error. Repeats and unknown sockets are ignored. */
  disconnect(socket: SocketId, nowMs: number): void;
  /** Runs whatever is due. Calling it early does no harm. */
  advance(nowMs: number): void;
  /** Starts the room with nobody in it. Otherwise it starts with its first player, and saves nothing before. */
  start(nowMs: number): void;
  /** The API that rules receive, for a host that inspects or changes the room itself. */
  open(nowMs: number): ServerRoom;
  /** Runs a handler in `rules.calls`. The host passes the outcome on only after the next saves are safe. */
  call(type: string, payload: Json, nowMs: number): HandlerOutcome;
  finishTask(run: TaskRun, outcome: TaskOutcome, nowMs: number): void;
  /** Takes another room's message. The host passes the reply on only after the next saves are safe. */
  answer(message: string, seal: string, nowMs: number): string;
  finishErrand(errand: Errand, outcome: ErrandOutcome, nowMs: number): void;
  finishUpload(upload: Upload, error: string | null, nowMs: number): void;
  /** Lets the rules hear of everything, and sends nothing. With no tick to come, the mechanics catch up too. */
  finishChanges(): void;
  /** Whether anything of a recording is on its way to the bucket. */
  readonly isUploading: boolean;
  /** Writes no more of a recording that is about to be deleted. */
  discardRecording(id: string, nowMs: number): void;
  /** For a host that is about to drop the room for good. Ends its recordings, and gives what the bucket still lacks. */
  closeRecordings(nowMs: number): Upload[];
  /** Saves the poses that have changed since the last checkpoint, as before an export. */
  checkpoint(): void;
  /** Seats that a newcomer cannot have, those of away players and of parties on their way included. */
  readonly headCount: number;
  readonly spectatorCount: number;
  /** Totals since this instance was built: messages, bytes, ticks, rows, refusals by reason and so on. */
  readonly counters: Readonly<Record<string, number>>;
  /** Changes nothing, not even the room's clock, so no `settle` need follow. */
  status(nowMs: number): RoomStatus;
  /** Measures the players' round trips for a later `status`. Lag compensation does not use these. */
  timeLinks(nowMs: number): void;
  /** Finishes what the calls since the last one began: runs waiting rules, writes frames and decides whether to rest. */
  settle(): void;
  /** Hands over the work that has gathered for the host. */
  drain(): RoomOutput;
  /** For a host that drops the room. Frees WebAssembly memory, and has any later change throw. */
  dispose(): void;
}
