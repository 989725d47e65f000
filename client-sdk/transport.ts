import type { World } from '../shared/api/definition.ts';
import type { CloseReason } from '../shared/api/reasons.ts';
import type { Forwarding } from '../shared/wire/passes.ts';
import type { JoinOptions } from './core/api.ts';

/** One ordered, reliable connection to a room. */
export interface Socket {
  send(data: Uint8Array<ArrayBuffer> | string): void;
  close(): void;
}

/** Called later, never from inside `dial` or `send`. */
export interface SocketEvents {
  open(): void;
  message(data: Uint8Array | string): void;
  close(code: number, reason: string): void;
}

/** A client's clock and network: the real ones, a local host's or the simulator's. */
export interface Transport {
  now(): number;
  random(): number;
  /** Returns a function that cancels the timer. */
  setTimer(delayMs: number, run: () => void): () => void;
  /** Whether a dial leaves earlier sockets open. A channel carries one at a time. */
  readonly manySockets?: boolean;
  dial(ticket: string | undefined, events: SocketEvents): Socket;
  /** Joins the room that a player has been transferred to. A local host transfers nobody. */
  follow?(to: Forwarding, world: World, options?: JoinOptions): Promise<unknown>;
}

/** What `joinRoom` rejects with when it cannot join. */
export class JoinError extends Error {
  override readonly name = 'JoinError';
  readonly reason: CloseReason;

  constructor(reason: CloseReason, message: string) {
    super(`${reason}: ${message}`);
    this.reason = reason;
  }
}
