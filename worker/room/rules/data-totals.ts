import { type Data, type Json, jsonBytes } from '../../../shared/world/json.ts';
import type { DataHolder } from '../state/live-object.ts';
import type { RoomState } from '../state/room-state.ts';

/** A snapshot is one message, and Cloudflare drops one of 32 MiB unannounced. Rooms also share 128 MB of memory. */
const MAX_OBJECT_DATA_BYTES = 4 * 2 ** 20;
/** The same for their private data, since one viewer's snapshot may hold all of it. */
export const MAX_PRIVATE_BYTES: number = 4 * 2 ** 20;
/** It is kept in one row, which holds 2 MB. */
const MAX_TRANSIENT_BYTES = 2 ** 20;
/** Every secret is read into memory on waking. */
const MAX_SECRETS_BYTES = 4 * 2 ** 20;
const ROW_ENTRY_BYTES = 64;

/** `start` is what an object's world gives it, which is neither sent nor stored. Others have none. */
export type Holding = DataHolder & { readonly start?: { readonly data: Data } };

const sizes = new WeakMap<Data, number>();

export function sizeOf(data: Data): number {
  const size = sizes.get(data) ?? jsonBytes(data);
  sizes.set(data, size);
  return size;
}

function objectBytes({ data, storedData, start }: Holding): number {
  if (!start || (data === start.data && storedData === start.data)) return 0;
  return Math.max(sizeOf(data), sizeOf(storedData));
}

function transientBytes({ data, storedData }: Holding): number {
  return data === storedData ? 0 : sizeOf(data) + ROW_ENTRY_BYTES;
}

function secretBytes(key: string, value: Json | undefined): number {
  return value === undefined ? 0 : jsonBytes([key, value]);
}

/** One sum of bytes, with its limit. */
export class Total {
  readonly #what: string;
  readonly #limit: number;
  readonly #count: () => number;
  /** It only rises, and is counted afresh when it reaches the limit, so nothing has to report a removal. */
  #atMost = Infinity;

  constructor(what: string, limit: number, count: () => number) {
    this.#what = what;
    this.#limit = limit;
    this.#count = count;
  }

  allow(growth: number): void {
    if (growth <= 0) return;
    this.#atMost += growth;
    if (this.#atMost > this.#limit) this.#atMost = this.#count() + growth;
    if (this.#atMost <= this.#limit) return;
    throw new RangeError(
      `TooMuchData: the room's ${this.#what} would be ${this.#atMost} bytes, and the limit is ${this.#limit}`,
    );
  }
}

/** Bounds a room's data as a whole. Ask before a change: it throws if that would take a total over its limit. */
export class DataTotals {
  readonly #objects: Total;
  readonly #transient: Total;
  readonly #secrets: Total;

  constructor(room: RoomState) {
    const sum = (bytesOf: (holder: Holding) => number): number =>
      [room, ...room.players.values(), ...room.scene.objects.values()].reduce(
        (bytes, each) => bytes + bytesOf(each),
        0,
      );
    this.#objects = new Total("objects' data", MAX_OBJECT_DATA_BYTES, () => sum(objectBytes));
    this.#transient = new Total('transient data', MAX_TRANSIENT_BYTES, () => sum(transientBytes));
    this.#secrets = new Total('secrets', MAX_SECRETS_BYTES, () =>
      Object.entries(room.secrets).reduce((bytes, secret) => bytes + secretBytes(...secret), 0),
    );
  }

  allow(before: Holding | null, after: Holding): void {
    this.#objects.allow(objectBytes(after) - (before ? objectBytes(before) : 0));
    this.#transient.allow(transientBytes(after) - (before ? transientBytes(before) : 0));
  }

  allowSecret(key: string, before: Json | undefined, after: Json | undefined): void {
    this.#secrets.allow(secretBytes(key, after) - secretBytes(key, before));
  }
}
