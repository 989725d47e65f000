import { sphere } from 'handhold';
import { describe, expect, test } from 'vitest';
import { at, enter } from '../support.ts';
import { open, yard } from './yard.ts';

describe('waves', () => {
  test('ten of 30 that walk and are then removed write few rows', async () => {
    const onTimer = (room, { name }) => {
      if (name === 'end') for (const npc of [...room.npcs.values()]) npc.kick();
      else
        for (let i = 0; i < 30; i++)
          room.addNpc(`${name} ${i}`, { place: [i - 15, 0, 0] }).walkTo([i - 15, 0, 0.3 + i / 30]);
    };
    const { sim, arrivals } = await open(yard(), { onTimer });
    const before = sim.totals.rowsWritten;
    for (let wave = 0; wave < 10; wave++) {
      sim.server.setTimer(`wave ${wave}`, 0);
      sim.server.setTimer('end', 3000);
      await sim.run(3500);
    }
    expect(arrivals).toHaveLength(300);
    // The timers are 40 of them.
    expect(sim.totals.rowsWritten - before).toBeLessThan(150);
  });

  test('a crash keeps who was added, changed and removed, and gives no id twice', async () => {
    const { sim } = await open(yard());
    const ids = [...Array(40).keys()].map((i) => sim.server.addNpc(`${i}`, { place: [i - 20, 0, 0] }).id);
    sim.server.npcs.get('3').setData({ health: 4 });
    await sim.run(0);
    await sim.crash();
    for (let i = 20; i < 40; i++) sim.server.npcs.get(`${i}`).kick();
    await sim.run(0);
    await sim.crash();
    expect([...sim.server.players.keys()]).toEqual(ids.slice(0, 20));
    expect(sim.server.npcs.get('3')).toMatchObject({ data: { health: 4 }, head: { position: [-17, 1.6, 0] } });
    expect(ids).not.toContain(sim.server.addNpc('late').id);
  });

  test('an NPC that was stored in a row of its own stays removed', async () => {
    const first = await open(yard());
    first.bot();
    const storage = new Map(first.sim.storage);
    storage.set('player:1', storage.get('npcs:0').slice(1, -1)).delete('npcs:0');
    storage.set('meta', JSON.stringify({ ...JSON.parse(storage.get('meta')), nextPlayer: 2 }));
    const { sim } = await open(yard(), {}, { storage });
    sim.server.npcs.get('bot').kick();
    expect([...sim.storage.keys()].filter((key) => /^(player|npcs):/.test(key))).toEqual([]);
  });
});

describe('hitboxes', () => {
  const ball = { shape: sphere(0.05), body: { mass: 0.2, gravityScale: 0 }, position: [9, 1, 0] };
  const partsSeen = (cast, x) => [1.6, 1.2, 0.79, 0.2].map((y) => cast([x, y, 5], [0, 0, -1])?.part ?? null);

  test('legs reach the floor, with no gap at the hips, and are hit by a throw', async () => {
    const hits = [];
    const { sim, bot } = await open(yard({ ball }, { playerBody: { legs: {} } }), {
      onHit: (_, { part }) => hits.push(part),
    });
    const ann = await enter(sim);
    const heard = ann.log('hit');
    bot().setPose({ head: at([0, 1.6, 3]) });
    expect(partsSeen((...ray) => sim.server.castShot(ann.id, ...ray), 0.1)).toEqual(['head', 'torso', 'legs', 'legs']);
    sim.server.objects.get('ball').move({ position: [-1, 0.4, 3] });
    sim.server.objects.get('ball').push({ linear: [6, 0, 0] });
    await sim.run(600);
    expect([hits, heard.map(({ part }) => part)]).toEqual([['legs'], ['legs']]);
  });

  test('an NPC has its own sizes, for the room, a player, and a late joiner after a crash', async () => {
    const { sim, bot } = await open(yard({}, { playerBody: {} }));
    const ann = await enter(sim);
    bot();
    sim.server.addNpc('ogre', {
      place: [3, 0, 3],
      body: { head: { radius: 0.31 }, torso: { radius: 0.35 }, legs: { radius: 0.3, height: 0.9 } },
    });
    async function expectSizes({ room, id }) {
      await sim.run(500);
      for (const cast of [room.castShot, (...ray) => sim.server.castShot(id, ...ray)]) {
        expect(partsSeen(cast, 3.28)).toEqual(['head', null, 'torso', 'legs']);
        expect([...partsSeen(cast, 0.28), ...partsSeen(cast, 0).slice(3)]).toEqual(Array(5).fill(null));
      }
    }
    await expectSizes(ann);
    await sim.crash();
    await expectSizes(await enter(sim));
    expect(() => sim.server.addNpc('flat', { body: { torso: { height: 0.1 } } })).toThrow(
      /addNpc\.body\.torso\.height/,
    );
    const plain = await open(yard());
    expect(() => plain.sim.server.addNpc('ogre', { body: {} })).toThrow(/no playerBody/);
  });
});
