import * as field from '../../../shared/world/fields.ts';
import { copyJson, type Json, jsonBytes } from '../../../shared/world/json.ts';
import type { TaskOutcome, TaskRun } from '../host/contract.ts';
import { TASK, type TaskRow } from '../host/storage-format.ts';
import type { Saver } from '../saving/saver.ts';
import type { RoomState } from '../state/room-state.ts';
import { Total } from './data-totals.ts';
import type { RuleRunner } from './runner.ts';

const MAX_TASKS = 1000;
const MAX_RUNNING = 16;
/** Every unfinished task is read into memory on waking. */
const MAX_INPUT_BYTES = 4 * 2 ** 20;
/** A task that crashes its room must not do so for ever. */
const MAX_INTERRUPTIONS = 20;
const FIRST_BACKOFF_MS = 1000;
const MAX_BACKOFF_MS = 3_600_000;
/** The fewest attempts whose waits add up to a day. */
const DEFAULT_ATTEMPTS = 36;
/** Up to this share is added to a wait, so that rooms which failed together do not all try again together. */
const JITTER = 0.25;
/** Only an alarm wakes an empty room after a crash or a deploy, so one is kept this near while a task runs. */
const WATCH_MS = 1000;
const MAX_ERROR_LENGTH = 1000;

const taskOptions = field.record({
  attempts: field.orElse(field.integerFrom(1, 100), DEFAULT_ATTEMPTS),
  timeoutMs: field.orElse(field.numberFrom(1, 600_000), 30_000),
});

/** The game's unfinished tasks. One ends in the same transaction that deletes it, so the rules hear of it once. */
export class TaskQueue {
  readonly #room: RoomState;
  readonly #saver: Saver;
  readonly #rules: RuleRunner;
  readonly #names: readonly string[];
  /** In the order that they were started in. */
  readonly #pending = new Map<string, TaskRow>();
  readonly #inputs = new Total("unfinished tasks' input", MAX_INPUT_BYTES, () =>
    [...this.#pending.values()].reduce((bytes, { input }) => bytes + jsonBytes(input), 0),
  );
  /** When each running task times out. */
  readonly #running = new Map<string, number>();
  /** Those that were interrupted too often, until the rules are told. */
  readonly #abandoned = new Set<string>();
  readonly #runs: TaskRun[] = [];
  readonly #timedOut: string[] = [];
  #nextOrder = 0;
  #watchMs = -Infinity;

  constructor(room: RoomState, saver: Saver, rules: RuleRunner, names: readonly string[]) {
    this.#room = room;
    this.#saver = saver;
    this.#rules = rules;
    this.#names = names;
  }

  get nextDueMs(): number {
    const running = this.#running;
    let next = running.size > 0 ? Math.min(this.#watchMs, ...running.values()) : Infinity;
    if (running.size >= MAX_RUNNING) return next;
    for (const [id, { retryMs }] of this.#pending)
      if (!running.has(id)) next = Math.min(next, retryMs ?? this.#room.nowMs);
    return next;
  }

  get pending(): ReadonlyMap<string, TaskRow> {
    return this.#pending;
  }

  isRunning(id: string): boolean {
    return this.#running.has(id);
  }

  restore(rows: ReadonlyMap<string, TaskRow>): void {
    for (const [id, task] of [...rows].sort(([, a], [, b]) => a.order - b.order)) {
      // The clock may have been set back since its wait began.
      const latestMs = this.#room.nowMs + waitMs(task.failures, 1);
      this.#pending.set(id, { ...task, retryMs: task.retryMs === null ? null : Math.min(task.retryMs, latestMs) });
      this.#nextOrder = task.order + 1;
      if (task.runs - task.failures >= MAX_INTERRUPTIONS) this.#abandoned.add(id);
    }
  }

  /** Throws before it changes anything. */
  start(name: string, value: unknown, options: unknown): string {
    if (this.#names.length === 0) throw new TypeError('startTask: the room was given no `tasks`');
    field.oneOf(...this.#names)(name, 'task name');
    const input = copyJson(value, 'task input');
    const limits = taskOptions(options, 'startTask');
    if (this.#pending.size >= MAX_TASKS) throw new RangeError(`TooManyTasks: the limit is ${MAX_TASKS} unfinished`);
    this.#inputs.allow(jsonBytes(input));
    const id = this.#newId();
    this.#room.undo.keepEntry(this.#pending, id);
    this.#set(id, { name, input, ...limits, order: this.#nextOrder++, runs: 0, failures: 0, retryMs: null });
    return id;
  }

  /** An attempt that has timed out meanwhile is ignored. */
  finish({ id, attempt }: TaskRun, outcome: TaskOutcome): void {
    if (this.#pending.get(id)?.runs !== attempt || !this.#running.delete(id)) return;
    if ('result' in outcome) this.#end(id, { result: outcome.result, error: null });
    else this.#fail(id, outcome.error, outcome.final);
  }

  /** Ends the attempts that have taken too long, and the tasks that are given up. */
  expire(): void {
    for (const id of this.#abandoned) {
      this.#abandoned.delete(id);
      this.#fail(id, `Interrupted: the room restarted ${MAX_INTERRUPTIONS} times while it ran`, true);
    }
    for (const [id, untilMs] of this.#running) {
      if (untilMs > this.#room.nowMs) continue;
      this.#running.delete(id);
      this.#timedOut.push(id);
      this.#fail(id, `TimedOut: no result after ${this.#pending.get(id)?.timeoutMs} ms`, false);
    }
  }

  /** Call last before a transaction, so that a new task's row is written only once. */
  runDue(): void {
    const { nowMs } = this.#room;
    for (const [id, task] of this.#pending) {
      if (this.#running.size >= MAX_RUNNING) break;
      if (this.#running.has(id) || this.#abandoned.has(id) || (task.retryMs ?? nowMs) > nowMs) continue;
      const attempt = task.runs + 1;
      this.#set(id, { ...task, runs: attempt, retryMs: null });
      this.#running.set(id, nowMs + task.timeoutMs);
      this.#runs.push({ id, contextId: task.contextId ?? id, name: task.name, input: task.input, attempt });
    }
    if (this.#running.size > 0 && this.#watchMs <= nowMs) this.#watchMs = nowMs + WATCH_MS;
  }

  /** What the host has to abort, and then to run. */
  take(): { timedOut: string[]; taskRuns: TaskRun[] } {
    return { timedOut: this.#timedOut.splice(0), taskRuns: this.#runs.splice(0) };
  }

  #fail(id: string, message: string, final: boolean): void {
    const room = this.#room;
    const task = this.#pending.get(id) as TaskRow;
    const error = message.slice(0, MAX_ERROR_LENGTH);
    const failures = task.failures + 1;
    const willRetry = !final && failures < task.attempts;
    room.journal.log('warn', 'taskFailed', { task: task.name, id, attempt: task.runs, willRetry, error });
    if (!willRetry) return this.#end(id, { result: null, error });
    this.#set(id, { ...task, failures, retryMs: this.#retryMs(failures) });
  }

  /** Shares another task's time if that is within the jitter, so that one alarm serves a whole backlog. */
  #retryMs(failures: number): number {
    const after = (chance: number): number => Math.ceil(this.#room.nowMs + waitMs(failures, chance));
    const [earliestMs, latestMs] = [after(0), after(1)];
    for (const { retryMs } of this.#pending.values())
      if (retryMs !== null && retryMs >= earliestMs && retryMs <= latestMs) return retryMs;
    return after(this.#room.random());
  }

  #end(id: string, outcome: { result: Json; error: null } | { result: null; error: string }): void {
    const { name, input } = this.#pending.get(id) as TaskRow;
    this.#pending.delete(id);
    this.#saver.row(TASK + id, () => undefined);
    this.#room.journal.count('tasksDone');
    this.#rules.notify('onTaskDone', { id, name, input, ...outcome });
    this.#rules.flush();
    if (this.#rules.has('onTick')) this.#room.stayAwake();
  }

  #set(id: string, task: TaskRow): void {
    this.#pending.set(id, task);
    this.#saver.row(TASK + id, () => task);
  }

  /** Random, because a count would repeat in another room, and in this one after a reset. */
  #newId(): string {
    const word = (): string => ((this.#room.random() * 2 ** 32) >>> 0).toString(16).padStart(8, '0');
    const id = word() + word() + word() + word();
    // Two simulations with one seed draw the same numbers, and one may have opened the other's rows.
    return this.#pending.has(id) ? this.#newId() : id;
  }
}

/** `chance` is from 0 to 1. */
function waitMs(failures: number, chance: number): number {
  return Math.min(MAX_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** (failures - 1)) * (1 + JITTER * chance);
}
