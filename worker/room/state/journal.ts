import type { Json } from '../../../shared/world/json.ts';
import type { LogEntry } from '../host/contract.ts';
import type { Undo } from './undo.ts';

/** A client decides how often it is refused, so it must not decide how much is logged. */
const MAX_LOGS_PER_SECOND = 100;

/** The room's log and counters. */
export class Journal {
  readonly counters: Record<string, number> = {};
  /** By player, and then by reason. */
  readonly refusals = new WeakMap<object, Record<string, number>>();
  #entries: LogEntry[] = [];
  #secondMs = 0;
  #logged = 0;
  readonly #undo: Undo;

  constructor(undo: Undo) {
    this.#undo = undo;
  }

  count(name: string, amount = 1): void {
    this.counters[name] = (this.counters[name] ?? 0) + amount;
  }

  countRefusal(player: object, reason: string): void {
    const counts = this.refusals.get(player) ?? {};
    counts[reason] = (counts[reason] ?? 0) + 1;
    this.refusals.set(player, counts);
  }

  log(level: LogEntry['level'], event: string, fields: Record<string, Json> = {}): void {
    // Of a rule that fails, only the failure has happened.
    if (level !== 'error' && this.#undo.isRecording) return this.#undo.onSuccess(() => this.log(level, event, fields));
    this.count(typeof fields.reason === 'string' ? `${event}.${fields.reason}` : event);
    if (this.#logged++ < MAX_LOGS_PER_SECOND) this.#entries.push({ ...fields, level, event });
    else this.count('logsDropped');
  }

  failure(event: string, error: unknown, fields: Record<string, Json> = {}): void {
    const { message, stack = null } = error instanceof Error ? error : { message: String(error) };
    this.log('error', event, { ...fields, error: message, stack });
  }

  drain(nowMs: number): LogEntry[] {
    if (nowMs - this.#secondMs >= 1000) {
      this.#secondMs = nowMs;
      this.#logged = 0;
    }
    const entries = this.#entries;
    this.#entries = [];
    return entries;
  }
}
