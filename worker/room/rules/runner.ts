import type { Refusal } from '../../../shared/api/reasons.ts';
import type { RuleEvents, RuleQuestions, Rules } from '../../../shared/api/rules.ts';
import type { ServerPlayer, ServerRoom } from '../../../shared/api/server.ts';
import type { Verdict } from '../../../shared/api/validators.ts';
import { copyJson, type Data } from '../../../shared/world/json.ts';
import { MAX_REFUSAL_LENGTH } from '../../../shared/world/limits.ts';
import type { HandlerOutcome } from '../host/contract.ts';
import type { Allowances } from '../saving/allowances.ts';
import type { RoomState } from '../state/room-state.ts';

/** Rules that keep causing each other's events are cut off here. */
const MAX_EVENTS_AT_ONCE = 50_000;
const MAX_ISSUE_LENGTH = 200;
const FAILED = Symbol('failed');

type Rule = (room: ServerRoom, event: never) => unknown;
/** The parts of the rules that hold a handler for each type. */
type Handlers = 'messages' | 'answers' | 'calls';
type Queued = { readonly name: string; readonly run: () => unknown };
interface Message {
  readonly type: string;
  readonly payload: Data;
}

/**
 * Calls the game's rules. Events wait until the room is whole, so a rule never sees a half-made change. A rule that
 * throws has changed nothing.
 */
export class RuleRunner {
  /** What the last veto said, if it refused with words. */
  refusalMessage: string | undefined;
  /** The name of the innermost rule that is running, if any. */
  running = '';
  /** What that rule was told. */
  event: object | null = null;
  readonly #room: RoomState;
  readonly #unclear = new Set<string>();
  readonly #allowances: Allowances;
  readonly #rules: Rules;
  readonly #queue: Queued[] = [];
  #failures = 0;
  /** The count when `together` began. */
  #failuresBefore = Infinity;

  constructor(room: RoomState, allowances: Allowances, rules: Rules | undefined) {
    this.#room = room;
    this.#rules = rules ?? {};
    this.#allowances = allowances;
  }

  get dataVersion(): number {
    return this.#rules.dataVersion ?? 0;
  }

  get navmesh(): Rules['navmesh'] {
    return this.#rules.navmesh;
  }

  has(name: keyof RuleEvents | keyof RuleQuestions): boolean {
    return this.#rules[name] !== undefined;
  }

  /** Only `true` allows. */
  ask<Name extends keyof RuleQuestions>(name: Name, question: RuleQuestions[Name]): boolean {
    const rule = this.#rules[name] as Rule | undefined;
    const verdict = rule ? this.#call(name, this.#bind(rule, question)) : true;
    this.refusalMessage =
      typeof verdict === 'string' && verdict ? [...verdict].slice(0, MAX_REFUSAL_LENGTH).join('') : undefined;
    if (verdict !== FAILED && typeof verdict !== 'boolean' && typeof verdict !== 'string' && !this.#unclear.has(name)) {
      // Once is enough, since some vetoes are asked many times a second.
      this.#unclear.add(name);
      const returned = verdict === null ? 'null' : typeof verdict;
      this.#room.journal.log('warn', 'vetoUnclear', {
        rule: name,
        returned,
        message: 'it refuses, since only true allows',
      });
    }
    return verdict === true;
  }

  /**
   * Makes a plan and asks the rules about it. They are game code and may change anything, so if they changed the
   * room, `check` is called again, with the plan that they approved.
   */
  approve<Plan extends object>(
    check: (approved?: Plan) => Plan | Refusal,
    ask: (plan: Plan) => boolean,
  ): Plan | Refusal {
    const { changes } = this.#room;
    const plan = check();
    if (typeof plan === 'string') return plan;
    const { revision } = changes;
    if (!ask(plan)) return 'Unavailable';
    return changes.revision === revision ? plan : check(plan);
  }

  notify<Name extends keyof RuleEvents>(name: Name, event: RuleEvents[Name]): void {
    const rule = this.#rules[name] as Rule | undefined;
    if (rule) this.#enqueue(name, this.#bind(rule, event));
  }

  /** For a caller that must know what the rule did before it goes on. False if the rule failed. */
  notifyNow<Name extends keyof RuleEvents>(name: Name, event: RuleEvents[Name]): boolean {
    const rule = this.#rules[name] as Rule | undefined;
    return !rule || (!this.#isDoomed && this.attempt(name, this.#bind(rule, event)));
  }

  /** Queues work that calls game code. */
  later(run: () => unknown): void {
    const allowances = this.#allowances;
    const { payer } = allowances;
    this.#enqueue('steps', () => allowances.paidBy(payer, run));
  }

  /** Runs game code now. False if it failed. */
  attempt(name: string, code: () => unknown): boolean {
    return this.#call(name, code) !== FAILED;
  }

  step(code: string): unknown {
    return own(this.#rules.steps, code);
  }

  handles(part: Handlers, type: string): boolean {
    return own(this.#rules[part], type) !== undefined;
  }

  deliver(type: string, event: { player: ServerPlayer; payload: Data }): void {
    const rule = own(this.#rules.messages, type) as Rule | undefined;
    if (rule) this.#enqueue(`messages.${type}`, this.#bind(rule, event));
  }

  /** Runs a handler now, for the JSON that it returns. */
  respond(part: Handlers, type: string, event: object): HandlerOutcome {
    const name = `${part}.${type}`;
    const run = this.#bind(own(this.#rules[part], type) as Rule, event);
    try {
      return { value: this.#room.undo.atomically(() => copyJson(synchronous(run()) ?? null, 'the reply')) };
    } catch (error) {
      this.#fail(name, error);
      return { problem: `rules.${name} failed: ${error instanceof Error ? error.message : String(error)}` };
    }
  }

  /** What a client sent, as the game's validator gives it. Null if that refuses it or fails. */
  validate(message: Message, player: ServerPlayer): Message | null {
    const { type, payload } = message;
    const validator = own(this.#rules.validators, type);
    if (!validator) return message;
    const verdict = this.#call(`validators.${type}`, () => validator['~standard'].validate(payload));
    if (verdict === FAILED) return null;
    const checked = verdict as Verdict<Data>;
    if (!checked.issues) return { type, payload: checked.value };
    const { path = [], message: issue = '' } = checked.issues[0] ?? {};
    const keys = [type, ...path.map((part) => String(typeof part === 'object' ? part.key : part))];
    const problem = `${keys.join('.')}: ${issue}`.slice(0, MAX_ISSUE_LENGTH);
    this.#room.journal.log('info', 'invalidPayload', { player: player.id, problem });
    return null;
  }

  /** Runs the waiting events, and those that they cause. Returns false if a rule failed. */
  flush(): boolean {
    // Within a rule they wait, since it may yet fail.
    return this.#queue.length === 0 || this.#room.undo.isRecording || this.#runFrom(0);
  }

  /** Makes a change and runs the events that it causes. If any fails, none of it has happened, and this returns false. */
  together(change: () => boolean): boolean {
    const { undo } = this.#room;
    if (undo.isRecording) return change();
    const first = this.#queue.length;
    this.#failuresBefore = this.#failures;
    try {
      return undo.atomically(() => {
        if (change() && this.#runFrom(first)) return true;
        throw FAILED;
      });
    } catch (error) {
      if (error !== FAILED) throw error;
      return false;
    } finally {
      this.#failuresBefore = Infinity;
    }
  }

  /** No more rules need hear of a change that is about to be taken back. */
  get #isDoomed(): boolean {
    return this.#failures > this.#failuresBefore;
  }

  #runFrom(first: number): boolean {
    const queue = this.#queue;
    const failures = this.#failures;
    for (let position = first; position < queue.length && !this.#isDoomed; position++) {
      const { name, run } = queue[position] as Queued;
      if (position < MAX_EVENTS_AT_ONCE) {
        this.#call(name, run);
        continue;
      }
      this.#fail(name, new RangeError('TooManyEvents: the rules keep triggering each other'));
      break;
    }
    queue.length = first;
    return this.#failures === failures;
  }

  #enqueue(name: string, run: () => unknown): void {
    const place = this.#queue.push({ name, run }) - 1;
    this.#room.undo.onFailure(() => this.#queue.splice(place));
  }

  #bind(rule: Rule, event: object): () => unknown {
    const allowances = this.#allowances;
    const payer = allowances.payerFor(event);
    return () => {
      this.event = event;
      return allowances.paidBy(payer, () => rule.call(this.#rules, this.#room.views.room, event as never));
    };
  }

  #fail(name: string, error: unknown): void {
    this.#failures++;
    this.#room.journal.failure('ruleFailed', error, { rule: name });
  }

  #call(name: string, code: () => unknown): unknown {
    const { running: outer, event } = this;
    this.running = name;
    try {
      return this.#room.undo.atomically(() => synchronous(code()));
    } catch (error) {
      this.#fail(name, error);
      return FAILED;
    } finally {
      this.running = outer;
      this.event = event;
    }
  }
}

function own<Part extends Readonly<Record<string, unknown>>>(
  part: Part | undefined,
  name: string,
): Part[string] | undefined {
  return part && Object.hasOwn(part, name) ? (part[name] as Part[string]) : undefined;
}

function synchronous(result: unknown): unknown {
  if (!(result instanceof Promise)) return result;
  result.catch(() => {});
  throw new TypeError('rules must be synchronous, and this one returned a promise');
}
