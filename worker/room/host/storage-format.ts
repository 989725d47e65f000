import type { Pose } from '../../../shared/math/pose.ts';
import type { ReadonlyVec3 } from '../../../shared/math/vectors.ts';
import type { Data, Json } from '../../../shared/world/json.ts';
import type { SourceLimits } from '../../../shared/world/limits.ts';

/** A room's stored rows cannot be read. Nothing has been changed. */
export class StorageError extends Error {
  override readonly name = 'StorageError';
}

/** Rows by key, parsed. */
export type Rows = Map<string, unknown>;

/** The step at index n turns rows of version n + 1 into version n + 2, in place. */
const MIGRATIONS: readonly ((rows: Rows) => void)[] = [moveDeparted, addPlaces];
export const STORAGE_VERSION: number = MIGRATIONS.length + 1;

export const META = 'meta';
export const ROOM = 'room';
export const CHECKPOINT = 'checkpoint';
export const TRANSIENT = 'transient';
export const BUSY = 'busy';
export const ADDRESSES = 'addresses';
export const OBJECT = 'object:';
export const PLAYER = 'player:';
/** NPCs with neighbouring numbers share a row, so that a wave of them is one write. */
export const NPCS = 'npcs:';
const NPCS_PER_ROW = 32;
/** Rows with this prefix are not read on waking. */
export const DEPARTED = 'departed:';
/** What finished transfers have left behind. These rows are not read on waking either, but are no player's. */
export const TRACE = 'departed:trace:';
export const SECRET = 'secret:';
export const TIMER = 'timer:';
export const TASK = 'task:';
/** A page of strokes. */
export const STROKES = 'strokes:';
export const ERASED_STROKES = 'erasedStrokes';
/** An unfinished transfer, at either end. It may hold 300 kB. An import needs to change nothing in it. */
export const TRANSFER = 'transfer:';

/** The kind is part of the key, so an object that a deploy gives another kind leaves its old row untouched. */
export function objectKey(kind: string, id: string): string {
  return OBJECT + JSON.stringify([kind, id]);
}

export function npcsKey(number: number): string {
  return NPCS + Math.floor(number / NPCS_PER_ROW);
}

export function nameInKey(key: string): [kind: string, id: string] {
  return JSON.parse(key.slice(OBJECT.length));
}

/** The key of a player who has left: by account, or for a guest by resume token. Null if they cannot come back. */
export function departedKey({ account, token }: Pick<PlayerRow, 'account' | 'token'>): string | null {
  if (account !== null) return DEPARTED + JSON.stringify(['account', account]);
  return token === null ? null : DEPARTED + JSON.stringify(['guest', token]);
}

/** Where a row of format 1 goes in format 2, or null if it stays. */
export function movedKey(key: string, value: unknown): string | null {
  const row = value as PlayerRow | null;
  return row?.seated === false && key === PLAYER + row.number ? departedKey(row) : null;
}

/** Format 1 kept departed players among the seated. */
function moveDeparted(rows: Rows): void {
  for (const [key, row] of rows) {
    const moved = movedKey(key, row);
    if (moved !== null && !rows.has(moved)) rows.set(moved, row).delete(key);
  }
}

/** Format 2 checkpointed only a player's eyes, and kept pressed buttons apart from their poses. */
function addPlaces(rows: Rows): void {
  const checkpoint = rows.get(CHECKPOINT) as { eyes: [number, ReadonlyVec3][] } | undefined;
  if (checkpoint) {
    const { eyes, ...rest } = checkpoint;
    rows.set(CHECKPOINT, { ...rest, players: eyes.map(([number, at]) => [number, { eyes: at }]) });
  }
  delete (rows.get(TRANSIENT) as { buttons?: unknown } | undefined)?.buttons;
}

export interface MetaRow {
  readonly version: number;
  readonly dataVersion: number;
  /** Of the worlds that the room has run, the current one last. */
  readonly worldHashes: readonly number[];
  /** It tells this room's objects from those of an erased room of the same name. */
  readonly bornMs?: number;
  readonly nextObject: number;
  readonly nextPlayer: number;
  readonly nextSpawn: number;
}

/** Data as its differences from the world's, so that keys which a deploy adds appear. */
export interface StoredData {
  readonly values: Data;
  readonly removed: readonly string[];
}

/** Position, rotation, scale and travel. */
export type StoredPose = readonly [number, number, number, number, number, number, number, number, number];

/** A pose in the frame of the object that carries it. The pose in the room serves a world that lacks that object. */
export interface StoredFrame extends Pose {
  readonly id: string;
}

/** Where a player is. Rows from before format 3 have only the eyes. */
export interface StoredPlace {
  readonly eyes: ReadonlyVec3;
  readonly heading?: number;
  readonly on?: StoredFrame;
  /** The hash of the world, unless the eyes were shut in there. */
  readonly openIn?: number;
}

export interface PoseEntry {
  /** Absent while it is where the world puts it. */
  readonly pose?: StoredPose;
  /** It had not come to rest. */
  readonly awake?: true;
  /** Where the world had put it, if it has only settled from there. */
  readonly from?: ReadonlyVec3;
  readonly on?: StoredFrame;
  /** Where its travel was going. */
  readonly goal?: { readonly travel: number; readonly speed: number };
}

export interface StoredMount {
  readonly object: string | null;
  readonly player: number | null;
  readonly socket: string | null;
  readonly offset: Pose;
}

/** The stored fields of the field table, by key. */
interface StoredFields {
  readonly [key: string]: unknown;
}

/** Names stand where the room has indexes, because a deploy can renumber those. Absent fields are as the world starts. */
export interface ObjectRow extends PoseEntry, StoredFields {
  /** Of this row and the checkpoint, the one with the higher revision has the pose. */
  readonly revision: number;
  readonly kind: string;
  readonly id: string;
  readonly destroyed?: true;
  /** Where a spawned object began. */
  readonly start?: StoredPose;
  readonly mount?: StoredMount | null;
  readonly data?: StoredData;
}

/** What counts against a player's limits, as of `atMs`. It is stored, so that waiting for an eviction resets nothing. */
export interface Spent {
  readonly dials: number;
  readonly rows: number;
  readonly atMs: number;
  readonly bytes?: number;
}

/** The same for addresses, by their digests. */
export type AddressesRow = readonly (readonly [address: string, spent: Spent])[];

export interface PlayerRow extends StoredPlace, StoredFields {
  readonly revision: number;
  readonly number: number;
  readonly name: string;
  readonly account: string | null;
  /** An NPC's name among the rules. */
  readonly npcKey: string | null;
  readonly token: string | null;
  readonly seated: boolean;
  readonly awayUntilMs: number | null;
  /** The room was down when the seat ran out, and has kept it once more. */
  readonly reprieved?: true;
  /** When the last connection began. Absent from rows that format 1 wrote, as is `spent`. */
  readonly connectedMs?: number;
  readonly spent?: Spent;
  readonly floor: ReadonlyVec3;
  readonly data: StoredData;
  readonly sources: readonly {
    name: string;
    enabled: boolean;
    overrides: Partial<SourceLimits>;
    tags?: readonly string[];
  }[];
}

export interface CheckpointRow {
  readonly revision: number;
  readonly objects: readonly (readonly [key: string, PoseEntry])[];
  readonly players: readonly (readonly [player: number, StoredPlace])[];
}

/** What must outlast a sleep. Mechanics add keys of their own. */
export interface TransientRow {
  readonly [key: string]: readonly unknown[] | undefined;
  readonly data: readonly (readonly [key: string, Data])[];
  /** For each of `data`, the hash of the stored data that it lay over. */
  readonly over?: readonly number[];
  readonly links: readonly (readonly [child: string, parent: string])[];
}

export interface TimerRow {
  readonly dueMs: number;
  readonly data: Json;
}

export interface TaskRow {
  readonly name: string;
  readonly input: Json;
  readonly attempts: number;
  readonly timeoutMs: number;
  /** Rises with each task, so that they keep their order through a restart. */
  readonly order: number;
  /** Attempts begun. Those that are not `failures` were cut short by a restart, or are still running. */
  readonly runs: number;
  readonly failures: number;
  /** Null unless it is waiting after a failure. */
  readonly retryMs: number | null;
  /** In a copy of another room, what the task's code is given in place of the id, which the source is using. */
  readonly contextId?: string;
}

/** Since when the room has been running with nobody in it. */
export interface BusyRow {
  readonly sinceMs: number;
  readonly warned: boolean;
}

/** Parses stored rows and brings them up to date. `rewrites` is what to save so that storage matches. */
export function openRows(
  stored: Iterable<readonly [string, string]>,
  migrations: readonly ((rows: Rows) => void)[] = MIGRATIONS,
): { rows: Rows; rewrites: Map<string, string | null> } {
  const texts: ReadonlyMap<string, string> = stored instanceof Map ? stored : new Map(stored);
  const rows: Rows = new Map();
  const rewrites = new Map<string, string | null>();
  const version = texts.size > 0 ? (parseRow(META, texts.get(META)) as Partial<MetaRow> | null)?.version : null;
  const current = migrations.length + 1;
  if (version === null) return { rows, rewrites };
  if (version === undefined || !Number.isInteger(version) || version < 1) {
    throw new StorageError('row "meta" gives no format version');
  }
  if (version > current) {
    throw new StorageError(
      `the room was stored in format ${version}, and this Handhold reads up to ${current}; upgrade it`,
    );
  }
  for (const [key, text] of texts) rows.set(key, parseRow(key, text));
  if (version === current) return { rows, rewrites };

  for (let from = version; from < current; from++) {
    try {
      migrations[from - 1]?.(rows);
    } catch (error) {
      throw new StorageError(`the rows cannot be brought from format ${from} to ${from + 1}: ${error}`);
    }
  }
  rows.set(META, { ...(rows.get(META) as MetaRow), version: current });
  // Deletions go last, so that a store with no transactions never loses a row that moves.
  for (const key of new Set([...rows.keys(), ...texts.keys()])) {
    const text = rows.has(key) ? JSON.stringify(rows.get(key)) : null;
    if (text !== texts.get(key)) rewrites.set(key, text);
  }
  return { rows, rewrites };
}

export function parseRow(key: string, text: string | undefined): unknown {
  try {
    return JSON.parse(text as string);
  } catch {
    throw new StorageError(`row ${JSON.stringify(key)} is ${text === undefined ? 'missing' : 'not JSON'}`);
  }
}
