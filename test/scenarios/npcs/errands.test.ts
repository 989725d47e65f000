import { box, sphere } from 'handhold';
import { describe, expect, test } from 'vitest';
import { at, distance, enter, expectNear } from '../support.ts';
import { feetOf, flatGap, open, wallWithGap, yard } from './yard.ts';

describe('walks that get nowhere', () => {
  const gate = { shape: box(1, 2, 0.1), position: [0, 1, 0] };
  const cell = {
    ...wallWithGap(1),
    gate,
    back: { shape: box(8, 3, 0.2), position: [0, 1.5, 4] },
    left: { shape: box(0.2, 3, 4), position: [-3, 1.5, 2] },
    right: { shape: box(0.2, 3, 4), position: [3, 1.5, 2] },
  };
  const routes = {
    'two that are shut off': (i) => [3 * (i % 2), 0, -4],
    'one that is shut off, and its own place': (i) => (i % 2 ? [0, 0, -4] : [0, 0, 3]),
    'its own place, and one that is shut off': (i) => (i % 2 ? [0, 0, 3] : [0, 0, -4]),
    'ever new ones': (i) => [5 * Math.sin(i), 0, -4 + Math.cos(7 * i)],
  };
  const cases = Object.keys(routes).flatMap((name) => [
    [name, 'onArrive'],
    [name, 'onTick'],
  ]);

  test.each(cases)('to %s, from %s, let the room sleep until the gate opens', async (name, rule) => {
    let count = 0;
    const next = (room) => {
      const npc = room.npcs.get('bot');
      if (!npc || npc.walking) return;
      npc.setData({ count });
      npc.walkTo(routes[name](count++));
    };
    const { sim, bot, arrivals } = await open(yard(cell), { [rule]: next });
    bot().walkTo([1, 0, -9]);
    await sim.run(1000);
    expect(arrivals.length).toBeLessThan(16);
    await sim.run(12_000);
    expect([sim.asleep, arrivals.length, bot().walking]).toEqual([true, 32, true]);
    expect(sim.totals.rowsWritten).toBeLessThan(50);
    sim.server.objects.get('gate').destroy();
    await sim.run(10_000);
    expect(arrivals.some(({ reached, feet }) => reached && feet[2] < -2)).toBe(true);
  });

  test('let the room sleep when every tick asks for another, and go on after an eviction', async () => {
    let count = 0;
    const onTick = (room) => room.npcs.get('bot')?.walkTo([count++ % 2 ? 0 : 0.5, 0, -4]);
    const { sim, bot } = await open(yard(cell), { onTick });
    bot().walkTo([0, 0, -4]);
    await sim.run(15_000);
    expect(sim.asleep).toBe(true);
    await sim.evict();
    sim.server.objects.get('gate').destroy();
    await sim.run(8000);
    expect(feetOf(bot())[2]).toBeLessThan(-3);
  });

  test('do not stop a wanderer for whom most places are shut off', async () => {
    let count = 0;
    const onArrive = (_, { npc }) => npc.walkTo(++count % 20 ? [count % 7, 0, -4] : [count % 40 ? 1 : 0, 0, 3]);
    const { sim, bot, arrivals } = await open(yard(cell), { onArrive });
    bot().walkTo([9, 0, -4]);
    await sim.run(20_000);
    expect(arrivals.filter(({ reached }) => reached).length).toBeGreaterThan(4);
  });
});

describe('within', () => {
  const platform = (height) => ({ shape: box(3, height, 3), position: [0, height / 2, -3] });

  test.each([
    [1, 6, 5, 2],
    [1, 6, 2, -1],
    [1, 1, 5, 1],
    // From the foot of a tower, its edge hides whoever is on it.
    [4, -1, 5, 0.85],
  ])('of a player who is %i m up, from z = %i, by %i m, ends at z = %f', async (height, z, within, end) => {
    const { sim, walk } = await open(yard({ platform: platform(height) }));
    const ann = await enter(sim);
    ann.onServer.teleport([0, height, -3]);
    const { reached, feet } = await walk([0, 0, z], ann.id, { within });
    expect([reached, Math.abs(feet[2] - end) < (height > 1 ? 0.5 : 0.06)]).toEqual([true, true]);
    expect((await walk([0, 0, z], ann.id)).reached).toBe(false);
  });

  test('needs both range and sight, of a place or an object too', async () => {
    const cup = { shape: sphere(0.05), grab: {}, position: [0, 1.1, -3] };
    const screen = { shape: box(4, 3, 0.2), position: [0, 1.5, 0] };
    const { walk } = await open(yard({ platform: { ...platform(1), shape: box(4, 1, 4) }, cup, screen }));
    for (const target of ['cup', [0, 1, -3]]) {
      const { reached, feet } = await walk([0, 0, 1], target, { within: 6 });
      expect([reached, Math.abs(feet[0]) > 2]).toEqual([true, true]);
      expect((await walk([0, 0, 1], target, { within: 1.5 })).reached).toBe(false);
    }
  });
});

describe('a fetch', () => {
  const ballWith = (grab) => ({ shape: sphere(0.08), body: { mass: 0.2 }, grab, position: [0, 0.08, 0] });
  const HOME = [0, 0, 12];
  const onArrive = (room, { npc }) => {
    if (npc.hands.right.held) return;
    npc.setPose({ right: at(room.objects.get('ball').position) });
    if (npc.hands.right.grab('ball').ok) npc.walkTo(HOME);
  };

  test.each([undefined, 0, 1.2])('picks a ball off the floor from within %s m, and stands up', async (within) => {
    const { sim, bot, arrival } = await open(yard({ ball: ballWith({}) }), { onArrive });
    bot().walkTo('ball', { within });
    expectNear((await arrival(2)).feet, HOME, 0.03);
    const ball = sim.server.objects.get('ball');
    expect([ball.heldBy, flatGap(ball.position, HOME) < 1.3, ball.position[1] > 0.1]).toEqual([bot().id, true, true]);
  });

  test('bends only while a hand needs it, also after a crash or a teleport, and lets the room sleep', async () => {
    const { sim, bot } = await open(yard());
    const eyes = () => bot().head.position[1];
    bot().setPose({ right: at([0, 0.1, 1]) });
    expect(eyes()).toBeCloseTo(1.6);
    for (const upset of [() => {}, () => sim.crash(), () => sim.evict(), () => bot().teleport([0, 0, 3])]) {
      bot().setPose({ right: at([0, 0.1, 2]) });
      bot().setPose({ left: at([0, 1, 2.7]) });
      expect(eyes()).toBeCloseTo(1.2, 1);
      expectNear(bot().right.position, [0, 0.1, 2]);
      await sim.run(6000);
      expect(sim.asleep).toBe(true);
      await upset();
      bot().setPose({ right: at([0, 1, 2.7]) });
      expect(eyes()).toBeCloseTo(1.6);
    }
  });

  test.each([
    ['crash', {}],
    ['evict', {}],
    ['crash', { mode: 'physics' }],
  ])('keeps its grip through %s(), with %j, until it lets go', async (fail, grab) => {
    const heard = [];
    const onRelease = (_, { reason }) => void heard.push(reason);
    const { sim, bot, arrival } = await open(yard({ ball: ballWith(grab) }), { onArrive, onRelease });
    const ball = () => sim.server.objects.get('ball');
    bot().walkTo('ball');
    await arrival();
    await sim.run(2000);
    await sim[fail]();
    const ann = await enter(sim);
    await sim.run(10_000);
    expectNear(feetOf(bot()), HOME, 0.03);
    expect(distance(ball().position, bot().right.position)).toBeLessThan(0.1);
    expect([ann.room.objects.get('ball').heldBy, heard]).toEqual([bot().id, []]);

    bot().setPose({ right: at([0.3, 1.2, 12]) });
    await sim[fail]();
    await sim.run(6000);
    expect([bot().hands.right.held, distance(ball().position, bot().right.position) < 0.1]).toEqual(['ball', true]);
    expect(bot().hands.right.release().ok).toBe(true);
    await sim.run(100);
    await sim.crash();
    await sim.run(4000);
    expect([ball().heldBy, ball().position[1], heard]).toEqual([null, expect.closeTo(0.08, 1), ['Released']]);
  });

  test('a wave that one rule arms writes few rows, and keeps its swords without keeping the room awake', async () => {
    const sword = { shape: sphere(0.05), grab: {}, position: [0, 1, 9] };
    function onTimer(room) {
      for (const [i, id] of swords.entries()) {
        const npc = room.addNpc(id, { place: [i - 15, 0, 0] });
        npc.setPose({ right: at([i - 15, 1.2, -0.3]) });
        npc.hands.right.grab(id);
      }
    }
    const { sim } = await open(yard({ sword }), { onTimer });
    const swords = [...Array(30).keys()].map((i) => sim.server.spawn('sword', { position: [i - 15, 1.2, -0.3] }).id);
    await sim.run(6000);
    sim.server.setTimer('wave', 50);
    const before = sim.totals.rowsWritten;
    await sim.run(100);
    expect(sim.totals.rowsWritten - before).toBeLessThan(5);
    await sim.crash();
    expect([...sim.server.npcs.values()].map(({ hands }) => hands.right.held)).toEqual(swords);
    await sim.run(4000);
    expect(sim.asleep).toBe(true);
  });
});
