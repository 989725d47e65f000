import { expect, test } from 'vitest';
import { start } from '../support.ts';
import { world } from './hall.ts';

const reason = new Error('no longer wanted');

test.each(['join', 'watch'] as const)(
  'a %s that is given up before it connects rejects with the reason',
  async (how) => {
    const sim = await start(world);
    await expect(sim[how]({ signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
    const giving = new AbortController();
    const joining = sim[how]({ latencyMs: 100, signal: giving.signal });
    giving.abort(reason);
    await expect(joining).rejects.toBe(reason);
    await sim.run(20_000);
    expect(sim.server.players.size).toBe(0);
  },
);

test('a join that is given up while its welcome is on the way frees the seat at once', async () => {
  const giving = new AbortController();
  const sim = await start(world, { rules: { onJoin: () => queueMicrotask(() => giving.abort(reason)) } });
  await expect(sim.join({ latencyMs: 100, signal: giving.signal })).rejects.toBe(reason);
  expect(sim.server.players.size).toBe(1);
  await sim.run(300);
  expect(sim.server.players.size).toBe(0);
});

test('a player who gives up coming back keeps their seat', async () => {
  const giving = new AbortController();
  const sim = await start(world, { rules: { onResume: () => queueMicrotask(() => giving.abort(reason)) } });
  const { resumeToken } = await sim.join();
  await expect(sim.join({ latencyMs: 100, resumeToken, signal: giving.signal })).rejects.toBe(reason);
  await sim.run(1000);
  expect([...sim.server.players.values()].map(({ away }) => away)).toEqual([true]);
});

test('the signal does nothing once the room has been joined', async () => {
  const giving = new AbortController();
  const sim = await start(world);
  const ann = await sim.join({ signal: giving.signal });
  giving.abort();
  await sim.run(1000);
  expect(ann.status).toBe('connected');
});
