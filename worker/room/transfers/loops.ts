import type { RuleEvents } from '../../../shared/api/rules.ts';
import type { Parts } from '../core.ts';
import { isPlayer, type Thing } from '../motion/carriers.ts';
import type { LivePlayer } from '../state/live-player.ts';
import type { TransferError } from './parts.ts';

/** These rules hear of things being put back. If they sent them again, a failing transfer would never end. */
const ECHOES = new Set(['onEnter', 'onGrab', 'onGripStart', 'onAttach', 'onSit', 'onRest', 'onImpact']);
const ECHO_MS = 3000;
/** Before each try at one room, in a run of failures that `onTransferDone` keeps going. There is no further try. */
const WAITS_MS = [0, 1000, 2000, 4000, 8000];
const MAX_RUN = 32;
/** By then the zones have noticed an object that has arrived. */
const LANDING_MS = 500;

interface Failure {
  readonly to: string;
  readonly error: TransferError;
  readonly atMs: number;
  /** The rooms of this try and of those that led to it. */
  readonly tried: readonly string[];
}

/** Stops rules from sending the same things round for ever. */
export class Loops {
  readonly #room: Parts<'rules' | 'nowMs' | 'journal'>;
  readonly #failed = new WeakMap<Thing, Failure>();
  readonly #putBack = new WeakMap<Thing, Failure>();
  /** For a player it lasts until their first step. */
  readonly #landingUntilMs = new WeakMap<Thing, number>();

  constructor(room: Parts<'rules' | 'nowMs' | 'journal'>) {
    this.#room = room;
  }

  arrived(thing: Thing): void {
    this.#landingUntilMs.set(thing, isPlayer(thing) ? Infinity : this.#room.nowMs + LANDING_MS);
  }

  stepped(player: LivePlayer): void {
    this.#landingUntilMs.delete(player);
  }

  failed(
    things: readonly Thing[],
    to: string,
    error: TransferError,
    before: readonly string[],
    putBack: boolean,
  ): void {
    const failure = { to, error, atMs: this.#room.nowMs, tried: [...before, to] };
    for (const thing of things) {
      this.#failed.set(thing, failure);
      if (putBack) this.#putBack.set(thing, failure);
    }
  }

  /** The failed tries that lead to this one, and how long it must wait. Throws if there have been too many. */
  pace(things: readonly Thing[], to: string): { tried: readonly string[]; waitMs: number } {
    const last = this.#retried(things);
    if (!last) return { tried: [], waitMs: 0 };
    const { tried } = last;
    const reason = last.error.split(':')[0] as string;
    const waitMs = WAITS_MS[tried.filter((each) => each === to).length];
    if (waitMs === undefined || tried.length >= MAX_RUN)
      throw new RangeError(
        `TooManyTransfers: onTransferDone keeps trying ${to}, after ${tried.length} failures (${reason})`,
      );
    if (waitMs > 0) this.#room.journal.log('warn', 'transferRepeated', { to, reason, rule: 'onTransferDone', waitMs });
    return { tried, waitMs };
  }

  /** Why the rule that is running may not send these there, if so. */
  obstacle(things: readonly Thing[], to: string): TransferError | null {
    const { rules, nowMs, journal } = this.#room;
    const last = this.#retried(things);
    if (last?.to === to && last.error.startsWith('JustArrived')) return last.error;
    const entered = rules.running === 'onEnter' ? (rules.event as RuleEvents['onEnter']) : null;
    for (const thing of things) {
      const echo = this.#putBack.get(thing);
      if (echo?.to === to && nowMs - echo.atMs < ECHO_MS && ECHOES.has(rules.running)) return echo.error;
      if (!entered || (entered.player ?? entered.object) !== thing.view || !this.#isLanding(thing)) continue;
      const cause = `${thing.view.id} has arrived inside ${entered.zone.id}, and must leave it before it can send them on`;
      journal.log('warn', 'arrivedInDoorway', { to, cause });
      return `JustArrived: ${cause}`;
    }
    return null;
  }

  #isLanding(thing: Thing): boolean {
    const isDue = isPlayer(thing) && !!thing.journey?.due && !thing.connection;
    return isDue || this.#room.nowMs < (this.#landingUntilMs.get(thing) ?? -Infinity);
  }

  #retried(things: readonly Thing[]): Failure | undefined {
    const { rules, nowMs } = this.#room;
    if (rules.running !== 'onTransferDone') return undefined;
    const failures = things.flatMap((thing) => this.#failed.get(thing) ?? []).filter(({ atMs }) => atMs === nowMs);
    return failures.sort((a, b) => b.tried.length - a.tried.length)[0];
  }
}
