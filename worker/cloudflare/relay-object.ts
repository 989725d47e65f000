import type { DurableObject } from 'cloudflare:workers';
import type { World } from '../../shared/api/definition.ts';
import { closeText } from '../../shared/wire/close-text.ts';
import { RETRY_CLOSE_CODE } from '../../shared/wire/closing.ts';
import { admissionIn, DEFAULT_BINDING, type Placement, type RoomBindings } from './bindings.ts';
import { placementFrom } from './location.ts';
import { RelayHost } from './relay-host.ts';
import { NEXT_RELAY, NO_WORLD, parseRelayName, ROOM_HINT } from './relays.ts';
import { RouteError, refuse } from './route-error.ts';
import { SocketObject } from './socket-object.ts';

/**
 * The Durable Object class that serves spectators, about 100 to an instance. Bind it as `RELAYS`:
 * `export class Relay extends defineRelay(world) {}`. Give several worlds by their rooms' bindings, as in
 * `{ ROOMS: world, HOLES: holeWorld }`. The rooms of any other binding serve their own spectators.
 */
export function defineRelay(
  worlds: World | { readonly [binding: string]: World },
): new (
  ctx: DurableObjectState,
  env: RoomBindings,
) => DurableObject<RoomBindings> {
  const byBinding = new Map(Object.entries(worlds?.limits ? { [DEFAULT_BINDING]: worlds } : { ...worlds }));
  if (byBinding.size === 0 || [...byBinding.values()].some((world) => !world?.limits))
    throw new TypeError('defineRelay: expected the world that defineWorld returned, or such worlds by binding');

  return class extends SocketObject {
    readonly #host: RelayHost;
    readonly #hasWorld: boolean;

    constructor(ctx: DurableObjectState, env: RoomBindings) {
      const { binding = DEFAULT_BINDING } = placementFrom(ctx.id, parseRelayName(ctx.id.name ?? '').room);
      const world: World | undefined = byBinding.get(binding);
      // A deploy may take a world away from a relay that has spectators. They are sent back to the app.
      const host = new RelayHost(ctx, env, world as World);
      super(ctx, env, host);
      this.#host = host;
      this.#hasWorld = !!world;
      if (!world) host.drop(RETRY_CLOSE_CODE, closeText('Unavailable', 'This room no longer has relays.'));
    }

    override fetch(request: Request): Response {
      if (!admissionIn(request))
        return refuse(request, new RouteError(401, 'Unauthorized', 'Relays are entered through roomApp.'));
      if (!this.#hasWorld) return new Response(null, { status: NO_WORLD });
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
      if (this.#hasWorld) this.#host.run((core) => core.wake());
    }
  };
}
