import type { Tasks } from '../../../shared/api/tasks.ts';
import { callback, expected } from '../../../shared/world/fields.ts';
import { copyJson, isPlainObject } from '../../../shared/world/json.ts';
import type { RoomOutput, TaskOutcome, TaskRun } from './contract.ts';

/** Throws for what could never run. */
export function checkTasks(tasks: unknown = {}): void {
  if (!isPlainObject(tasks)) expected('tasks', 'an object of functions', tasks);
  for (const [name, task] of Object.entries(tasks)) callback()(task, `tasks.${name}`);
}

/** Runs a game's task code for a host. The room decides what runs when, and what a failure leads to. */
export class TaskRunner {
  readonly names: readonly string[];
  readonly #tasks: Tasks;
  readonly #env: unknown;
  readonly #ready: (() => Promise<void>) | undefined;
  readonly #running = new Map<string, AbortController>();

  /** Each attempt waits for `ready`. */
  constructor(tasks: Tasks | undefined, env: unknown, ready?: () => Promise<void>) {
    checkTasks(tasks);
    this.#tasks = tasks ?? {};
    this.#env = env;
    this.#ready = ready;
    this.names = Object.keys(this.#tasks);
  }

  /** Call once the output's rows are written. `finish` is called later, and never for an attempt that was aborted. */
  carryOut({ timedOut, taskRuns }: RoomOutput, finish: (run: TaskRun, outcome: TaskOutcome) => void): void {
    for (const id of timedOut) this.#abort(id, 'TimedOut: the task took too long');
    for (const run of taskRuns) {
      const controller = new AbortController();
      this.#running.set(run.id, controller);
      void this.#attempt(run, controller.signal).then((outcome) => {
        if (controller.signal.aborted) return;
        this.#running.delete(run.id);
        finish(run, outcome);
      });
    }
  }

  /** For a host that drops its room. The next one runs these tasks again. */
  abortAll(): void {
    for (const id of this.#running.keys()) this.#abort(id, 'Interrupted: the room has stopped');
  }

  #abort(id: string, message: string): void {
    const controller = this.#running.get(id);
    this.#running.delete(id);
    controller?.abort(new Error(message));
  }

  async #attempt({ contextId: id, name, input, attempt }: TaskRun, signal: AbortSignal): Promise<TaskOutcome> {
    // Game code must not run in the middle of the host's own work.
    await undefined;
    if (this.#ready) await this.#ready();
    // A deploy may have removed it, and a rollback may bring it back.
    if (!this.names.includes(name)) return { error: `there is no task called ${name}`, final: false };
    let result: unknown;
    try {
      if (!signal.aborted) result = await this.#tasks[name]?.(input, { id, attempt, env: this.#env, signal });
    } catch (error) {
      // By name, so that the class of that name in `cloudflare:workflows` counts too.
      return { error: textOf(error), final: error instanceof Error && error.name === 'NonRetryableError' };
    }
    try {
      return { result: copyJson(result ?? null, 'task result') };
    } catch (error) {
      // The work has been done, and would only give the same again.
      return { error: textOf(error), final: true };
    }
  }
}

/** Never empty, so that `if (error)` can be trusted. */
function textOf(error: unknown): string {
  const text = typeof error === 'string' ? error : (error as Partial<Error> | null | undefined)?.message;
  return typeof text === 'string' && text !== '' ? text : 'the task threw no message';
}
