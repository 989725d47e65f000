import { hashData } from '../world/hash.ts';
import type { Data } from '../world/json.ts';
import { bits, list, struct, uint, type ValueOf } from './codecs.ts';

const BUCKET_BITS = 8;
export const BUCKETS: number = 2 ** BUCKET_BITS;
export const bucket = bits(BUCKET_BITS);

/**
 * Hashes of the game data that a client already has, so that a snapshot can leave it out. They go by content, not by
 * revision, because a room forgets revisions whenever it hibernates. Buckets bound their size, however many objects.
 */
export const digests = list(struct({ bucket, hash: uint(2 ** 32) }), BUCKETS);
export type Digests = ValueOf<typeof digests>;

/** Who holds a piece of data: an object by its index, the room, or a player. */
export const ROOM_KEY = -1;
export const playerKey = (number: number): number => -2 - number;
export const bucketOf = (key: number): number => key & (BUCKETS - 1);

/** Data is frozen, so its hash never changes. */
const hashes = new WeakMap<Data, number>();

/** One digest for each bucket that has any of this data. The order of the entries does not matter. */
export function digestsOf(entries: Iterable<readonly [key: number, data: Data]>): Digests {
  const sums = new Map<number, number>();
  for (const [key, data] of entries) {
    // As text, because numbers are hashed with less than their full precision.
    const hash = hashes.get(data) ?? hashData(JSON.stringify(data));
    hashes.set(data, hash);
    sums.set(bucketOf(key), ((sums.get(bucketOf(key)) ?? 0) + hashData(`${key}:${hash}`)) >>> 0);
  }
  return Array.from(sums, ([bucket, hash]) => ({ bucket, hash }));
}
