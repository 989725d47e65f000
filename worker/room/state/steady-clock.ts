import { KEEP_ALIVE_MS } from '../../../shared/world/limits.ts';
import type { Peer } from './peer.ts';

/** A room's or a relay's time, which never runs backwards whatever the host's does. */
export class SteadyClock {
  readonly #peers: ReadonlyMap<string, Peer>;
  #nowMs: number;
  /** This time less the host's. It grows when the host's jumps back. */
  #skewMs: number;

  constructor(peers: ReadonlyMap<string, Peer>, nowMs: number, hostMs: number) {
    this.#peers = peers;
    this.#nowMs = nowMs;
    this.#skewMs = nowMs - hostMs;
  }

  /** Takes the host's time, and gives its own. */
  read(hostMs: number): number {
    const skewMs = this.#nowMs - hostMs;
    // Once the clock has been set back, the times of earlier keep-alives are lost, so silence counts from now.
    if (skewMs > this.#skewMs + KEEP_ALIVE_MS) for (const peer of this.#peers.values()) peer.heardMs = this.#nowMs;
    this.#skewMs = Math.max(this.#skewMs, skewMs);
    this.#nowMs = this.fromHost(hostMs);
    return this.#nowMs;
  }

  toHost(ms: number): number {
    return ms - this.#skewMs;
  }

  fromHost(hostMs: number): number {
    return hostMs + this.#skewMs;
  }
}
