import type { Bucket } from '../room/host/recordings.ts';
import type { RoomIo } from '../room/room-driver.ts';
import type { RoomBindings } from './bindings.ts';

const STATE_KEY = 'handhold:recordings';
/** The most that R2 takes in one call. */
const KEYS_PER_DELETE = 1000;

/** Undefined if the Worker has no such binding. */
export function bucketOf({ RECORDINGS: r2 }: RoomBindings): Bucket | undefined {
  if (typeof r2?.createMultipartUpload !== 'function') return undefined;
  return {
    put: (key, bytes) => r2.put(key, bytes),
    async get(key): Promise<Uint8Array | null> {
      const object = await r2.get(key);
      return object && new Uint8Array(await object.arrayBuffer());
    },
    async *list(prefix, startAfter): ReturnType<Bucket['list']> {
      let page = await r2.list({ prefix, startAfter });
      for (yield* page.objects; page.truncated; yield* page.objects)
        page = await r2.list({ prefix, cursor: page.cursor });
    },
    async delete(keys): Promise<void> {
      for (let at = 0; at < keys.length; at += KEYS_PER_DELETE) await r2.delete(keys.slice(at, at + KEYS_PER_DELETE));
    },
  };
}

/** The state is no row of the room's, so an export leaves it out and a copy never writes to the original's recording. */
export function recordingsIo({ storage }: DurableObjectState, env: RoomBindings): RoomIo['recordings'] {
  const bucket = bucketOf(env);
  return (
    bucket && {
      bucket,
      read: () => storage.kv.get<string>(STATE_KEY),
      write: (state) => (state === null ? storage.kv.delete(STATE_KEY) : storage.kv.put(STATE_KEY, state)),
    }
  );
}
