import type { DurableObject } from 'cloudflare:workers';
import type { World } from '../../shared/api/definition.ts';
import { admissionIn, type Placement, type RoomBindings } from './bindings.ts';
import { RelayHost } from './relay-host.ts';
import { NEXT_RELAY, ROOM_HINT } from './relays.ts';
import { RouteError, refuse } from './route-error.ts';
import { SocketObject } from './socket-object.ts';

/**
 * The Durable Object class that serves spectators, about 100 to an instance. Bind it as `RELAYS`:
 * `export class Relay extends defineRelay(world) {}`.
 */
export function defineRelay(
  world: World,
): new (
  ctx: DurableObjectState,
  env: RoomBindings,
) => DurableObject<RoomBindings> {
  if (!world?.limits) throw new TypeError('defineRelay: expected the world that defineWorld returned');

  return class extends SocketObject {
    readonly #host: RelayHost;

    constructor(ctx: DurableObjectState, env: RoomBindings) {
      const host = new RelayHost(ctx, env, world);
      super(ctx, env, host);
      this.#host = host;
    }

    override fetch(request: Request): Response {
      if (!admissionIn(request))
        return refuse(request, new RouteError(401, 'Unauthorized', 'Relays are entered through roomApp.'));
      const host = this.#host;
      host.roomHint = (request.headers.get(ROOM_HINT) ?? undefined) as Placement['locationHint'];
      const next = host.redirect();
      if (next) return new Response(null, { status: 503, headers: { [NEXT_RELAY]: String(next) } });
      const { 0: client, 1: server } = new WebSocketPair();
      const id = host.io.sockets.accept(server);
      host.run((core, nowMs) => core.connect(id, nowMs));
      return new Response(null, { status: 101, webSocket: client });
    }

    /** Called by the room when it has frames for a relay that has hung up. */
    handholdWake(): void {
      this.#host.run((core) => core.wake());
    }
  };
}
