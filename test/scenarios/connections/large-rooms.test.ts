import { box, defineWorld } from 'handhold';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { SimulatedLink } from '../../../tools/simulator/link.ts';
import { enter, expectNear, start } from '../support.ts';
import { closings, doorman } from './hall.ts';

const MEGABIT = 125_000;
const note = { kind: 'note', position: [0, 1, -5] };
const world = defineWorld({ kinds: { note: { shape: box(0.1, 0.1, 0.1) } }, objects: { first: note, second: note } });
const text = (seed, length) => ({ text: String(seed).padEnd(length, 'x') });

async function library(notes, length) {
  const { heard, rules } = doorman();
  const sim = await start(world, { rules, frameHz: 20 });
  const ids = Array.from(
    { length: notes },
    (_, i) => sim.server.spawn('note', { position: [i, 1, -6], data: text(i, length) }).id,
  );
  return { sim, ids, heard };
}

function expectSameData(sim, room) {
  const all = ({ data, objects, players }) =>
    JSON.stringify([data, ...[objects, players].map((some) => [...some.values()].map(({ id, data }) => [id, data]))]);
  expect(all(room) === all(sim.server)).toBe(true);
}

describe('a room with all the data that it may have', () => {
  it('is joined at 1 Mbit/s, with progress', async () => {
    const { sim, heard } = await library(260, 16_000);
    const progress = [];
    const joining = sim.join({ downBytesPerSecond: MEGABIT, latencyMs: 50, onProgress: (now) => progress.push(now) });
    const ann = await joining;
    const { totalBytes } = progress[0];
    expect(totalBytes).toBeGreaterThan(4e6);
    expect(sim.nowMs).toBeGreaterThan((1000 * totalBytes) / MEGABIT);
    expect(sim.nowMs).toBeLessThan((1000 * totalBytes) / MEGABIT + 1000);
    expect(progress.map(({ loadedBytes }) => loadedBytes)).toEqual(
      progress.map((_, i) => Math.min(8192 * i, totalBytes)),
    );
    expect(progress.at(-1).loadedBytes).toBe(totalBytes);
    expect([heard, closings(sim)]).toEqual([['join @1'], []]);
    expectSameData(sim, ann);
  });
});

describe('a large snapshot', () => {
  it('is followed by what changed while it travelled, though that is over 1 MiB', async () => {
    const { sim, ids } = await library(150, 16_000);
    const bob = await enter(sim);
    let pieces = 0;
    const onProgress = () => {
      if (++pieces % 3 === 0) sim.server.objects.get(ids[pieces % 150]).setData(text(-pieces, 16_000));
      bob.shift([0.01, 0, 0]);
    };
    const ann = await sim.join({ downBytesPerSecond: MEGABIT, onProgress });
    await sim.run(16_000);
    expect([closings(sim), sim.asleep]).toEqual([[], true]);
    expectSameData(sim, ann);
    expectNear(ann.players.get(bob.id).head.position, bob.where('head'));
  });

  it('leaves no second seat behind when a first connection is cut halfway', async () => {
    const { sim, heard } = await library(20, 16_000);
    let pieces = 0;
    // The simulation hands a link out only once its client is in.
    const dial = vi.spyOn(SimulatedLink.prototype, 'dial');
    onTestFinished(() => dial.mockRestore());
    const onProgress = () => ++pieces === 15 && dial.mock.contexts[0].cut(0);
    const ann = await sim.join({ downBytesPerSecond: MEGABIT, onProgress });
    expect(pieces).toBeGreaterThan(50);
    expect([[...ann.players.keys()], heard.filter((what) => what.startsWith('join'))]).toEqual([['@1'], ['join @1']]);
  });
});

describe('after a drop', () => {
  it.each(['stayed awake', 'hibernated', 'crashed'])(
    'from a room that %s, only changed data comes again',
    async (fate) => {
      const { sim, ids } = await library(1000, 500);
      sim.server.setData(text('room', 10_000));
      sim.server.objects.get('first').setData(text('first', 10_000));
      const [ann, bob] = [await enter(sim), await enter(sim)];
      bob.onServer.setData(text('bob', 10_000));
      await sim.run(100);
      const changed = ann.log('dataChanged');
      const { bytesDown } = ann.link;
      ann.link.cut(2000);
      await sim.run(100);
      sim.server.objects.get(ids[500]).setData({ fine: 1 + 1e-12 });
      sim.server.objects.get('second').setData({ read: true });
      sim.server.objects.get(ids[600]).destroy();
      sim.server.spawn('note', { position: [0, 0, 9], data: { late: true } });
      await sim.run(100);
      if (fate !== 'stayed awake') await (fate === 'crashed' ? sim.crash() : sim.evict());
      await sim.run(6000);
      expectSameData(sim, ann.room);
      expect(changed.map(({ id }) => id)).toEqual(['second', ids[500]]);
      expect(bytesDown).toBeGreaterThan(540_000);
      expect(ann.link.bytesDown - bytesDown).toBeLessThan(45_000);
    },
  );

  it("the room's and a player's data come again if they changed", async () => {
    const { sim } = await library(0, 0);
    const ann = await enter(sim);
    for (const round of [1, 1 + 1e-12]) {
      ann.link.cut(200);
      sim.server.setData({ round });
      ann.onServer.setData({ round });
      await sim.run(2000);
      expect([ann.room.data, ann.room.me.data]).toEqual([{ round }, { round }]);
    }
  });
});
