import type { Bucket } from '../room/host/recordings.ts';

/** A bucket that lasts as long as its page or process. */
export class MemoryBucket implements Bucket {
  readonly objects = new Map<string, Uint8Array>();

  async put(key: string, bytes: Uint8Array): Promise<void> {
    this.objects.set(key, bytes);
  }

  async get(key: string): Promise<Uint8Array | null> {
    return this.objects.get(key) ?? null;
  }

  async *list(prefix: string, after = ''): ReturnType<Bucket['list']> {
    const keys = [...this.objects.keys()].filter((key) => key.startsWith(prefix) && key > after).sort();
    for (const key of keys) yield { key, size: this.objects.get(key)?.length ?? 0 };
  }

  async delete(keys: string[]): Promise<void> {
    for (const key of keys) this.objects.delete(key);
  }
}
