import { defineWorld } from 'handhold';
import { simulateRooms } from 'handhold/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { enter, start } from '../support.ts';
import { circle, dash, furthest, KINDS, lengthOf, listOf, OBJECTS, studio, trace, world } from './studio.ts';

function fill({ server }, count: number, options = {}, length = 12): void {
  for (let i = 0; i < count; i++) {
    const points = Array.from({ length }, (_, j) => [
      i / 1e4 + 0.01 * Math.cos(j),
      1 + 0.01 * Math.sin(i + j),
      j / 300,
    ]);
    server.addStroke({ points, ...options });
  }
}
const pagesOf = ({ storage }) => [...storage.keys()].filter((key) => key.startsWith('strokes:'));

describe('a stroke that is under way is neither lost nor doubled', () => {
  test.each([
    ['a crash', (sim) => void sim.crash()],
    ['a short cut', (_sim, ann) => ann.link.cut(100)],
    ['a long cut', (_sim, ann) => ann.link.cut(3000)],
    ['a change of network', (_sim, ann) => ann.link.changeNetwork()],
    ['a stall that ends the grip', (_sim, ann) => ann.link.stall(2000)],
  ])('by %s', async (_name, fault) => {
    for (const atFrame of [30, 88]) {
      const { sim, ann, bob } = await studio({}, { latencyMs: 40 });
      const rejected = ann.log('rejected');
      let [frame, seen] = [0, []];
      await trace(ann, circle(0.1, 0.9), 1000, () => {
        if (ann.right.held) seen = [...seen, ...(ann.room.liveStrokes.at(-1)?.points.slice(-1) ?? [])];
        if (++frame === atFrame) fault(sim, ann);
      });
      await sim.run(9000);
      const strokes = listOf(sim.server);
      expect(rejected).toEqual([]);
      expect(lengthOf({ points: seen })).toBeGreaterThan(0.15);
      expect(furthest(seen, ...strokes)).toBeLessThan(0.003);
      expect(strokes.reduce((sum, stroke) => sum + lengthOf(stroke), 0)).toBeLessThan(2 * Math.PI * 0.1 * 0.9 + 0.005);
      expect([listOf(ann.room), listOf(bob.room)]).toEqual([strokes, strokes]);
      expect([...ann.room.liveStrokes, ...bob.room.liveStrokes]).toEqual([]);
    }
  });

  test('when its author leaves, whose id it keeps', async () => {
    const { sim, ann, bob } = await studio();
    const { id } = ann;
    ann.room.draw('right', true);
    await ann.move('right', [0, 1.2, -0.3], 1000);
    ann.room.leave();
    await sim.run(200);
    await sim.crash();
    const cat = await enter(sim);
    expect(listOf(cat.room)).toMatchObject([{ player: id }]);
    expect([cat.id, bob.id]).not.toContain(id);
  });
});

describe('many strokes', () => {
  test.each([5000, 20_000])(
    '%i reach late joiners in pieces, and a resume brings only what has changed',
    async (count) => {
      const { sim, ann, bob } = await studio({ relays: true, frameHz: 20 });
      fill(sim, count - 1);
      await sim.run(200);
      const rows = sim.totals.rowsWritten;
      await dash(ann);
      expect(sim.totals.rowsWritten - rows).toBeLessThanOrEqual(2);
      expect(pagesOf(sim).length).toBeLessThan(count / 100);
      await sim.crash();
      await sim.run(3000);
      const last = (room) => [room.strokes.size, { ...room.strokes.get(`s${count - 1}`) }];
      for (const way of ['join', 'watch']) {
        const shares = [];
        const room = await sim[way]({ onProgress: (each) => shares.push(each.loadedBytes / each.totalBytes) });
        expect(last(room)).toEqual([count, last(sim.server)[1]]);
        expect(shares.length).toBeGreaterThan(20);
        expect(shares.at(-1)).toBe(1);
      }
      const before = bob.link.bytesDown;
      const events = [bob.log('drawn'), bob.log('erased')];
      bob.link.cut(500);
      sim.server.erase('s7');
      fill(sim, 1);
      await sim.run(3000);
      expect(events.map((each) => each.map(({ stroke }) => stroke.id))).toEqual([[`s${count + 1}`], ['s7']]);
      expect(bob.link.bytesDown - before).toBeLessThan(12_000);
    },
  );

  test('one player has a quarter, and a full room says so', async () => {
    const { sim, ann, bob } = await studio({ frameHz: 20 });
    await bob.take('pen2');
    const rejected = [ann.log('rejected'), bob.log('rejected')];
    fill(sim, 5000, { player: ann.id }, 1);
    for (const actor of [ann, bob]) await dash(actor);
    await sim.settle(ann.room.erase());
    await dash(ann);
    fill(sim, 14_999, {}, 1);
    await dash(bob);
    expect(rejected.map((each) => each.map(({ reason }) => reason))).toEqual([['TooManyStrokes'], ['TooMuchDrawn']]);
    expect(() => fill(sim, 1)).toThrow('TooMuchDrawn');
    sim.server.clearStrokes(({ player }) => player !== bob.id);
    await sim.run(200);
    expect([ann.room.strokes.size, pagesOf(sim).length]).toEqual([1, 2]);
  });

  test('long ones count by their points', async () => {
    const { sim, ann } = await studio();
    fill(sim, 122, { player: ann.id }, 2048);
    const rejected = ann.log('rejected');
    await dash(ann);
    expect(rejected).toMatchObject([{ reason: 'TooManyStrokes' }]);
  });
});

describe('stored strokes', () => {
  async function drawn() {
    const { sim, ann } = await studio();
    await dash(ann);
    await dash(ann, [0, 1.5, -0.9]);
    return sim;
  }

  test('wait for a canvas that a deploy takes away, and follow one that it renames', async () => {
    const first = await drawn();
    const { board, ...others } = OBJECTS;
    let { storage } = first;
    const deploy = async (kinds, objects) => {
      const sim = await start(defineWorld({ kinds, objects }), { storage });
      const room = await sim.join();
      storage = sim.storage;
      return listOf(room).map(({ object }) => object);
    };
    expect(await deploy(KINDS, others)).toEqual([null]);
    expect(await deploy({ floor: KINDS.floor }, { floor: OBJECTS.floor })).toEqual([]);
    expect(await deploy(KINDS, { ...others, wall: { ...board, was: 'board' } })).toEqual([null, 'wall']);
    expect(await deploy(KINDS, { ...others, wall: board })).toEqual([null, 'wall']);
  });

  test('go with a reset, and their ids are not used again', async () => {
    const sim = await drawn();
    sim.server.reset();
    await sim.run(100);
    await sim.crash();
    expect(sim.server.strokes.size).toBe(0);
    expect(sim.server.addStroke({ points: [[0, 0, 0]] }).id).toBe('s3');
  });

  test('that are damaged keep the room shut, and name their row', async () => {
    const storage = new Map((await drawn()).storage);
    storage.set('strokes:0', storage.get('strokes:0').replace('#ff0000', 'red'));
    await expect(start(world, { storage }).then((sim) => sim.join())).rejects.toThrow(/strokes:0.*color/);
  });
});

describe('a canvas in a transfer', () => {
  async function rooms(far = {}) {
    const errors = [];
    const rules = { onTransferDone: (_room, { error }) => void errors.push(error) };
    const sim = await simulateRooms({ here: { world, rules }, there: { world, ...far } });
    onTestFinished(() => sim.dispose());
    const { here, there } = sim.rooms;
    const [ann, bob, cat] = [await here.join(), await here.join(), await there.join()];
    for (const { me } of [ann, bob]) fill(here, 1, { object: 'slate', player: me.id, color: '#123456' });
    const before = listOf(here.server);
    async function send(...players) {
      here.server.transfer([here.server.objects.get('slate'), ...players], 'there');
      await sim.run(3000);
    }
    return { here, there, ann, bob, cat, before, errors, send };
  }

  test('takes its strokes along, with those of their authors who come too', async () => {
    const { here, there, ann, bob, cat, before, errors, send } = await rooms();
    await send(here.server.players.get(ann.me.id));
    const shown = listOf(cat);
    await there.crash();
    expect([errors, listOf(here.server), listOf(bob), listOf(there.server)]).toEqual([[null], [], [], shown]);
    expect(shown).toEqual([0, 1].map((i) => ({ ...before[i], object: '#1', player: ['@2', null][i] })));
    expect([...there.storage.values()].join()).not.toContain('luggage');
  });

  const slate = { ...KINDS.slate, canvas: undefined };
  test.each([
    ['Refused', { rules: { canReceive: () => false } }],
    [
      'UnknownKind',
      { world: defineWorld({ kinds: { floor: KINDS.floor, slate }, objects: { floor: OBJECTS.floor } }) },
    ],
    ['TooMuchData', { rules: { onStart: (server) => fill({ server }, 9999, {}, 1) } }],
  ])('that fails with %s has them back', async (reason, far) => {
    const { here, bob, before, errors, send } = await rooms(far);
    await send();
    expect(errors).toEqual([expect.stringContaining(reason)]);
    const after = before.map((stroke) => ({ ...stroke, id: expect.any(String) }));
    expect([listOf(here.server), listOf(bob)]).toEqual([after, after]);
  });
});

test('addStroke names a mistake', async () => {
  const { server } = await start(world);
  const points = [[0, 0, 0]];
  expect(() => server.addStroke({ points: [] })).toThrow('addStroke.points');
  expect(() => server.addStroke({ points, object: 'none' as never })).toThrow('addStroke.object');
  expect(() => server.addStroke({ points, player: '@9' as never })).toThrow('addStroke.player');
  const far = [-50_000, 0.0005, 50_000];
  expect(server.addStroke({ points: [far, [50_000, 0, 0], far] }).points).toEqual([far, [50_000, 0, 0], far]);
});
