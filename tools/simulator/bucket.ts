import { MemoryBucket } from '../../worker/local/bucket.ts';
import type { SimulatedBucket } from './api.ts';
import type { VirtualClock } from './clock.ts';

/** A bucket whose writes take virtual time, and can fail. */
export class FaultyBucket extends MemoryBucket implements SimulatedBucket {
  latencyMs = 50;
  down = false;
  readonly reads: string[] = [];
  readonly #clock: VirtualClock;

  constructor(clock: VirtualClock) {
    super();
    this.#clock = clock;
  }

  override put(key: string, bytes: Uint8Array): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#clock.at(this.#clock.nowMs + this.latencyMs, () => {
        if (this.down) return reject(new Error('the bucket is down'));
        this.objects.set(key, bytes);
        resolve();
      });
    });
  }

  override get(key: string): Promise<Uint8Array | null> {
    this.reads.push(key);
    return super.get(key);
  }
}
