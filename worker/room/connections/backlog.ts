import { ACK_BYTES } from '../../../shared/wire/upstream.ts';

const LAGGING_BYTES = 4 * ACK_BYTES;
const OVERFLOW_BYTES = 64 * ACK_BYTES;
/** One rule can send more than that at once, so a client gets this long to read it. */
const OVERFLOW_MS = 5000;
const MAX_BYTES = 512 * ACK_BYTES;

/** How far behind a client is in its reading. The platform does not say, so clients acknowledge. */
export class Backlog {
  /** It gets no poses or motion, and a snapshot once it has caught up. */
  lagging = false;
  wantsSnapshot = true;
  unread = 0;
  /** A snapshot may be larger than any limit, so it does not count until it could have been read. */
  excused = 0;
  overSinceMs: number | null = null;

  hasOverflowed(nowMs: number): boolean {
    const behind = this.unread - this.excused;
    this.overSinceMs = behind > OVERFLOW_BYTES ? (this.overSinceMs ?? nowMs) : null;
    return behind > MAX_BYTES || nowMs - (this.overSinceMs ?? nowMs) >= OVERFLOW_MS;
  }

  sent(bytes: number): void {
    this.unread += bytes;
    if (this.wantsSnapshot) this.excused += bytes;
    this.wantsSnapshot = false;
    this.lagging ||= this.unread - this.excused > LAGGING_BYTES;
  }

  acknowledged(): void {
    this.unread = Math.max(0, this.unread - ACK_BYTES);
    this.excused = Math.max(0, this.excused - ACK_BYTES);
    if (!this.lagging || this.unread >= 2 * ACK_BYTES) return;
    this.lagging = false;
    this.wantsSnapshot = true;
  }
}
