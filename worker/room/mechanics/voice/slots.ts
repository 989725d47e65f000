import type { Parts } from '../../core.ts';

/** A Durable Object may have six fetches waiting for headers. More would queue, with their time-outs running. */
const SLOTS = 6;

/**
 * The kinds of job, most urgent first, each with the kinds that it shares a limit with. A cut waits five seconds for a
 * session that is not connected, so cuts may not take every slot.
 */
const LANES = {
  mute: { lane: 'mute', width: SLOTS },
  cut: { lane: 'cut', width: 3 },
  recut: { lane: 'background', width: 1 },
  tidy: { lane: 'background', width: 1 },
  turn: { lane: 'setup', width: SLOTS },
  answer: { lane: 'setup', width: SLOTS },
  publish: { lane: 'setup', width: SLOTS },
  pull: { lane: 'setup', width: SLOTS },
};

export type JobKind = keyof typeof LANES;

const KINDS = Object.keys(LANES) as JobKind[];

/** One or more calls to a service, made one after another. */
export interface Job<Value> {
  readonly kind: JobKind;
  /** Jobs that have a key in common never run at the same time. */
  readonly keys?: readonly string[];
  /** Called once a slot is free. Gives null if there is nothing to do by then. */
  start(): Promise<Value> | null;
  done?(value: Value): void;
  failed(error: Error): void;
}

/** Starts calls to the SFU and the TURN service as slots come free. One slot is kept for mutes. */
export class Slots {
  readonly #room: Parts<'whenSettled'>;
  readonly #waiting = new Map(KINDS.map((kind) => [kind, new Set<Job<unknown>>()]));
  readonly #running = new Set<Job<unknown>>();

  constructor(room: Parts<'whenSettled'>) {
    this.#room = room;
  }

  add<Value>(job: Job<Value>): void {
    this.#waiting.get(job.kind)?.add(job);
    this.#startJobs();
  }

  #startJobs(): void {
    for (const [kind, jobs] of this.#waiting) {
      for (const job of jobs) {
        if (!this.#hasSlot(kind)) break;
        if ([...this.#running].some(({ keys }) => keys?.some((key) => job.keys?.includes(key)))) continue;
        jobs.delete(job);
        this.#start(job);
      }
    }
  }

  #hasSlot(kind: JobKind): boolean {
    const { lane, width } = LANES[kind];
    const running = [...this.#running];
    const isFree = running.length < (kind === 'mute' ? SLOTS : SLOTS - 1);
    return isFree && running.filter((job) => LANES[job.kind].lane === lane).length < width;
  }

  #start(job: Job<unknown>): void {
    const call = job.start();
    if (!call) return;
    const finish = (step: () => void): void => {
      this.#running.delete(job);
      step();
      this.#startJobs();
    };
    this.#running.add(job);
    this.#room.whenSettled(
      call,
      (value) => finish(() => job.done?.(value)),
      (error) => finish(() => job.failed(error as Error)),
    );
  }
}
