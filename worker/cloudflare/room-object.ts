import { DurableObject } from 'cloudflare:workers';
import type { Rules } from '../../shared/api/rules.ts';
import type { World } from '../../shared/world/definition.ts';
import type { Data } from '../../shared/world/json.ts';
import { admissionIn, type Census, type Outcome, type RoomBindings, type RoomCalls, type Row } from './bindings.ts';
import { Host } from './host.ts';
import { Refusal, refuse } from './refusal.ts';

/** The Durable Object class for a world's rooms: `export class Room extends defineRoom(world, rules) {}`. */
export function defineRoom<W extends World>(
  world: W,
  rules?: NoInfer<Rules<W>>,
): new (
  ctx: DurableObjectState,
  env: RoomBindings,
) => DurableObject<RoomBindings> {
  if (!world?.limits) throw new TypeError('defineRoom: expected the world that defineWorld returned');

  return class extends DurableObject<RoomBindings> implements RoomCalls {
    readonly #host = new Host(this.ctx, this.env, world, rules as Rules | undefined);

    override fetch(request: Request): Response {
      const admission = admissionIn(request);
      if (!admission) return refuse(request, new Refusal(401, 'Unauthorized', 'Rooms are entered through roomApp.'));
      const { 0: client, 1: server } = new WebSocketPair();
      // Wake first, or the new socket would pass for one that had been open all along.
      this.#host.run(() => null);
      const id = this.#host.sockets.accept(server);
      this.#host.run((core, nowMs) => core.connect(id, admission, nowMs));
      return new Response(null, { status: 101, webSocket: client });
    }

    override webSocketMessage(socket: WebSocket, message: ArrayBuffer | string): void {
      const id = this.#host.sockets.idOf(socket);
      if (id === null) return;
      const received = typeof message === 'string' ? message : new Uint8Array(message);
      this.#host.run((core, nowMs) => core.receive(id, received, nowMs));
    }

    override webSocketClose(socket: WebSocket): void {
      const id = this.#host.sockets.idOf(socket);
      if (id === null) return;
      this.#host.run((core, nowMs) => core.disconnect(id, nowMs));
      // Without this answer the client waits ten seconds. The peer's own code may be one that cannot be sent.
      this.#host.sockets.close(id, 1000, '');
    }

    override webSocketError(socket: WebSocket): void {
      this.webSocketClose(socket);
    }

    override alarm(): void {
      this.#host.wakers.alarmRang();
      // An alarm that throws is tried again, so a passing failure loses no timer.
      const outcome = this.#host.run((core, nowMs) => core.advance(nowMs));
      if ('problem' in outcome) throw new Error(outcome.problem);
    }

    census(): Census {
      const outcome = this.#host.run((core, nowMs) => {
        core.advance(nowMs);
        return core.headCount;
      });
      return { players: 'value' in outcome ? outcome.value : 0, maxPlayers: world.limits.maxPlayers };
    }

    inspect(): Outcome<Data> {
      const { asleep } = this.#host.wakers;
      return this.#host.run((core, nowMs) => {
        const room = core.open(nowMs);
        const players = [...room.players.values()];
        return {
          asleep,
          players: players.map(({ id, name, account, away, data }) => ({ id, name, account, away, data })),
          objects: room.objects.size,
          claimed: room.claimed.map(({ id, heldBy }) => ({ id, heldBy })),
          data: room.data,
          counters: { ...core.counters },
        };
      });
    }

    kick(player: string, message: string | undefined): Outcome<string[]> {
      return this.#host.run((core, nowMs) => {
        const players = [...core.open(nowMs).players.values()];
        const kicked = players.filter(({ id, account }) => id === player || account === player);
        for (const each of kicked) each.kick(message);
        return kicked.map(({ id }) => id);
      });
    }

    /** This works for a room that cannot open, too, which is when its rows are most wanted. */
    exportRows(): Row[] {
      this.#host.run((core) => core.checkpoint());
      return this.#host.rows.read();
    }

    replaceRows(rows: Row[]): Outcome<null> {
      return this.#host.replace(rows);
    }
  };
}
