import type { RuleEvents, RuleQuestions, Rules } from '../../../shared/api/rules.ts';
import type { ServerPlayer, ServerRoom } from '../../../shared/api/server.ts';
import type { Data } from '../../../shared/world/json.ts';
import type { Room } from '../state.ts';
import { Views } from './views.ts';

/** Rules that keep causing each other's events are cut off here. */
const MAX_EVENTS_AT_ONCE = 50_000;
const FAILED = Symbol('failed');

type Rule = (room: ServerRoom, event: never) => unknown;

/** Calls the game's rules. Events wait until the room is whole, so a rule never sees a half-made change. */
export class RuleRunner {
  readonly views: Views;
  readonly #room: Room;
  readonly #rules: Rules;
  #queue: { name: string; rule: Rule; event: object }[] = [];
  #flushing = false;

  constructor(room: Room, rules: Rules | undefined) {
    this.#room = room;
    this.#rules = rules ?? {};
    this.views = new Views(room);
  }

  get dataVersion(): number {
    return this.#rules.dataVersion ?? 0;
  }

  has(name: keyof RuleEvents | keyof RuleQuestions): boolean {
    return this.#rules[name] !== undefined;
  }

  /** A rule that fails has said no. */
  ask<Name extends keyof RuleQuestions>(name: Name, question: RuleQuestions[Name]): boolean {
    const rule = this.#rules[name] as Rule | undefined;
    const verdict = rule && this.call(name, () => rule.call(this.#rules, this.views.room, question as never));
    return verdict !== false && verdict !== FAILED;
  }

  tell<Name extends keyof RuleEvents>(name: Name, event: RuleEvents[Name]): void {
    const rule = this.#rules[name] as Rule | undefined;
    if (rule) this.#queue.push({ name, rule, event });
  }

  deliver(type: string, event: { player: ServerPlayer; payload: Data }): void {
    const handlers: Record<string, Rule | undefined> = this.#rules.messages ?? {};
    const rule = Object.hasOwn(handlers, type) ? handlers[type] : undefined;
    if (rule) this.#queue.push({ name: `messages.${type}`, rule, event });
  }

  /** Runs the waiting events, and those that they cause. Returns false if a rule failed. */
  flush(): boolean {
    if (this.#flushing || this.#queue.length === 0) return true;
    this.#flushing = true;
    let sound = true;
    for (const [position, { name, rule, event }] of this.#queue.entries()) {
      if (position === MAX_EVENTS_AT_ONCE) {
        this.#room.journal.log('error', 'ruleFailed', {
          rule: name,
          error: 'TooManyEvents: the rules keep triggering each other',
        });
        sound = false;
        break;
      }
      if (this.call(name, () => rule.call(this.#rules, this.views.room, event as never)) === FAILED) sound = false;
    }
    this.#queue = [];
    this.#flushing = false;
    return sound;
  }

  /** Runs game code, and logs what it throws. */
  call(name: string, code: () => unknown): unknown {
    try {
      const result = code();
      if (!(result instanceof Promise)) return result;
      result.catch(() => {});
      throw new TypeError('rules must be synchronous, and this one returned a promise');
    } catch (error) {
      this.#room.journal.failure('ruleFailed', error, { rule: name });
      return FAILED;
    }
  }
}
