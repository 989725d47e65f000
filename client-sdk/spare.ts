import { PING, PONG } from '../shared/wire/closing.ts';
import type { Socket, SocketEvents, Transport } from './transport.ts';

/** After a stall both sockets answer, and the first is given this long to be the later one. */
const GRACE_MS = 300;
/** A dial that left by the old network never ends, so it is given up. */
const MAX_DIAL_MS = 4000;
const RETRY_MS = 2000;

/**
 * A second socket, for when the first has stopped answering. Only a dial can tell a change of network from a stall,
 * which holds up both. It says no hello until it is adopted, so closing it costs the player nothing.
 */
export class Spare {
  readonly #transport: Transport;
  #socket: Socket | null = null;
  #events: SocketEvents | null;
  #readyMs = Infinity;
  #spentMs: number;

  constructor(transport: Transport) {
    this.#transport = transport;
    this.#spentMs = transport.now() + MAX_DIAL_MS;
    this.#events = {
      open: (): void => this.#socket?.send(PING),
      // A socket that is about to be refused opens too, so only an answer shows that the room is there.
      message: (data): void => {
        if (data !== PONG) return;
        this.#readyMs = transport.now() + GRACE_MS;
        this.#spentMs = Infinity;
      },
      close: (): void => this.fail(),
    };
  }

  get isReady(): boolean {
    return this.#transport.now() >= this.#readyMs;
  }

  /** Whether it is time to try another. */
  get isSpent(): boolean {
    return this.#transport.now() >= this.#spentMs;
  }

  dial(ticket: string | undefined): void {
    if (!this.#events) return;
    this.#socket = this.#transport.dial(ticket, {
      open: () => this.#events?.open(),
      message: (data) => this.#events?.message(data),
      close: (code, text) => this.#events?.close(code, text),
    });
  }

  fail(): void {
    this.close();
    this.#readyMs = Infinity;
    this.#spentMs = this.#transport.now() + RETRY_MS;
  }

  /** Hands over a socket that is ready, and so already open. */
  adopt(events: SocketEvents): Socket {
    this.#events = events;
    return this.#socket as Socket;
  }

  close(): void {
    this.#events = null;
    this.#socket?.close();
    this.#socket = null;
  }
}
