import type { Signal } from '../../../../shared/mechanics/voice/schema.ts';
import type { Link } from './links.ts';
import { isVoices, MAX_PULLED } from './service.ts';

const MAX_SIGNALS_PER_LINK = 48;
const MAX_CANDIDATE_LENGTH = 512;

/** A leaky bucket for each player. */
class Rate {
  readonly #burst: number;
  readonly #perMinute: number;
  readonly #spent = new WeakMap<object, { count: number; atMs: number }>();

  constructor(burst: number, perMinute: number) {
    this.#burst = burst;
    this.#perMinute = perMinute;
  }

  take(player: object, nowMs: number): boolean {
    const spent = this.#spent.get(player);
    const count = 1 + (spent ? Math.max(0, spent.count - ((nowMs - spent.atMs) * this.#perMinute) / 60_000) : 0);
    if (count <= this.#burst) this.#spent.set(player, { count, atMs: nowMs });
    return count <= this.#burst;
  }
}

/**
 * Limits on signalling. They are kept in memory alone, because a room that is being flooded does not sleep. Replies
 * count against the link and not the player, so nobody can spend another player's allowance.
 */
export class SignalLimits {
  readonly #changes = new Rate(60, 60);
  readonly #retries = new Rate(64, 60);
  readonly #credentials = new Rate(5, 1);
  readonly #links = new WeakMap<object, { signals: number; described: boolean }>();

  takeChange(player: object, nowMs: number): boolean {
    return this.#changes.take(player, nowMs);
  }

  takeCredentials(player: object, nowMs: number): boolean {
    return this.#credentials.take(player, nowMs);
  }

  /** Counts a signal, and says why it must be dropped, if so. */
  checkSignal(player: object, link: Link, { kind, text }: Signal, nowMs: number): string | null {
    if (kind === 'failed') return this.#retries.take(player, nowMs) ? null : 'TooManyRetries';
    const used = this.#links.get(link) ?? { signals: 0, described: false };
    this.#links.set(link, used);
    if (++used.signals > MAX_SIGNALS_PER_LINK) return 'TooManySignals';
    if (kind !== 'description') return text.length > MAX_CANDIDATE_LENGTH ? 'SignalTooLarge' : null;
    if (used.described) return 'TooManySignals';
    used.described = true;
    return isVoices(text, link.receive && link.track ? MAX_PULLED : 1) ? null : 'NotOneVoice';
  }
}
