import { type Data, jsonBytes } from '../../../shared/world/json.ts';
import type { DataHolder, Room } from '../state.ts';

/** A snapshot is one message, and Cloudflare drops one of 32 MiB unannounced. Rooms also share 128 MB of memory. */
const MAX_OBJECT_DATA_BYTES = 4 * 2 ** 20;
/** It is kept in one row, which holds 2 MB. */
const MAX_TRANSIENT_BYTES = 2 ** 20;
const ROW_ENTRY_BYTES = 64;

/** `start` is what an object's world gives it, which is neither sent nor stored. Others have none. */
export type Holding = DataHolder & { readonly start?: { readonly data: Data } };

const sizes = new WeakMap<Data, number>();

function sizeOf(data: Data): number {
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

/** Bounds a room's data as a whole. */
export class DataTotals {
  readonly #room: Room;
  /** `atMost` only rises, and is counted afresh when it reaches the limit, so nothing has to report a removal. */
  readonly #totals = [
    { what: "objects' data", limit: MAX_OBJECT_DATA_BYTES, bytesOf: objectBytes, atMost: Infinity },
    { what: 'transient data', limit: MAX_TRANSIENT_BYTES, bytesOf: transientBytes, atMost: Infinity },
  ];

  constructor(room: Room) {
    this.#room = room;
  }

  /** Call before a change. Throws if it would take a total over its limit. */
  allow(before: Holding | null, after: Holding): void {
    const room = this.#room;
    for (const total of this.#totals) {
      const { what, limit, bytesOf } = total;
      const growth = bytesOf(after) - (before ? bytesOf(before) : 0);
      if (growth <= 0) continue;
      total.atMost += growth;
      if (total.atMost <= limit) continue;
      const holders = [room, ...room.players.values(), ...room.scene.objects.values()];
      total.atMost = holders.reduce((sum, holder) => sum + bytesOf(holder), growth);
      if (total.atMost <= limit) continue;
      throw new RangeError(`TooMuchData: the room's ${what} would be ${total.atMost} bytes, and the limit is ${limit}`);
    }
  }
}
