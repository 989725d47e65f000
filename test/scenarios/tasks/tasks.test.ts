import { defineRules, defineWorld, NonRetryableError, type ServerRoom, type TaskContext } from 'handhold';
import { hostRoom } from 'handhold/local';
import type { Simulation } from 'handhold/testing';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { enter, FLOOR, FLOOR_KIND, start } from '../support.ts';

const HOUR_MS = 3_600_000;
const world = defineWorld({
  kinds: { floor: FLOOR_KIND },
  objects: { floor: FLOOR },
  data: { paid: 0, done: [] },
  messages: { toServer: { go: {} } },
});
const rules = defineRules(world, {
  onTaskDone: (room, done) => room.setData({ done: [...room.data.done.slice(-19), done] }),
});

/** A room with one task, whose every attempt waits for the test to end it. */
async function office(options = {}) {
  const runs: (TaskContext & PromiseWithResolvers<unknown> & { input: unknown; atMs: number })[] = [];
  const work = (input, context) => {
    runs.push({ ...context, ...Promise.withResolvers(), input, atMs: sim?.nowMs });
    return runs.at(-1)?.promise;
  };
  // Stored tasks begin before the simulation is handed over.
  let sim!: Simulation<typeof world>;
  sim = await start(world, { rules, tasks: { work }, env: 'the env', ...options });
  const begin = async (input: unknown = null, limits = {}) => {
    const id = sim.server.startTask('work', input, limits);
    await sim.run(20);
    return id;
  };
  return { sim, runs, begin, done: () => sim.server.data.done };
}

describe('a task', () => {
  it('runs with its input, and its result reaches the rules and then the clients', async () => {
    const { sim, runs, begin } = await office();
    const a = await enter(sim);
    const id = await begin({ prompt: 'hello' });
    expect(runs).toMatchObject([{ id, attempt: 1, env: 'the env', input: { prompt: 'hello' } }]);
    runs[0].resolve({ text: 'hi' });
    await sim.run(50);
    expect(a.room.data.done).toEqual([
      { id, name: 'work', input: { prompt: 'hello' }, result: { text: 'hi' }, error: null },
    ]);
    expect([...sim.storage.keys()].filter((key) => key.startsWith('task:'))).toEqual([]);
  });

  it('is in storage, with the change that started it, by the time that it runs', async () => {
    let stored: [string, string][] = [];
    const go = (room: ServerRoom<typeof world>) => {
      room.startTask('work', null);
      room.setData({ paid: 1 });
    };
    const work = () => {
      stored = [...sim.storage];
    };
    const sim = await start(world, { rules: { messages: { go } }, tasks: { work } });
    (await sim.join()).send('go', {});
    await sim.run(50);
    const copy = await start(world, { rules, storage: stored, tasks: { work: () => 'again' } });
    await copy.run(20);
    expect(copy.server.data).toMatchObject({ paid: 1, done: [{ result: 'again' }] });
  });

  it('is tried again after ever longer waits, asleep, until its attempts are used up', async () => {
    const { sim, runs, begin, done } = await office();
    const id = await begin(null, { attempts: 4 });
    for (let attempt = 0; attempt < 4; attempt++) {
      expect(done()).toEqual([]);
      runs[attempt].reject(new Error(`down ${attempt}`));
      await sim.run(20);
      await sim.evict();
      while (attempt < 3 && runs.length === attempt + 1) await sim.run(50, () => expect(sim.asleep).toBe(true));
    }
    for (const [i, waitMs] of [1000, 2000, 4000].entries()) {
      expect(runs[i + 1].atMs - runs[i].atMs).toBeGreaterThanOrEqual(waitMs);
      expect(runs[i + 1].atMs - runs[i].atMs).toBeLessThan(1.25 * waitMs + 100);
    }
    await sim.run(20_000);
    expect(runs.map((run) => run.id)).toEqual([id, id, id, id]);
    expect(done()).toMatchObject([{ id, result: null, error: 'down 3' }]);
    expect(sim.logs.map(({ willRetry }) => willRetry)).toEqual([true, true, true, false]);
  });

  it('is tried for a day by default, and a backlog shares its alarms', async () => {
    const times: number[] = [];
    const work = () => {
      times.push(sim.nowMs);
      throw new Error('down');
    };
    const sim = await start(world, { rules, tasks: { work }, frameHz: 0.1 });
    for (let i = 0; i < 10; i++) sim.server.startTask('work', i);
    await sim.run(24 * HOUR_MS);
    expect(sim.server.data.done).toEqual([]);
    await sim.run(7 * HOUR_MS);
    expect(sim.server.data.done).toMatchObject(Array(10).fill({ error: 'down' }));
    expect(times.length).toBe(360);
    expect(new Set(times).size).toBeLessThan(45);
  });

  it.each([
    ['says that its error is final', (run) => run.reject(new NonRetryableError('declined')), /^declined$/],
    ['returns what is not JSON', (run) => run.resolve(new Map()), /task result: expected JSON/],
    ['returns too much', (run) => run.resolve('x'.repeat(20_000)), /DataTooLarge/],
  ])('ends at once if it %s', async (_name, end, error) => {
    const { sim, runs, begin, done } = await office();
    await begin();
    end(runs[0]);
    await sim.run(3000);
    expect([runs.length, done()]).toMatchObject([1, [{ error: expect.stringMatching(error) }]]);
  });

  it('times out with no ticks, and what the attempt gives afterwards is ignored', async () => {
    const { sim, runs, begin, done } = await office();
    await begin(null, { timeoutMs: 2500, attempts: 2 });
    await sim.run(2400, () => expect(sim.asleep).toBe(true));
    expect(runs[0].signal.aborted).toBe(false);
    await sim.run(1500);
    expect(runs.map(({ signal }) => signal.aborted)).toEqual([true, false]);
    runs[0].resolve('late');
    await sim.run(3000);
    expect(done()).toMatchObject([{ result: null, error: 'TimedOut: no result after 2500 ms' }]);
  });

  it.each(['crash', 'evict'] as const)('starts again after a %s, with nobody there to wake the room', async (fault) => {
    const { sim, runs, begin, done } = await office();
    const id = await begin(null, { attempts: 1 });
    await sim[fault]();
    runs[0].resolve('from the old room');
    await sim.run(1000);
    expect(runs).toMatchObject([{ id }, { id, attempt: 2 }]);
    runs[1].resolve('from the new room');
    await sim.run(20);
    await sim.crash();
    await sim.run(2000);
    expect([runs.length, done()]).toMatchObject([2, [{ result: 'from the new room' }]]);
  });

  it('is given up if its room keeps dying under it', async () => {
    const { sim, runs, begin, done } = await office();
    await begin();
    for (let i = 0; i < 22; i++) await sim.crash().then(() => sim.run(1100));
    expect([runs.length, done()]).toMatchObject([20, [{ error: expect.stringMatching(/^Interrupted/) }]]);
  });

  it('fails by name if a deploy has removed it', async () => {
    const { sim, begin } = await office();
    await begin(null, { attempts: 1 });
    const next = await start(world, { rules, storage: sim.storage });
    await next.run(20);
    expect(next.server.data.done).toMatchObject([{ error: 'there is no task called work' }]);
  });

  it('runs in a local room', async () => {
    const room = await hostRoom(world, { rules, tasks: { work: async (input, { env }) => input + env }, env: 2 });
    onTestFinished(() => room.leave());
    room.server.startTask('work', 1);
    await vi.waitFor(() => expect(room.data.done).toMatchObject([{ result: 3 }]));
  });
});

describe('tasks', () => {
  it('run 16 at a time, in the order that they were started in, even after a crash', async () => {
    const { sim, runs } = await office();
    const { server } = sim;
    const ids = Array.from({ length: 40 }, (_, i) => server.startTask('work', i));
    await sim.run(20);
    expect(runs.length).toBe(16);
    await sim.crash();
    const reversed = await office({ storage: [...sim.storage].reverse() });
    for (let ended = 0; ended < 40; ended++) {
      await reversed.sim.run(30);
      expect(reversed.runs.length).toBe(Math.min(40, ended + 16));
      reversed.runs[ended].resolve(null);
    }
    expect(reversed.runs.map(({ id }) => id)).toEqual(ids);
  });

  it('are refused past their limits, and for mistakes', async () => {
    const { sim } = await office();
    const { server } = sim;
    const many = (room, count, input) => () => Array.from({ length: count }, () => room.startTask('work', input));
    expect(() => server.startTask('wrok', null)).toThrow('task name: expected one of "work", got "wrok"');
    expect(() => server.startTask('work', null, { attempts: 0 })).toThrow('startTask.attempts');
    expect(many(server, 1, 'x'.repeat(20_000))).toThrow('DataTooLarge');
    expect(many(server, 1000, null)).not.toThrow();
    expect(many(server, 1, null)).toThrow('TooManyTasks');
    expect(many((await office()).sim.server, 300, 'x'.repeat(16_000))).toThrow('TooMuchData');
    expect(many((await start(world)).server, 1, null)).toThrow('the room was given no `tasks`');
    await expect(start(world, { tasks: { work: 1 as never } })).rejects.toThrow('tasks.work: expected a function');
  });
});

describe('a change from a promise', () => {
  async function later(change: (room: ServerRoom<typeof world>) => void) {
    const gate = Promise.withResolvers<void>();
    let outcome: Promise<void> | undefined;
    const go = (room) => {
      outcome = gate.promise.then(() => change(room));
    };
    const onTimer = (room) => room.setData({ paid: 2 });
    const sim = await start(world, { rules: { messages: { go }, onTimer } });
    // Nothing here reads `sim.server`, which would carry the change out by itself.
    const a = await enter(sim);
    a.room.send('go', {});
    await sim.run(5000);
    return { sim, a, finish: () => Promise.all([outcome, gate.resolve()]) };
  }

  it.each([
    ['the room', (room) => room.setData({ paid: 1 }), (room) => room.data],
    ['an object', (room) => room.objects.get('floor').setData({ paid: 1 }), (room) => room.objects.get('floor').data],
    ['a player', (room) => room.players.get('@1').setData({ paid: 1 }), (room) => room.players.get('@1').data],
  ])('to %s is sent and stored', async (_name, change, read) => {
    const { sim, a, finish } = await later(change);
    await finish();
    await sim.run(30);
    expect(read(a.room).paid).toBe(1);
    await sim.crash();
    expect(read(sim.server).paid).toBe(1);
  });

  it('goes by the time that it is made at', async () => {
    const { sim, a, finish } = await later((room) => room.setTimer('bell', 1000));
    await finish();
    await sim.run(900);
    expect(a.room.data.paid).toBe(0);
    await sim.run(200);
    expect(a.room.data.paid).toBe(2);
  });

  it('throws if the room has been evicted since', async () => {
    const { sim, finish } = await later((room) => room.setData({ paid: 1 }));
    await sim.evict();
    await expect(finish()).rejects.toThrow('RoomEvicted');
  });
});
