import { box, defineWorld, mesh } from 'handhold';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { loadRapier } from '../../../worker/local/rapier.ts';
import { expectErrors } from '../../support/room-errors.ts';
import { enter, expectNear, start } from '../support.ts';
import { closings, world } from './hall.ts';

const instantiate = vi.spyOn(WebAssembly, 'instantiate');
const rapier = await loadRapier();
const engine: WebAssembly.WebAssemblyInstantiatedSource = await instantiate.mock.results[0]?.value;
const memory = engine.instance.exports.memory as WebAssembly.Memory;
afterEach(() => void vi.restoreAllMocks());

describe('a sleeping room', () => {
  it('runs no handler and writes nothing while its clients stand idle', async () => {
    const sim = await start(world, { frameHz: 20 });
    const players = [await enter(sim), await enter(sim)];
    await sim.run(10_000);
    const before = { ...sim.totals };
    await sim.run(300_000);
    expect(sim.totals).toEqual(before);
    expect(players.map(({ room }) => room.status)).toEqual(['connected', 'connected']);
  });

  it('is not kept awake by a still head that ignores its correction', async () => {
    const sim = await start(world, { frameHz: 30 });
    const [ann] = [await enter(sim), await enter(sim)];
    const corrections = ann.log('corrected');
    ann.shift([0, -12, 0]);
    await sim.run(10_000);
    const { calls } = sim.totals;
    await sim.run(10_000);
    expect([corrections.length > 0, sim.asleep, sim.totals.calls]).toEqual([true, true, calls]);
  });

  it('keeps WebAssembly memory flat over 1,000 cycles of sleep and waking', async () => {
    const tiles = Array.from({ length: 100 }, (_, i) => [i % 10, Math.floor(i / 10)] as const);
    const positions = tiles.flatMap(([x, z]) => [x, 0, z, x, 0, z + 1, x + 1, 0, z + 1, x + 1, 0, z]);
    const indices = tiles.flatMap((_, i) => [0, 1, 2, 0, 2, 3].map((corner) => 4 * i + corner));
    const level = defineWorld({
      kinds: { level: { shape: mesh(positions, indices) }, crate: { shape: box(0.2, 0.2, 0.2), body: { mass: 1 } } },
      objects: { level: { kind: 'level', position: [-5, 0, -5] }, crate: { kind: 'crate', position: [1.3, 0.1, 1.6] } },
    });
    const sim = await start(level, { frameHz: 4 });
    const ann = await enter(sim);
    const engines = vi.spyOn(rapier.World.prototype, 'free');
    const cycle = async (times: number): Promise<number> => {
      for (let i = 0; i < times; i++) {
        sim.server.objects.get('crate')?.push({ linear: [0, 0.2, 0] });
        await sim.evict();
      }
      return memory.buffer.byteLength;
    };
    const warm = await cycle(20);
    expect(await cycle(1000)).toBe(warm);
    expect(engines.mock.calls.length).toBeGreaterThanOrEqual(1020);
    expect([ann.room.status, closings(sim)]).toEqual(['connected', []]);
  });
});

describe('a restart', () => {
  it('fires an overdue timer exactly once', async () => {
    const fired: unknown[] = [];
    const rules = { onTimer: (_room: unknown, event: unknown) => void fired.push(event) };
    const before = await start(world, { rules });
    before.server.setTimer('bell', 1000, { n: 1 });
    const sim = await start(world, { rules, storage: before.storage });
    await sim.crash();
    sim.jumpClock(3_600_000);
    for (let i = 0; i < 3; i++) {
      await enter(sim);
      await sim.crash();
    }
    await sim.run(5000);
    expect(fired).toEqual([{ name: 'bell', data: { n: 1 } }]);
  });

  it('frees an away seat on time, though the clock was set back an hour', async () => {
    const sim = await start(world, { frameHz: 10 });
    const [ann, bob] = [await enter(sim), await enter(sim)];
    ann.link.cut(600_000);
    await sim.run(1000);
    sim.jumpClock(-3_600_000);
    await sim.crash();
    await sim.run(20_000);
    expect(bob.room.players.has(ann.id)).toBe(true);
    await sim.run(20_000);
    expect([sim.server.players.has(ann.id), bob.room.players.has(ann.id)]).toEqual([false, false]);
  });

  it('notices a socket that died before the clock was set back, and keeps the idle ones', async () => {
    const sim = await start(world, { frameHz: 10 });
    const [ann, bob] = [await enter(sim), await enter(sim)];
    await sim.run(20_000);
    ann.link.changeNetwork();
    ann.room.leave();
    sim.jumpClock(-3_600_000);
    await sim.run(60_000, () => sim.server);
    expect([...sim.server.players.keys()]).toEqual([bob.id]);
    expect(closings(sim)).toEqual(['Silent']);
  });

  it('that is forced on a busy room brings back clients that had nothing to send', async () => {
    const sim = await start(world, { frameHz: 10 });
    const ann = await enter(sim);
    const statuses = new Set<string>();
    sim.server.stayAwake(60_000);
    await sim.evict();
    await sim.run(3000, () => statuses.add(ann.room.status));
    expect([...statuses]).toContain('reconnecting');
    expect([ann.room.status, closings(sim)]).toEqual(['connected', ['Restarted']]);
  });

  it('in mid-hold and mid-use leaves no claim, and commits nothing', async () => {
    const sim = await start(world);
    const [ann, bob] = [await enter(sim, { latencyMs: 30 }), await enter(sim)];
    await ann.take('mug');
    await sim.settle(ann.room.use('lever'));
    expect(sim.server.claimed).toHaveLength(2);
    await sim.crash();
    await sim.run(5000);
    expect([sim.server.claimed, ann.right.held, ann.room.using.phase]).toEqual([[], null, 'none']);
    for (const { objects } of [sim.server, ann.room, bob.room])
      expect([objects.get('lever')?.state, objects.get('lever')?.usedBy, objects.get('mug')?.heldBy]).toEqual([
        'up',
        null,
        null,
      ]);
    expect(await bob.take('mug')).toMatchObject({ ok: true });
    expect(await sim.settle(bob.room.use('lever'))).toMatchObject({ ok: true });
  });

  it.each([300, 5200])('%i ms into a throw leaves the ball on the floor, in one place for all', async (afterMs) => {
    const sim = await start(world, { frameHz: 30 });
    const ann = await enter(sim);
    sim.server.objects.get('ball')?.move({ position: [0, 1.3, -0.4] });
    await sim.run(30);
    await ann.take('ball');
    await sim.run(afterMs - 300);
    await sim.settle(ann.right.release({ linear: [0, 6, -1] }));
    await sim.run(300);
    await sim.crash();
    await sim.run(15_000);
    const ball = sim.server.objects.get('ball');
    expect([ball?.claimedBy, sim.asleep]).toEqual([null, true]);
    expect(ball?.position[1]).toBeCloseTo(0.05, 2);
    expectNear(ann.room.objects.get('ball')?.position, ball?.position ?? [], 0.0002);
  });
});

describe('a physics engine that fails', () => {
  const panic = (): never => {
    throw new WebAssembly.RuntimeError('unreachable');
  };

  it('is rebuilt, and a flight goes on to where it would have ended', async () => {
    expectErrors('physicsFailed');
    const landings: number[][] = [];
    for (const fails of [false, true]) {
      const sim = await start(world, { frameHz: 30 });
      const ann = await enter(sim);
      await ann.take('mug');
      sim.server.objects.get('ball')?.push({ linear: [2, 5, 0] });
      await sim.run(300);
      if (fails) vi.spyOn(rapier.World.prototype, 'step').mockImplementationOnce(panic);
      await sim.run(10_000);
      expect(sim.logs.filter(({ event }) => event === 'physicsFailed')).toHaveLength(Number(fails));
      expect([ann.right.held, closings(sim)]).toEqual(['mug', []]);
      landings.push([...(ann.room.objects.get('ball')?.position ?? [])]);
    }
    expectNear(landings[1], landings[0] ?? [], 0.2);
  });

  it('every time still lets the room answer and sleep', async () => {
    expectErrors('physicsFailed');
    const sim = await start(world, { frameHz: 30 });
    const ann = await enter(sim);
    vi.spyOn(rapier.World.prototype, 'step').mockImplementation(panic);
    sim.server.objects.get('ball')?.push({ linear: [2, 5, 0] });
    expect(await ann.take('mug')).toMatchObject({ ok: true });
    await sim.settle(ann.right.release());
    await sim.run(3000);
    expect([sim.asleep, closings(sim)]).toEqual([true, []]);
  });
});
