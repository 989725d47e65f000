import { defineWorld } from 'handhold';
import { describe, expect, it } from 'vitest';
import { enter, FLOOR, FLOOR_KIND, start } from '../support.ts';

const MINUTE = 60_000;
const world = defineWorld({ kinds: { floor: FLOOR_KIND }, objects: { floor: FLOOR } });
const warnings = (sim) => sim.logs.filter(({ event }) => event === 'busyWhileEmpty');

/** A room whose timer sets itself again. */
async function beating(everyMs: number) {
  const beat = (room) => room.setTimer('beat', everyMs);
  return start(world, { frameHz: 1, rules: { onStart: beat, onTimer: beat } });
}

/** The room loses its memory between timers, as a hibernating one does. */
async function pass(sim, minutes: number) {
  for (let minute = 0; minute < minutes; minute++) {
    await sim.run(MINUTE);
    await sim.evict();
  }
}

describe('an empty room', () => {
  it('that a timer keeps waking warns once, after an hour, for two rows in all', async () => {
    const sim = await beating(MINUTE);
    const { rowsWritten } = sim.totals;
    await pass(sim, 59);
    expect(warnings(sim)).toEqual([]);
    await pass(sim, 3);
    expect(warnings(sim)).toEqual([{ level: 'warn', event: 'busyWhileEmpty', ticking: false, timers: ['beat'] }]);
    await sim.crash();
    await pass(sim, 70);
    expect(warnings(sim)).toHaveLength(1);
    expect(sim.totals.rowsWritten - rowsWritten).toBeLessThanOrEqual(132 + 2);
  });

  it('that rules keep ticking warns too', async () => {
    const sim = await start(world, { frameHz: 1, rules: { onTick: (room) => room.stayAwake(1000) } });
    sim.server.stayAwake(1000);
    await sim.run(2000);
    sim.jumpClock(59 * MINUTE);
    await sim.run(50_000);
    expect(warnings(sim)).toEqual([]);
    await sim.run(20_000);
    expect(warnings(sim)).toMatchObject([{ ticking: true, timers: [] }]);
  });

  it('counts afresh after a visit, and not during it', async () => {
    const sim = await beating(MINUTE);
    await pass(sim, 62);
    const ann = await enter(sim);
    await pass(sim, 62);
    ann.room.leave();
    await pass(sim, 58);
    expect(warnings(sim)).toHaveLength(1);
    await pass(sim, 4);
    expect(warnings(sim)).toHaveLength(2);
  });

  it.each([
    [9, 1],
    [11, 0],
  ])('with a timer every %i minutes gives %i warnings', async (minutes, count) => {
    const sim = await beating(minutes * MINUTE);
    await pass(sim, 90);
    expect(warnings(sim)).toHaveLength(count);
  });

  it('does not count the time for which it was not running', async () => {
    const sim = await beating(MINUTE);
    await pass(sim, 5);
    await sim.crash();
    sim.jumpClock(120 * MINUTE);
    await pass(sim, 5);
    expect(warnings(sim)).toEqual([]);
  });
});
