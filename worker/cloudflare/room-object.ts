import { DurableObject } from 'cloudflare:workers';
import type { World } from '../../shared/api/definition.ts';
import type { Rules } from '../../shared/api/rules.ts';
import type { Tasks } from '../../shared/api/tasks.ts';
import { compiled } from '../../shared/world/compiled.ts';
import { checkTasks } from '../room/host/task-runner.ts';
import { checkRules } from '../room/rules/rule-schema.ts';
import { admissionIn, type RoomBindings, type RoomCalls } from './bindings.ts';
import { Host } from './host.ts';
import { roomCalls } from './room-calls.ts';
import { RouteError, refuse } from './route-error.ts';

/** The Durable Object class for a world's rooms: `export class Room extends defineRoom(world, rules) {}`. */
export function defineRoom<W extends World, T extends Tasks = Tasks>(
  world: W,
  rules?: NoInfer<Rules<W, T>>,
  options: { readonly tasks?: T } = {},
): new (
  ctx: DurableObjectState,
  env: RoomBindings,
) => DurableObject<RoomBindings> {
  if (!world?.limits) throw new TypeError('defineRoom: expected the world that defineWorld returned');
  // Now, so that a mistake fails the deploy and not the first join.
  checkRules(compiled(world), rules as Rules | undefined);
  checkTasks(options.tasks);

  return class extends DurableObject<RoomBindings> {
    readonly #host = new Host(this.ctx, this.env, world, rules as Rules | undefined, options.tasks);
    readonly #calls = roomCalls(this.#host, world.limits.maxPlayers);

    override fetch(request: Request): Response {
      const admission = admissionIn(request);
      if (!admission) return refuse(request, new RouteError(401, 'Unauthorized', 'Rooms are entered through roomApp.'));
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

    /** Its name and its being the only one leave a game's subclass free to have methods of its own. */
    handholdCall(name: keyof RoomCalls, args: unknown[]): unknown {
      return Reflect.apply(this.#calls[name], this.#calls, args);
    }
  };
}
