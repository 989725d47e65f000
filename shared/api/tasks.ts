// biome-ignore lint/suspicious/noExplicitAny: rules that were not told of the tasks' types must fit any tasks.
type Untyped = any;

/** What a task is given besides its input. */
export interface TaskContext<Env = Untyped> {
  /** The same on every attempt, and different for every task in every room. */
  readonly id: string;
  /** From 1. */
  readonly attempt: number;
  /** The Worker's bindings, or the `env` option of a simulation or a local room. */
  readonly env: Env;
  /** Aborted when the attempt times out or the room stops. Its result is ignored from then on. */
  readonly signal: AbortSignal;
}

/** A game's asynchronous work, by name. Each takes JSON and returns JSON, and may run more than once. */
export type Tasks<Env = Untyped> = Readonly<Record<string, (input: Untyped, context: TaskContext<Env>) => unknown>>;

/** How hard a task is tried. */
export interface TaskOptions {
  /** How many failures end it, up to 100. Default 36, which takes a day. */
  readonly attempts?: number;
  /** An attempt that takes longer fails with `TimedOut`. At most 600,000. Default 30,000. */
  readonly timeoutMs?: number;
}

export type TaskInput<Task> = Task extends (input: infer Input, context: never) => unknown
  ? unknown extends Input
    ? Untyped
    : Input
  : never;

type Returned<Task> = Task extends (...args: never) => infer Result ? Awaited<Result> : never;
type TaskResult<Task> = AsJson<Returned<Task>>;
type AsJson<Value> = unknown extends Value ? Untyped : Value extends void ? null : Value;

/** Functions that take and give what these tasks do, such as a test's stand-ins for them. */
export type TasksLike<T extends Tasks> = {
  readonly [Name in keyof T]: (
    input: TaskInput<T[Name]>,
    context: TaskContext,
  ) => Returned<T[Name]> | Promise<Returned<T[Name]>>;
};

/** A task that has ended. Checking `name` narrows it, and so does comparing `error` with null. */
export type TaskDone<T extends Tasks> = {
  [Name in keyof T & string]: { id: string; name: Name; input: TaskInput<T[Name]> } & (
    | { result: TaskResult<T[Name]>; error: null }
    | { result: null; error: string }
  );
}[keyof T & string];

/** Throw this from a task to end it at once, with no further attempt. */
export class NonRetryableError extends Error {
  override readonly name = 'NonRetryableError';
}
