import { DEAD_CONNECTION_MS, KEEP_ALIVE_MS } from '../../shared/world/limits.ts';
import { RELAY_SPECTATORS, type RelayHello, type RelayReport } from '../room/host/relay-protocol.ts';

/** Under the ten seconds after which a room hibernates, so that the goodbye does not wake it again. */
const IDLE_MS = 5000;
/** How long the room has to answer a dial or a goodbye. */
const ANSWER_MS = 5000;
const REPORT_MS = 1000;
const FIRST_RETRY_MS = 100;
const MAX_RETRY_MS = 2000;
/** A sleeping relay wakes the room to say that its count has changed by more than this share. */
const ROUGHLY = 0.1;

/** What the host must do with the socket to the room. Once it has hung up, it reports nothing more of that socket. */
export type LinkAction =
  | { readonly type: 'dial'; readonly hello: RelayHello }
  | { readonly type: 'send'; readonly text: string }
  | { readonly type: 'hangUp' };

/** When a relay dials its room, what it reports, and when it hangs up to sleep. */
export class Uplink {
  readonly actions: LinkAction[] = [];
  phase: 'asleep' | 'dialling' | 'open' | 'leaving' | 'retrying' = 'asleep';
  /** How many spectators the room was last told of. */
  reported = 0;
  /** The room has asked for a dial. That may overtake the close of the last link, so it is remembered. */
  woken = false;
  /** When the phase has lasted too long, or a retry is due. */
  #dueMs = 0;
  #reportedMs = 0;
  #usefulMs = 0;
  #failures = 0;
  #failingSinceMs: number | null = null;

  /** A timer keeps a Durable Object awake, so a sleeping relay has none. */
  nextTimerMs(nowMs: number): number {
    if (this.phase === 'asleep') return Infinity;
    return this.phase === 'open' ? REPORT_MS * (Math.floor(nowMs / REPORT_MS) + 1) : this.#dueMs;
  }

  /** Whether the room has left a dial or a goodbye unanswered. */
  isOverdue(nowMs: number): boolean {
    return (this.phase === 'dialling' || this.phase === 'leaving') && nowMs >= this.#dueMs;
  }

  /** A message has come. `watched` is whether anyone was there to be sent it. */
  heard(watched: boolean, nowMs: number): void {
    if (watched || this.phase === 'dialling') this.#usefulMs = nowMs;
    if (this.phase === 'dialling') this.phase = 'open';
    this.#failures = 0;
    this.#failingSinceMs = null;
  }

  slept(): void {
    this.phase = 'asleep';
    this.actions.push({ type: 'hangUp' });
  }

  /** Returns false, and stops trying, once the room has been out of reach for too long. */
  failed(nowMs: number): boolean {
    this.slept();
    this.reported = 0;
    this.#failingSinceMs ??= nowMs;
    if (nowMs - this.#failingSinceMs >= DEAD_CONNECTION_MS) return false;
    this.phase = 'retrying';
    this.#dueMs = nowMs + Math.min(MAX_RETRY_MS, FIRST_RETRY_MS * 2 ** this.#failures++);
    return true;
  }

  /** `waiting` is whether a spectator needs a snapshot that the relay cannot write. */
  update(hello: RelayHello, waiting: boolean, nowMs: number): void {
    const { spectators } = hello;
    if (this.phase === 'retrying' && nowMs >= this.#dueMs) this.phase = 'asleep';
    const [was, is] = [this.reported, spectators].map((count) => (count === 0 ? 0 : count < RELAY_SPECTATORS ? 1 : 2));
    const sinceMs = nowMs - this.#reportedMs;
    if (this.phase === 'asleep') {
      if (this.woken || waiting || was !== is || Math.abs(spectators - this.reported) > ROUGHLY * this.reported) {
        this.woken = false;
        this.#tell({ type: 'dial', hello }, spectators, nowMs);
        this.#await('dialling', nowMs);
      } else {
        this.#failures = 0;
        this.#failingSinceMs = null;
      }
    } else if (this.phase === 'open' && nowMs - this.#usefulMs >= IDLE_MS) {
      this.#report({ spectators, sleep: true }, nowMs);
      this.#await('leaving', nowMs);
    } else if (this.phase === 'open') {
      // Spectators who come and go must not decide how many messages the room gets, so only filling up is urgent.
      const filled = is === 2 && was !== 2;
      if (filled || sinceMs >= (spectators === this.reported ? KEEP_ALIVE_MS : REPORT_MS))
        this.#report({ spectators }, nowMs);
    }
  }

  #await(phase: 'dialling' | 'leaving', nowMs: number): void {
    this.phase = phase;
    this.#dueMs = nowMs + ANSWER_MS;
  }

  #report(report: RelayReport, nowMs: number): void {
    this.#tell({ type: 'send', text: JSON.stringify(report) }, report.spectators, nowMs);
  }

  #tell(action: LinkAction, spectators: number, nowMs: number): void {
    this.actions.push(action);
    this.reported = spectators;
    this.#reportedMs = nowMs;
  }
}
