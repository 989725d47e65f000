import type { DurableObject } from 'cloudflare:workers';
import type { World } from '../../shared/api/definition.ts';
import type { Rules } from '../../shared/api/rules.ts';
import type { Tasks } from '../../shared/api/tasks.ts';
import { completeForRoom } from '../../shared/world/define.ts';
import { checkTasks } from '../room/host/task-runner.ts';
import { advance } from '../room/room-driver.ts';
import { checkRules } from '../room/rules/rule-schema.ts';
import { admissionIn, type RoomBindings, type RoomCalls } from './bindings.ts';
import { Host } from './host.ts';
import { sealOf } from './passes.ts';
import { roomCalls } from './room-calls.ts';
import { RouteError, refuse } from './route-error.ts';
import { SocketObject } from './socket-object.ts';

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
  checkRules(completeForRoom(world), rules as Rules | undefined);
  checkTasks(options.tasks);

  return class extends SocketObject {
    readonly #host: Host;
    readonly #calls: RoomCalls;

    constructor(ctx: DurableObjectState, env: RoomBindings) {
      const host = new Host(ctx, env, world, rules as Rules | undefined, options.tasks);
      super(ctx, env, host);
      this.#host = host;
      this.#calls = roomCalls(host, world, sealOf(ctx.id));
    }

    override fetch(request: Request): Response {
      const admission = admissionIn(request);
      if (!admission) return refuse(request, new RouteError(401, 'Unauthorized', 'Rooms are entered through roomApp.'));
      const { 0: client, 1: server } = new WebSocketPair();
      // Wake first, or the new socket would pass for one that had been open all along.
      this.#host.run(() => null);
      const id = this.#host.io.sockets.accept(server);
      this.#host.run((core, nowMs) => core.connect(id, admission, nowMs));
      return new Response(null, { status: 101, webSocket: client });
    }

    override alarm(): void {
      this.#host.io.alarm.rang();
      // An alarm that throws is tried again, so a passing failure loses no timer.
      const outcome = this.#host.run(advance);
      if ('problem' in outcome) throw new Error(outcome.problem);
    }

    /** Its name and its being the only one leave a game's subclass free to have methods of its own. */
    handholdCall(name: keyof RoomCalls, args: unknown[]): unknown {
      this.#host.io.alarm.called();
      return Reflect.apply(this.#calls[name], this.#calls, args);
    }
  };
}
