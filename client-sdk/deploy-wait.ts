import type { CloseReason } from '../shared/api/reasons.ts';

/** By default Cloudflare lets a busy room keep its old code for five minutes. */
const MAX_WAIT_MS = 360_000;
const FIRST_DELAY_MS = 2000;
/** Even half of this leaves the room the ten quiet seconds that it needs to hibernate, and so to take the new code. */
const MAX_DELAY_MS = 30_000;

/** Paces the dials of a client that has a newer world or protocol than its room. */
export class DeployWait {
  #untilMs: number | null = null;
  #refusals = 0;

  /** How long to wait before the next dial, or null if the refusal is final. */
  nextDelayMs(reason: CloseReason, nowMs: number): number | null {
    if (reason !== 'WorldMismatch' && reason !== 'ServerOutOfDate') return null;
    this.#untilMs ??= nowMs + MAX_WAIT_MS;
    return nowMs < this.#untilMs ? Math.min(MAX_DELAY_MS, FIRST_DELAY_MS * 2 ** this.#refusals++) : null;
  }
}
