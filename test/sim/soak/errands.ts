import { NonRetryableError, type Rules, type ServerRoom, type TaskContext } from '../../../shared/index.ts';
import { Dice } from './dice.ts';
import type { Yard } from './game.ts';
import type { Fail } from './trial.ts';

const LIMITS = { attempts: 3, timeoutMs: 2000 };

/** Tasks that succeed, fail, hang and finish late. What happens to them is counted outside the room. */
export class Errands {
  readonly #dice: Dice;
  readonly #fail: Fail;
  readonly #counts: Record<string, number>;
  /** By id. */
  readonly #started = new Map<string, { serial: number; runs: number; done: number }>();
  readonly #slow = new Set<{ dueMs: number; finish: () => void }>();
  #nowMs = 0;

  constructor(seed: number, fail: Fail, counts: Record<string, number>) {
    this.#dice = new Dice(seed);
    this.#fail = fail;
    this.#counts = counts;
  }

  readonly rules: Rules<Yard> = {
    onInteract: (room) => this.#start(room),
    onUseFinish: (room) => this.#start(room),
    calls: { nudge: () => null },
    onTaskDone: (room, { id, input, result, error }) => {
      const task = this.#started.get(id);
      this.#count(error === null ? 'task ok' : `task ${error.split(':')[0]}`);
      if (!task || ++task.done > 1) return this.#fail('settles once', `task ${id} was done ${task?.done} times`);
      if (input !== task.serial || task.runs === 0 || (error === null && result !== task.runs))
        this.#fail('settles once', `task ${id} ran ${task.runs} times, and ended with ${[input, result, error]}`);
      room.setData({ errands: room.data.errands - 1 });
    },
  };

  /** It returns the number of its run, so that the result of one that was given up shows. */
  readonly tasks = {
    errand: async (serial: number, { id, signal }: TaskContext): Promise<number> => {
      const task = this.#started.get(id);
      if (task?.serial !== serial || task.done > 0) this.#fail('settles once', `task ${id} ran after it was done`);
      const run = task ? ++task.runs : 0;
      signal.addEventListener('abort', () => this.#count(`attempt ${signal.reason.message.split(':')[0]}`));
      const dice = this.#dice;
      const dueMs = this.#nowMs + dice.pick([0, dice.between(0, 2000), dice.between(2000, 5000), Infinity]);
      if (dueMs > this.#nowMs) await new Promise<void>((finish) => this.#slow.add({ dueMs, finish }));
      if (signal.aborted) this.#count('attempt late');
      if (dice.chance(0.3)) throw dice.chance(0.2) ? new NonRetryableError('Final') : new Error('Failed');
      return run;
    },
  };

  get areDone(): boolean {
    return [...this.#started.values()].every(({ done }) => done > 0);
  }

  frame(nowMs: number): void {
    this.#nowMs = nowMs;
    for (const slow of this.#slow) if (slow.dueMs <= nowMs && this.#slow.delete(slow)) slow.finish();
  }

  /** A task and the change that started it are stored together, and so are its end and what that changed. */
  check(storage: ReadonlyMap<string, string>): void {
    const rows = [...storage.keys()].filter((key) => key.startsWith('task:')).length;
    const counted = JSON.parse(storage.get('room') ?? '{}').values?.errands ?? 0;
    if (rows !== counted) this.#fail('nothing lost', `${rows} tasks are stored, and the room's data says ${counted}`);
  }

  #start(room: ServerRoom<Yard>): void {
    const serial = this.#started.size;
    this.#started.set(room.startTask('errand', serial, LIMITS), { serial, runs: 0, done: 0 });
    room.setData({ errands: room.data.errands + 1 });
  }

  #count(name: string): void {
    this.#counts[name] = (this.#counts[name] ?? 0) + 1;
  }
}
