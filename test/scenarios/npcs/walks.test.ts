import { box, sphere } from 'handhold';
import { describe, expect, test } from 'vitest';
import { expectErrors } from '../../support/room-errors.ts';
import { at, distance, enter, expectNear, plus, yaw } from '../support.ts';
import { feetOf, flatGap, misplacement, open, wallWithGap, yard } from './yard.ts';

const things = {
  ...wallWithGap(1),
  table: { shape: box(1.6, 0.9, 1), position: [5, 0.45, -5] },
  ball: { shape: sphere(0.07), body: { mass: 0.3 }, grab: {}, position: [5, 0.97, -5] },
  cup: { shape: sphere(0.05), grab: {}, position: [0.25, 1.2, 2.5] },
};
const world = yard(things);
const FAR = [-6, 0, -6];

describe('a walk', () => {
  test('is seen at its speed by a player, facing where it goes, with what it holds in front', async () => {
    const { sim, bot, arrival } = await open(world, {}, { frameHz: 90 });
    const ann = await enter(sim, { latencyMs: 75 });
    bot().setPose({ right: at([0.25, 1.2, 2.5]) });
    expect(bot().hands.right.grab('cup').ok).toBe(true);
    bot().walkTo([10, 0, 3], { speed: 2 });
    await sim.run(1000);
    const seen = ann.room.players.get(bot().id);
    const before = seen.head.position[0];
    await sim.run(1000);
    expect(seen.head.position[0] - before).toBeCloseTo(2, 1);
    expect([bot().walking, seen.heading]).toEqual([true, expect.closeTo(-Math.PI / 2, 1)]);
    expectNear(plus(ann.room.objects.get('cup').position, seen.head.position, -1), [0.5, -0.4, 0.25], 0.06);

    // Its hand brushes the door frame, and comes back to where it was.
    bot().walkTo({ position: [4, 0, -0.5], rotation: yaw(0) });
    await arrival(1, () => expect(distance(bot().right.position, bot().head.position)).toBeLessThan(0.7));
    expectNear(sim.server.objects.get('cup').position, [4.25, 1.2, -1], 0.03);
    await sim.run(62_000);
    expect([bot().walking, sim.asleep]).toEqual([false, true]);
  });

  test('ends beside the table that its object is on, and fails once that object has gone', async () => {
    const { sim, bot, arrival } = await open(world);
    const ball = sim.server.objects.get('ball');
    bot().walkTo(ball);
    const { reached, feet } = await arrival();
    expect([reached, flatGap(feet, ball.position) < 0.9, feet[1]]).toEqual([true, true, expect.closeTo(0)]);
    bot().teleport([0, 0, 3]);
    bot().walkTo('ball');
    await sim.run(500);
    ball.destroy();
    expect((await arrival(1, undefined, 200)).reached).toBe(false);
  });

  test('follows a player who runs away for longer than it would wait for anything else', async () => {
    const { sim, bot, arrivals, arrival } = await open(world);
    const ann = await enter(sim);
    bot().walkTo(ann.id, { speed: 1 });
    await ann.walk([20, 0, 16], 20_000);
    expect(arrivals).toEqual([]);
    expect((await arrival()).reached).toBe(true);
    expect(flatGap(bot().head.position, ann.where('head'))).toBeCloseTo(1, 1);
  });

  test.each(['onArrive', 'onTick'])(
    'that %s always asks for again follows its player, and lets a still room sleep',
    async (rule) => {
      const follow = (room) => room.npcs.get('bot')?.walkTo('@1');
      const { sim, bot, arrivals, arrival } = await open(world, { [rule]: follow });
      const ann = await enter(sim);
      bot().walkTo(ann.id);
      await arrival();
      await sim.run(4000);
      expect([sim.asleep, arrivals.length]).toEqual([true, 1]);
      await sim.evict();
      await ann.walk([6, 0, 0], 2000);
      await sim.run(8000);
      expect([sim.asleep, arrivals.length]).toEqual([true, 2]);
      expect(flatGap(bot().head.position, ann.where('head'))).toBeLessThan(1.1);
    },
  );

  test('that fails and is asked for again waits for the way to open', async () => {
    const gated = yard({ ...wallWithGap(1), gate: { shape: box(1, 2, 0.1), position: [0, 1, 0] } });
    const { sim, bot, arrivals, arrival } = await open(gated, {
      onArrive: (_, { npc, reached }) => reached || npc.walkTo(FAR),
    });
    bot().walkTo([0, 0, -2]);
    await sim.run(6000);
    expect([sim.asleep, arrivals.map(({ reached }) => reached)]).toEqual([true, [false, false]]);
    sim.server.objects.get('gate').destroy();
    expect((await arrival()).reached).toBe(true);
  });

  test('is given up when a player blocks the only door, or its target never stops', async () => {
    const handle = { type: 'wheel', axis: [0, 1, 0], pivot: [6, 0, 0], motor: { speed: 1 } };
    const { sim, bot, arrival } = await open(
      yard({ ...wallWithGap(0.8), hare: { shape: sphere(0.1), solid: false, handle, position: [0, 2, 12] } }),
    );
    const ann = await enter(sim);
    ann.onServer.teleport([0, 0, 0]);
    bot().walkTo(FAR);
    const apart = () => expect(flatGap(bot().head.position, ann.onServer.head.position)).toBeGreaterThan(0.49);
    expect((await arrival(1, apart, 15_000)).reached).toBe(false);
    bot().walkTo('hare', { speed: 0.5, within: 0 });
    await arrival(1, undefined, 120_000);
    await sim.run(3000);
    expect(sim.asleep).toBe(true);
  });

  test('that leads to another for ever pauses in an empty room, until somebody comes', async () => {
    const { sim, bot, arrivals, arrival } = await open(world, {
      onArrive: (_, { npc }) => npc.walkTo([npc.head.position[0] > 2 ? 0 : 4, 0, 3]),
    });
    bot().walkTo([4, 0, 3]);
    await sim.run(70_000);
    expect([sim.asleep, arrivals.length > 15, sim.totals.rowsWritten < 50]).toEqual([true, true, true]);
    await sim.join();
    await arrival(2);
  });

  test.each(['evict', 'crash'])('goes on after %s(), with its hands, and ends once', async (fail) => {
    const { sim, bot, arrivals, arrival } = await open(world);
    bot().setPose({ left: at([-0.3, 1.2, 3]) });
    bot().walkTo({ position: [-25, 0, -9], rotation: yaw(0) });
    await sim.run(1000);
    await sim[fail]();
    await sim.join();
    expectNear((await arrival()).feet, [-25, 0, -9], 0.03);
    expectNear(bot().left.position, [-25.3, 1.2, -9], 0.03);
    await sim.run(2000);
    await sim.crash();
    await sim.run(5000);
    expect([arrivals.length, bot().walking]).toEqual([1, false]);
  });

  test('follows an object that a deploy has renamed', async () => {
    const first = await open(world);
    first.bot().walkTo('ball');
    const { ball, ...others } = world.definition.objects;
    const renamed = yard(things, { objects: { ...others, orb: { ...ball, was: 'ball' } } });
    const { arrival } = await open(renamed, {}, { storage: first.sim.storage });
    expect((await arrival()).reached).toBe(true);
  });

  test('stops with no onArrive, and what a rule did before it threw is taken back', async () => {
    expectErrors('ruleFailed');
    const onTimer = (room, { name }) => {
      const npc = room.npcs.get('bot');
      name === 'stop' ? npc.stop() : npc.walkTo([9, 0, 9]);
      npc.push([0, 0, 9]);
      throw new Error('on purpose');
    };
    const { sim, bot, arrivals, arrival } = await open(world, { onTimer });
    sim.server.setTimer('go', 0);
    await sim.run(500);
    expectNear(feetOf(bot()), [0, 0, 3]);
    bot().walkTo([4, 0, 3]);
    sim.server.setTimer('go', 300);
    sim.server.setTimer('stop', 600);
    expectNear((await arrival(1, () => expect(bot().head.position[2]).toBeCloseTo(3))).feet, [4, 0, 3], 0.03);
    bot().walkTo(FAR);
    await sim.run(500);
    bot().stop();
    const stood = feetOf(bot());
    await sim.run(3000);
    expect([feetOf(bot()), arrivals.length, sim.asleep]).toEqual([stood, 1, true]);
  });

  test('names what is wrong with its arguments', async () => {
    const { sim, bot } = await open(world);
    expect(() => bot().walkTo('nothing')).toThrow(/walkTo target.*nothing/);
    expect(() => bot().walkTo(bot())).toThrow(/another player/);
    expect(() => bot().walkTo([0, Number.NaN, 0])).toThrow(/walkTo target/);
    expect(() => bot().walkTo(FAR, { speed: 0 })).toThrow(/walkTo\.speed/);
    expect(() => sim.server.findPath(FAR, [1, 2])).toThrow(/findPath to/);
    expect(() => bot().walkTo('@99')).toThrow(/walkTo target.*@99/);
    expect(() => sim.server.findPath('bot', FAR)).toThrow(/findPath from: "bot" is an NPC's key.*npcs\.get/);
    expect(() => bot().walkTo('bot')).toThrow(/NPC's key/);
    expect(bot().walking).toBe(false);
  });

  test('fails if its id is of a player or an object that has gone, as findPath does', async () => {
    const { sim, bot, arrival } = await open(world);
    const { id, room } = await enter(sim);
    const path = sim.server.findPath(bot(), id);
    expectNear(path[0], [0, 0, 3]);
    expect(flatGap(path.at(-1), sim.server.players.get(id).head.position)).toBeLessThan(0.01);
    for (const end of [sim.server.findPath('ball', bot())[0], sim.server.findPath(FAR, 'ball').at(-1)])
      expect([end[1], flatGap(end, [5, 0, -5]) < 1.2]).toEqual([expect.closeTo(0), true]);
    const spawned = sim.server.spawn('cup', { position: [2, 1, 2] }).id;
    for (const each of [spawned, 'ball']) sim.server.objects.get(each).destroy();
    room.leave();
    await sim.run(500);
    for (const gone of [id, spawned, 'ball']) {
      bot().walkTo(gone);
      expect([(await arrival(1, undefined, 300)).reached, sim.server.findPath(FAR, gone)]).toEqual([false, null]);
    }
  });
});

test('a push slides an NPC along the ground, as far as a wall', async () => {
  const { sim, bot } = await open(world);
  bot().push([6, 5, 0]);
  await sim.run(2000);
  expectNear(feetOf(bot()), [1, 0, 3], 0.1);
  bot().push([10, 0, -50]);
  await sim.run(3000, () => expect(misplacement(sim.server, bot())).toBe(null));
  expect([bot().head.position[2], sim.asleep]).toEqual([expect.closeTo(0.3, 1), true]);
});

describe('a crowd', () => {
  function watchGaps(npcs) {
    let least = Infinity;
    const look = () => {
      for (const a of npcs)
        for (const b of npcs) if (a !== b) least = Math.min(least, flatGap(a.head.position, b.head.position));
      return least;
    };
    return look;
  }

  test.each([
    [1, 1],
    [5, 1],
    [15, 1],
    [5, 0.7],
  ])(
    'of %i on each side crosses a doorway of %f m both ways within 60 s, and keeps apart',
    { timeout: 20_000 },
    async (count, width) => {
      const { sim, arrivals, arrival } = await open(yard(wallWithGap(width, width < 1 ? 2 : 0.2)));
      const goals = new Map();
      const npcs = [...Array(2 * count).keys()].map((i) => {
        const [x, z] = [((i >> 1) % 5) - 2, (i % 2 ? 1 : -1) * (3 + Math.floor(i / 10))];
        const npc = sim.server.addNpc(`${i}`, { place: [x, 0, z] });
        goals.set(npc.name, [x, 0, -z]);
        npc.walkTo([x, 0, -z]);
        return npc;
      });
      const gaps = watchGaps(npcs);
      await arrival(2 * count, gaps, 60_000);
      expect(gaps()).toBeGreaterThan(0.499);
      expect(arrivals.filter(({ name, reached, feet }) => !reached || distance(feet, goals.get(name)) > 0.3)).toEqual(
        [],
      );
      await sim.run(20_000);
      expect(sim.asleep).toBe(true);
      expect(npcs.filter((npc) => distance(feetOf(npc), goals.get(npc.name)) > 0.5).map(feetOf)).toEqual([]);
    },
  );

  test('that starts on one spot parts, and gathers round one player', async () => {
    const { sim, arrivals, arrival } = await open(world);
    const ann = await enter(sim);
    const npcs = [...Array(20).keys()].map((i) => sim.server.addNpc(`${i}`, { place: FAR }));
    for (const npc of npcs) npc.walkTo(ann.id, { speed: 2 });
    await arrival(20);
    expect(arrivals.every(({ reached, feet }) => reached && flatGap(feet, ann.where('head')) < 3.5)).toBe(true);
    expect(watchGaps([...npcs, ann.onServer])()).toBeGreaterThan(0.499);
  });

  test('an NPC that stands in a doorway makes way, and goes back', async () => {
    const { sim, bot, arrival } = await open(world);
    const guard = sim.server.addNpc('guard', { place: [0, 0, 0] });
    bot().walkTo([0, 0, -4]);
    expect((await arrival(1, undefined, 10_000)).reached).toBe(true);
    await sim.run(6000);
    expectNear(feetOf(guard), [0, 0, 0], 0.05);
  });
});
