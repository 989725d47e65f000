import { describe, expect, it } from 'vitest';
import { bareRoom, helloFor } from '../connections/bare.ts';
import { closings, hall } from '../connections/hall.ts';
import { enter, start } from '../support.ts';

/** A row every ten seconds. */
const world = hall({ maxRowsPerHour: 360 });
/** Writes that many rows. */
function write(room, count: number): void {
  for (let row = 0; row < count; row++) room.setTimer(`t${row}`, 1e7);
}
const rules = { messages: { say: (room, { payload }) => write(room, payload.value) } };

describe('rows that one player has written', () => {
  it.each([
    [35_990, []],
    [36_010, ['TooManyWrites']],
  ])('number %i at once, which closes it with %j', async (count, reasons) => {
    const sim = await start(hall(), { rules });
    const eve = await enter(sim);
    for (let left = count; left > 0; left -= 500) eve.room.send('say', { value: Math.min(left, 500) });
    eve.room.send('say', { value: 0 });
    await sim.run(20);
    expect(closings(sim)).toEqual(reasons);
  });

  it.each([
    [10, []],
    [12, ['TooManyWrites']],
  ])('number %i a second once the burst is spent, which closes it with %j', async (rate, reasons) => {
    const sim = await start(hall(), { rules, frameHz: 1 });
    const eve = await enter(sim);
    for (let left = 35_980; left > 0; left -= 500) eve.room.send('say', { value: Math.min(left, 500) });
    await sim.run(60_000, () => eve.room.status === 'connected' && eve.room.send('say', { value: rate }));
    expect([...new Set(closings(sim))]).toEqual(reasons);
  });

  it('are bounded through restarts, keep nobody else from writing, and cost the player no seat', async () => {
    const sim = await start(hall({ maxRowsPerHour: 3600 }), { rules, frameHz: 10 });
    const [eve, ann] = [await enter(sim), await enter(sim)];
    for (let minute = 0; minute < 3; minute++) {
      await sim.run(60_000, () => eve.room.status === 'connected' && eve.room.send('say', { value: 10 }));
      await sim.crash();
    }
    // Unbounded, it would be 18,000.
    expect(sim.totals.rowsWritten).toBeLessThan(4000);
    await sim.run(25_000);
    const before = sim.totals.rowsWritten;
    ann.room.send('say', { value: 100 });
    await sim.run(100);
    expect(sim.totals.rowsWritten - before).toBeGreaterThanOrEqual(100);
    expect([ann.room.status, eve.room.status, eve.id]).toEqual(['connected', 'connected', '@1']);
  });

  it('include those of requests, and not a stream of transient data', async () => {
    const sim = await start(world, {
      rules: {
        onGrab: (room) => write(room, 400),
        messages: { say: (room, { payload }) => room.setData({ n: payload.value }, { transient: true }) },
      },
    });
    const [eve, mal] = [await enter(sim), await enter(sim)];
    await sim.run(3000);
    for (let value = 0; value < 400 && mal.room.status === 'connected'; value++) {
      mal.room.send('say', { value });
      await sim.run(10);
    }
    await eve.take('mug');
    await eve.walk([1, 0, 0], 200);
    const closed = sim.logs.filter(({ event, player }) => event === 'closed' && player);
    expect(closed.map(({ player, reason }) => [player, reason])).toEqual([[eve.id, 'TooManyWrites']]);
  });

  it('do not include what the game writes on its ticks and timers', async () => {
    const sim = await start(world, {
      rules: { onTick: (room) => write(room, 10), onTimer: (room) => write(room, 400) },
    });
    const ann = await enter(sim);
    sim.server.setTimer('bell', 500);
    await ann.take('mug');
    await ann.walk([2, 0, 0], 3000);
    expect(sim.totals.rowsWritten).toBeGreaterThan(1000);
    expect(closings(sim)).toEqual([]);
  });

  it('are taken over by the next guest from the same address, even after a restart', async () => {
    const onJoin = (room, { player }) => player.id === '@1' && write(room, 400);
    const first = await bareRoom(world, { onJoin });
    const dial = (room: typeof first, address: string) => {
      room.call((core, nowMs) => core.connect(address, { account: null, name: null, data: {}, address }, nowMs));
      return room.send(address, helloFor(world)).closes.map(({ reason }) => reason.split(':')[0]);
    };
    expect(dial(first, 'a')).toEqual([]);
    const second = await bareRoom(world, { onJoin }, first.rows);
    expect([dial(second, 'a'), dial(second, 'b')]).toEqual([['TooManyWrites'], []]);
    second.wait(500_000);
    expect(dial(second, 'a')).toEqual([]);
  });
});
