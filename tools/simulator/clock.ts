interface Task {
  readonly atMs: number;
  readonly run: () => void;
}

/** Time that passes only when it is told to. Tasks due at one moment run in the order they were set. */
export class VirtualClock {
  nowMs = 0;
  /** The next one last. */
  readonly #tasks: Task[] = [];

  /** Returns a function that cancels the task. */
  at(atMs: number, run: () => void): () => void {
    const task = { atMs: Math.max(atMs, this.nowMs), run };
    const tasks = this.#tasks;
    // A binary search, since a thousand clients have a timer each.
    let low = 0;
    for (let high = tasks.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((tasks[middle] as Task).atMs > task.atMs) low = middle + 1;
      else high = middle;
    }
    tasks.splice(low, 0, task);
    return () => {
      const index = tasks.lastIndexOf(task);
      if (index >= 0) tasks.splice(index, 1);
    };
  }

  advanceTo(timeMs: number): void {
    for (let task = this.#tasks.at(-1); task && task.atMs <= timeMs; task = this.#tasks.at(-1)) {
      this.#tasks.pop();
      this.nowMs = task.atMs;
      task.run();
    }
    this.nowMs = timeMs;
  }
}

/** Mulberry32: small, and the same on every engine. */
export function seededRandom(seed: number): () => number {
  let state = seed | 0;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}
