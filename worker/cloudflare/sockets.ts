import { PING, PONG } from '../../shared/wire/closing.ts';
import type { SocketId } from '../room/host/contract.ts';
import type { SocketTable } from '../room/host/driver.ts';

/** Null once the room is done with the socket, which the runtime may go on listing until the peer answers. */
type Attachment = readonly [id: SocketId, state: string | null] | null;

/** A room's hibernatable sockets, by the ids that the room knows them by. */
export class Sockets implements SocketTable {
  readonly #ctx: DurableObjectState;
  readonly #open = new Map<SocketId, WebSocket>();
  readonly #ids = new WeakMap<WebSocket, SocketId>();

  constructor(ctx: DurableObjectState) {
    this.#ctx = ctx;
    ctx.setWebSocketAutoResponse(new WebSocketRequestResponsePair(PING, PONG));
    for (const socket of ctx.getWebSockets()) this.idOf(socket);
  }

  /** This also takes in a socket whose closing woke the room, which the runtime no longer lists. */
  idOf(socket: WebSocket): SocketId | null {
    const known = this.#ids.get(socket);
    if (known) return this.#open.has(known) ? known : null;
    const id = (socket.deserializeAttachment() as Attachment)?.[0];
    if (!id) return null;
    this.#ids.set(socket, id);
    this.#open.set(id, socket);
    return id;
  }

  states(): [SocketId, string | null][] {
    return Array.from(this.#open, ([id, socket]) => [id, (socket.deserializeAttachment() as Attachment)?.[1] ?? null]);
  }

  accept(socket: WebSocket): SocketId {
    const id = crypto.randomUUID();
    this.#ctx.acceptWebSocket(socket);
    this.#ids.set(socket, id);
    this.#open.set(id, socket);
    this.attach(id, null);
    return id;
  }

  attach(id: SocketId, state: string | null): void {
    this.#open.get(id)?.serializeAttachment([id, state] satisfies Attachment);
  }

  lastKeepAliveMs(id: SocketId): number | null {
    const socket = this.#open.get(id);
    return (socket && this.#ctx.getWebSocketAutoResponseTimestamp(socket)?.getTime()) ?? null;
  }

  send(id: SocketId, message: Uint8Array | string): void {
    try {
      this.#open.get(id)?.send(message);
    } catch {
      // It has just closed, and its own close event will tell the room.
    }
  }

  close(id: SocketId, code: number, reason: string): void {
    const socket = this.#open.get(id);
    this.#open.delete(id);
    try {
      socket?.serializeAttachment(null);
      socket?.close(code, reason);
    } catch {
      // The peer closed it first.
    }
  }

  closeAll(code: number, reason: string): void {
    for (const id of this.#open.keys()) this.close(id, code, reason);
  }
}
