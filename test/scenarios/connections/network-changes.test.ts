import { describe, expect, it, vi } from 'vitest';
import { at, enter, start } from '../support.ts';
import { closings, doorman, world } from './hall.ts';

async function playing(link = {}) {
  const { heard, rules } = doorman();
  const sim = await start(world, { rules, frameHz: 30 });
  const ann = await enter(sim, link);
  const dial = vi.spyOn(ann.link, 'dial');
  const [dropped, resumed] = [ann.log('dropped'), ann.log('resumed')];
  async function timeToResume() {
    const [fromMs, before] = [sim.nowMs, resumed.length];
    while (resumed.length === before && sim.nowMs < fromMs + 20_000) await sim.run(50);
    return sim.nowMs - fromMs;
  }
  return { sim, ann, heard, dial, dropped, timeToResume };
}

describe('after a change of network', () => {
  it.each([0, 50, 200])(
    'a client that streams from %i ms away is back within 6 s, whenever it comes',
    async (latencyMs) => {
      const { sim, ann, heard, dial, dropped, timeToResume } = await playing({ latencyMs, jitterMs: latencyMs / 5 });
      for (let round = 1; round <= 8; round++) {
        expect(await ann.take('mug')).toMatchObject({ ok: true });
        await sim.run(410 * round);
        ann.link.changeNetwork();
        expect(await timeToResume()).toBeLessThan(6000);
        expect([ann.right.held, ann.room.objects.get('mug').heldBy]).toEqual([null, null]);
        expect([dial.mock.calls.length, dropped.length]).toEqual([round, round]);
      }
      expect(heard).toEqual(['join @1', ...Array(8).fill('resume @1')]);
    },
  );

  it('so is one that only watches others move', async () => {
    const { sim, ann, timeToResume } = await playing({ latencyMs: 50 });
    const bob = await enter(sim);
    await sim.run(5000, (nowMs) => bob.pose({ right: at([Math.sin(nowMs / 300) / 2, 1.2, 0]) }));
    ann.link.changeNetwork();
    expect(await timeToResume()).toBeLessThan(6000);
  });

  it('a request that went into the old socket is refused, and never replayed', async () => {
    const { sim, ann, timeToResume } = await playing({ latencyMs: 50 });
    await sim.run(5000);
    ann.link.changeNetwork();
    const answer = ann.room.use('lever');
    expect(await timeToResume()).toBeLessThan(6000);
    await sim.run(4000);
    expect([await answer, sim.server.objects.get('lever').state]).toMatchObject([{ reason: 'Disconnected' }, 'up']);
  });

  it.each(['fails', 'hangs'])('a dial that %s, with no network yet, is followed by another', async (fate) => {
    const { sim, ann, dial, timeToResume } = await playing({ latencyMs: 50 });
    await ann.take('mug');
    ann.link.changeNetwork();
    if (fate === 'fails') ann.link.cut(3000);
    else dial.mockReturnValueOnce({ send() {}, close() {} });
    expect(await timeToResume()).toBeLessThan(fate === 'fails' ? 6000 : 8000);
    expect([dial.mock.calls.length, sim.server.players.size]).toEqual([2, 1]);
  });

  it('an idle client wakes nothing until it has given its socket up', async () => {
    const { sim, ann, dial, timeToResume } = await playing({ latencyMs: 50 });
    await sim.run(5000);
    const { calls } = sim.totals;
    await sim.run(30_000);
    ann.link.stall(10_000);
    await sim.run(15_000);
    ann.link.changeNetwork();
    await sim.run(10_000);
    expect([sim.totals.calls, dial.mock.calls.length]).toEqual([calls, 0]);
    expect(await timeToResume()).toBeLessThan(5000);
  });

  it('a client that leaves while it dials stays out', async () => {
    const { sim, ann, heard, dial } = await playing({ latencyMs: 200 });
    await ann.take('mug');
    ann.link.changeNetwork();
    while (dial.mock.calls.length === 0) await sim.run(50);
    ann.room.leave();
    await sim.run(10_000);
    expect([ann.room.status, heard, dial.mock.calls.length]).toEqual(['closed', ['join @1'], 1]);
  });
});

describe.each(['up', 'down', undefined])('a stall (direction: %s)', (direction) => {
  it.each([3000, 6100, 10_000])('of %i ms makes a client dial, and costs it nothing', async (stallMs) => {
    const { sim, ann, heard, dial, dropped } = await playing({ latencyMs: 40, jitterMs: 100 });
    ann.link.stall(stallMs, direction);
    const answer = ann.room.teleport([0, 0, 2]);
    await sim.run(stallMs + 20_000);
    expect(dial).toHaveBeenCalled();
    expect([(await answer).ok, dropped, heard, closings(sim)]).toEqual([true, [], ['join @1'], []]);
    expect(sim.asleep).toBe(true);
  });
});
