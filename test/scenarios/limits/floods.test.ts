import { defineWorld } from 'handhold';
import { describe, expect, it } from 'vitest';
import { BitWriter } from '../../../shared/wire/bits.ts';
import { upstream } from '../../../shared/wire/upstream.ts';
import { closings, type Hall, world as hall } from '../connections/hall.ts';
import { type Actor, enter, start } from '../support.ts';

const world = defineWorld({ ...hall.definition, limits: { ...hall.definition.limits, maxMessagesPerSecond: 120 } });
const echo = new BitWriter();
echo.writeFlag(true);
upstream.write(echo, { type: 'echo' });

/** Past the client, which would hold a flood back. */
function chatter({ link }: Actor<Hall>, count: number): void {
  for (let i = 0; i < count; i++) link.inject(echo.toBytes());
}

describe('messages from one client', () => {
  it.each([
    [1320, []],
    [1321, ['TooManyMessages']],
  ])('number %i at once, which closes it with %j', async (count, reasons) => {
    const sim = await start(world);
    const eve = await enter(sim);
    await sim.run(2000);
    chatter(eve, count);
    await sim.run(100);
    expect(closings(sim)).toEqual(reasons);
  });

  it.each([
    [120, []],
    [121, ['TooManyMessages']],
  ])('number %i a second once the burst is spent, which closes it with %j', async (rate, reasons) => {
    const sim = await start(world, { frameHz: rate });
    const eve = await enter(sim);
    await sim.run(2000);
    chatter(eve, 1310);
    await sim.run(20_000, () => chatter(eve, 1));
    expect(closings(sim)).toEqual(reasons);
  });

  it('are still counted after an eviction', async () => {
    const sim = await start(world);
    const eve = await enter(sim);
    await sim.run(2000);
    chatter(eve, 1000);
    await sim.run(20);
    await sim.evict();
    chatter(eve, 1000);
    await sim.run(20);
    expect(closings(sim)).toEqual(['TooManyMessages']);
  });

  it('may all arrive at once after a 10 s stall at the full rate', async () => {
    const sim = await start(world);
    const [ann] = [await enter(sim, { latencyMs: 40 }), await enter(sim)];
    const { messagesUp } = ann.link;
    ann.link.stall(10_000);
    await ann.walk([10, 0, 0], 12_000, () => chatter(ann, 1));
    expect(ann.link.messagesUp - messagesUp).toBeGreaterThan(1400);
    expect([ann.room.status, closings(sim)]).toEqual(['connected', []]);
  });

  it('are no flood when it was the room that stalled', async () => {
    const sim = await start(world);
    const [ann] = [await enter(sim), await enter(sim)];
    await ann.walk([1, 0, 0], 500);
    sim.stallServer(13_000);
    await ann.walk([10, 0, 0], 14_000, () => chatter(ann, 1));
    expect([ann.room.status, closings(sim)]).toEqual(['connected', []]);
  });

  it("that flood leave the other players' ticks as they were", async () => {
    const arrivals: number[][] = [];
    for (const floods of [false, true]) {
      const sim = await start(world);
      const [ann, bob, eve] = [await enter(sim), await enter(sim), await enter(sim)];
      const times = new Set<number>();
      bob.link.tap = (direction) => void (direction === 'down' && times.add(sim.nowMs));
      await ann.walk([3, 0, 0], 3000, () => chatter(eve, floods ? 50 : 0));
      expect(closings(sim)).toEqual(floods ? ['TooManyMessages'] : []);
      arrivals.push([...times]);
    }
    const [calm = [], flooded] = arrivals;
    expect(calm.length).toBeGreaterThan(85);
    expect(flooded).toEqual(expect.arrayContaining(calm));
  });

  it('that are refused cannot flood the log', async () => {
    const sim = await start(world);
    const eve = await enter(sim, { clientChecks: false });
    const answers = Array.from({ length: 1000 }, () => eve.right.grab('floor'));
    await sim.settle(Promise.all(answers));
    expect(sim.logs.length).toBeGreaterThan(50);
    expect(sim.logs.length).toBeLessThanOrEqual(100);
  });
});
