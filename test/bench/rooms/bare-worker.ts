// The least that any room in workerd costs: it takes messages and sends one to each socket on every tick.
import { DurableObject } from 'cloudflare:workers';
import { TICK_HZ } from './layout.ts';

export class Room extends DurableObject {
  readonly #sockets = new Set<WebSocket>();
  #frame = new Uint8Array();
  #dueMs = 0;

  override fetch(request: Request) {
    const { 0: client, 1: server } = new WebSocketPair();
    this.ctx.acceptWebSocket(server);
    this.#sockets.add(server);
    if (this.#dueMs === 0) {
      this.#frame = new Uint8Array(Number(new URL(request.url).searchParams.get('bytes')));
      this.#dueMs = Date.now();
      this.#tick();
    }
    return new Response(null, { status: 101, webSocket: client });
  }

  override webSocketMessage() {}

  override webSocketClose(socket: WebSocket) {
    this.#sockets.delete(socket);
    socket.close(1000);
  }

  #tick() {
    for (const socket of this.#sockets) socket.send(this.#frame);
    this.#dueMs += 1000 / TICK_HZ;
    if (this.#sockets.size > 0) setTimeout(() => this.#tick(), Math.ceil(this.#dueMs - Date.now()));
  }
}

export default { fetch: (request: Request, env) => env.ROOMS.getByName('bare').fetch(request) };
