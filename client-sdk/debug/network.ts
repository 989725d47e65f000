import type { Conditions } from '../internals.ts';

/** Trouble that is added to one client's connection, in both directions. Messages keep their order, as on a WebSocket. */
export interface Network {
  /** One way, so the round trip grows by twice this. */
  latencyMs: number;
  /** Each message waits up to this much longer, at random. */
  jitterMs: number;
  /** Holds every message back for this long. */
  stall(durationMs: number): void;
  readonly stalled: boolean;
}

const MAX_DELAY_MS = 60_000;

function checked(name: string, ms: number): number {
  if (typeof ms === 'number' && ms >= 0 && ms <= MAX_DELAY_MS) return ms;
  throw new RangeError(`${name}: expected a number of milliseconds from 0 to ${MAX_DELAY_MS}, got ${ms}`);
}

/** One direction's messages. Only the first is ever timed, so none can overtake. */
class Queue {
  readonly #waiting: { readonly dueMs: number; readonly deliver: () => void }[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;
  stalledUntilMs = 0;

  add(deliver: () => void, dueMs: number): void {
    if (this.#waiting.push({ dueMs, deliver }) === 1) this.drain(performance.now());
  }

  /** Delivers what is due by this time. */
  drain(untilMs: number): void {
    for (let next = this.#waiting[0]; next; next = this.#waiting[0]) {
      const waitMs = Math.max(next.dueMs, this.stalledUntilMs) - untilMs;
      // Set before delivering, so that a listener which throws strands nothing.
      clearTimeout(this.#timer);
      if (waitMs > 0 || this.#waiting.length > 1) {
        this.#timer = setTimeout(() => this.drain(performance.now()), Math.max(0, Math.ceil(waitMs)));
      }
      if (waitMs > 0) return;
      this.#waiting.shift();
      next.deliver();
    }
  }
}

export class SlowNetwork implements Network {
  readonly #conditions: Conditions;
  readonly #queues = { up: new Queue(), down: new Queue() };
  #latencyMs = 0;
  #jitterMs = 0;

  constructor(conditions: Conditions) {
    if (conditions.delay) throw new Error('openOverlay: this room already has an overlay; dispose of that one first');
    this.#conditions = conditions;
    conditions.delay = (deliver, direction): void =>
      this.#queues[direction].add(deliver, performance.now() + this.#latencyMs + this.#jitterMs * Math.random());
  }

  get latencyMs(): number {
    return this.#latencyMs;
  }

  set latencyMs(ms: number) {
    this.#latencyMs = checked('latencyMs', ms);
  }

  get jitterMs(): number {
    return this.#jitterMs;
  }

  set jitterMs(ms: number) {
    this.#jitterMs = checked('jitterMs', ms);
  }

  get stalled(): boolean {
    return this.#queues.up.stalledUntilMs > performance.now();
  }

  stall(durationMs: number): void {
    const untilMs = performance.now() + checked('stall', durationMs);
    for (const queue of Object.values(this.#queues)) queue.stalledUntilMs = Math.max(queue.stalledUntilMs, untilMs);
  }

  /** What is still held back is delivered at once. Down goes first, since it can lead to more going up. */
  dispose(): void {
    this.#queues.down.drain(Infinity);
    this.#queues.up.drain(Infinity);
    this.#conditions.delay = null;
  }
}
