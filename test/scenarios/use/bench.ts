import { box, defineWorld, type KindDefinition, type Rules, type World, type WorldDefinition } from 'handhold';
import type { SimulatedJoinOptions } from 'handhold/testing';
import { enterForger } from '../poses/forge.ts';
import { type Actor, at, enter, FLOOR, FLOOR_KIND, start, yaw } from '../support.ts';

export type UseOptions = Partial<NonNullable<KindDefinition['use']>>;
export const OK = { ok: true, target: 'thing' };
export const SWITCH = { up: { next: 'down' }, down: { next: 'up' } };
export const timed = (durationMs: number, more = {}) => ({ actions: { up: { next: 'down', durationMs, ...more } } });
/** An action that lasts until its code ends it. */
export const coded = (more = {}) => ({ actions: { up: { next: 'down', code: 'action', ...more } } });

/** `thing` floats at eye height 1 m in front of the spawn, with its +Z towards it. `lever` is to its right. */
export function benchWorld(
  use: UseOptions,
  more: Partial<WorldDefinition> = {},
  kind: Partial<KindDefinition> = {},
): World {
  const shape = box(0.1, 0.1, 0.1);
  return defineWorld({
    messages: { toObject: { digits: { code: 'string' } } },
    ...more,
    kinds: {
      floor: FLOOR_KIND,
      thing: { shape, use: { state: 'up', ...(use.sides ? {} : { actions: SWITCH }), ...use }, ...kind },
      lever: { shape, use: { state: 'up', actions: SWITCH } },
      ...more.kinds,
    },
    objects: {
      floor: FLOOR,
      thing: { kind: 'thing', position: [0, 1.6, -1] },
      lever: { kind: 'lever', position: [0.6, 1.2, -1] },
      ...more.objects,
    },
  } as WorldDefinition);
}

/** What one machine ran, in order, and the newest context of each step. */
export class Trace {
  readonly events: string[] = [];
  readonly contexts = {};

  step(name: string) {
    return () => ({
      start: (context) => {
        this.contexts[name] = context;
        this.events.push(`${name} runs`);
      },
      end: (_context, outcome: string) => void this.events.push(`${name} ${outcome}`),
    });
  }

  finished({ interrupted, refused }: { interrupted: boolean; refused?: boolean }) {
    this.events.push(`useFinished${interrupted ? ' interrupted' : ''}${refused ? ' refused' : ''}`);
  }
}

export function traced<Who extends Actor<World>>(actor: Who) {
  const trace = new Trace();
  for (const name of ['approach', 'action']) actor.room.addStep(name, trace.step(name));
  for (const name of ['useStarted', 'actionStarted'] as const) actor.room.on(name, () => trace.events.push(name));
  actor.room.on('useFinished', (event) => trace.finished(event));
  return Object.assign(actor, {
    trace,
    thing: actor.room.objects.get('thing')!,
    press: (id = 'thing') => actor.sim.settle(actor.room.use(id)),
    /** Puts the head this far from `thing` and this far round it from its +Z, looking this far past it. */
    async stand(distance: number, roundDeg = 0, awayDeg = 0) {
      const round = (roundDeg * Math.PI) / 180;
      const floor = [Math.sin(round) * distance, 0, Math.cos(round) * distance - 1];
      actor.onServer.teleport(floor);
      await actor.sim.run(50 + 2 * actor.link.latencyMs);
      actor.pose({ head: at([floor[0], 1.6, floor[2]], yaw(round + (awayDeg * Math.PI) / 180)) });
      await actor.sim.run(100);
    },
  });
}

interface BenchOptions {
  rules?: Rules;
  world?: Partial<WorldDefinition>;
  kind?: Partial<KindDefinition>;
  latencyMs?: number;
}

/** A room with Ann and Bob in it, and a trace of each machine. */
export async function bench(use: UseOptions = {}, { rules = {}, world, kind, latencyMs = 20 }: BenchOptions = {}) {
  const server = new Trace();
  const sim = await start(benchWorld(use, world, kind), {
    rules: {
      ...rules,
      steps: { approach: server.step('approach'), action: server.step('action'), ...rules.steps },
      onUseStart(room, event) {
        server.events.push('useStarted');
        rules.onUseStart?.(room, event);
      },
      onActionStart(room, event) {
        server.events.push('actionStarted');
        rules.onActionStart?.(room, event);
      },
      onUseFinish(room, event) {
        server.finished(event);
        rules.onUseFinish?.(room, event);
      },
    },
  });
  const join = async (options?: SimulatedJoinOptions) => traced(await enter(sim, { latencyMs, ...options }));
  return {
    sim,
    server,
    join,
    ann: await join(),
    bob: await join(),
    /** A client with its checks off, whose requests can be rewritten. */
    cheat: async () => traced(await enterForger(sim)),
    onServer: (id = 'thing') => sim.server.objects.get(id)!,
  };
}
