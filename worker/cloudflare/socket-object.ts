import { DurableObject } from 'cloudflare:workers';
import type { RoomCore } from '../room/host/contract.ts';
import type { RoomBindings } from './bindings.ts';
import type { Sockets } from './sockets.ts';

interface SocketHost {
  readonly io: { readonly sockets: Sockets };
  run(step: (core: Pick<RoomCore, 'receive' | 'disconnect'>, nowMs: number) => void): unknown;
}

/** A Durable Object that passes its sockets' events on to a room or a relay. */
export class SocketObject extends DurableObject<RoomBindings> {
  readonly #host: SocketHost;

  constructor(ctx: DurableObjectState, env: RoomBindings, host: SocketHost) {
    super(ctx, env);
    this.#host = host;
  }

  override webSocketMessage(socket: WebSocket, message: ArrayBuffer | string): void {
    const id = this.#host.io.sockets.idOf(socket);
    if (id === null) return;
    const received = typeof message === 'string' ? message : new Uint8Array(message);
    this.#host.run((core, nowMs) => core.receive(id, received, nowMs));
  }

  override webSocketClose(socket: WebSocket): void {
    const id = this.#host.io.sockets.idOf(socket);
    if (id === null) return;
    this.#host.run((core, nowMs) => core.disconnect(id, nowMs));
    // Without this answer the client waits ten seconds. The peer's own code may be one that cannot be sent.
    this.#host.io.sockets.close(id, 1000, '');
  }

  override webSocketError(socket: WebSocket): void {
    this.webSocketClose(socket);
  }
}
