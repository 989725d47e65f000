import type { CloseReason } from '../shared/api/reasons.ts';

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
