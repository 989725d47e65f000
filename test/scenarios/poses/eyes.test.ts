import { box, defineWorld, mesh } from 'handhold';
import { describe, expect, test } from 'vitest';
import { at, copy, distance, enter, expectNear, FLOOR, FLOOR_KIND, start } from '../support.ts';
import { enterForger } from './forge.ts';
import { yard } from './yard.ts';

describe('the eyes', () => {
  test('start 1.6 m above the spawn points, which are used in turn', async () => {
    const spawns = [
      [1, 0, 2],
      [-3, 5, 4],
    ] as const;
    const sim = await start(defineWorld({ kinds: {}, objects: {}, spawns }));
    for (const [x, y, z] of [...spawns, spawns[0]]) {
      const room = await sim.join();
      const moves: unknown[] = [];
      room.on('moved', (event) => moves.push(event));
      expect(moves).toEqual([{ position: [x, y, z], rotation: null, cause: 'spawn' }]);
      expectNear(sim.server.players.get(room.me.id)?.head.position, [x, y + 1.6, z]);
      expectNear(room.me.head.position, [x, y + 1.6, z]);
    }
  });

  test('keep up with a run just under the speed limit', async () => {
    const sim = await start(yard());
    const [ann] = [await enter(sim, { latencyMs: 40, jitterMs: 30 }), await enter(sim)];
    const corrections = ann.log('corrected');
    await ann.walk([0, 0, 28.5], 3000);
    await sim.run(150);
    expectNear(ann.onServer.head.position, [0, 1.6, 28.5]);
    expect(corrections).toEqual([]);
  });

  test.each([1, 10])(
    'go no faster than 10 m/s after a 2 m burst, with stamps that run %i times real time',
    async (rate) => {
      const sim = await start(yard());
      const eve = await enterForger(sim);
      await eve.take('orb');
      eve.edit = ({ packet }) => {
        packet.gapMs *= rate;
      };
      const sinceMs = sim.nowMs;
      eve.shift([0, 0, 100]);
      await sim.run(1000, (nowMs) => {
        expect(eve.onServer.head.position[2]).toBeLessThanOrEqual(2 + (nowMs - sinceMs + 60) / 100);
      });
      expect(eve.onServer.head.position[2]).toBeGreaterThan(11);
    },
  );

  test('can spend no more than 3 s of saved time in one packet', async () => {
    const sim = await start(yard());
    const eve = await enterForger(sim);
    await sim.run(20_000);
    eve.shift([0, 0, 500]);
    await sim.run(50);
    expect(eve.onServer.head.position[2]).toBeLessThan(2 + 30 + 1);
  });

  test('gain no burst from teleporting on the spot', async () => {
    const sim = await start(yard({ maxMoveSpeed: 1, maxTeleportDistance: 0.1 }));
    const eve = await enterForger(sim);
    const sinceMs = sim.nowMs;
    for (let round = 0; round < 5; round++) {
      eve.shift([0, 0, 100]);
      await sim.run(600);
      await sim.settle(eve.room.teleport([0, 0, eve.onServer.head.position[2]]));
    }
    expect(eve.onServer.head.position[2]).toBeLessThan(2 + 5 * 0.1 + (sim.nowMs - sinceMs + 200) / 1000);
  });

  test('gain no burst from reconnecting', async () => {
    const sim = await start(yard({ maxMoveSpeed: 1 }));
    let eve = await enterForger(sim);
    const sinceMs = sim.nowMs;
    for (let round = 0; round < 5; round++) {
      eve.shift([0, 0, 100]);
      await sim.run(50);
      eve = await enterForger(sim, { resumeToken: eve.room.resumeToken });
    }
    expect(eve.onServer.head.position[2]).toBeLessThan(2 + (sim.nowMs - sinceMs + 200) / 1000);
  });

  test('stop at a wall and slide along it, which is where others see the head', async () => {
    const sim = await start(yard());
    const [eve, bob] = [await enter(sim), await enter(sim)];
    await eve.walk([2, 0, -3], 1000);
    await sim.run(500);
    expect(eve.onServer.head.position[2]).toBeCloseTo(-1.9, 1);
    expectNear(eve.onServer.head.position, [2, 1.6, -1.9], 0.25);
    expectNear(bob.room.players.get(eve.id)?.head.position, eve.onServer.head.position);
    expectNear(eve.room.me.head.position, [2, 1.6, -3]);
  });

  test('earn a correction when the head stays away, but not when it dips into a wall for a moment', async () => {
    const sim = await start(yard());
    const [ann] = [await enter(sim), await enter(sim)];
    const corrections = ann.log('corrected');
    await ann.walk([0, 0, -1.8], 500);
    await ann.walk([0, 0, -0.5], 150);
    await ann.walk([0, 0, 0.5], 150);
    await sim.run(1000);
    expect(corrections).toEqual([]);
    await ann.walk([0, 0, -1], 300);
    await sim.run(1000);
    expectNear(corrections[0]?.position, [0, 1.6, -1.9], 0.06);
  });

  test('are corrected for a player who walks through a wall alone', async () => {
    const sim = await start(yard());
    const ann = await enter(sim);
    const corrections = ann.log('corrected');
    await ann.walk([0, 0, -3], 2000);
    await sim.run(1000);
    expectNear(corrections[0]?.position, [0, 1.6, -1.9], 0.06);
  });

  test('go anywhere at once in a world that turns wall and speed checks off', async () => {
    const sim = await start(yard({ wallChecks: false, maxMoveSpeed: Infinity }));
    const [ann] = [await enter(sim), await enter(sim)];
    ann.shift([0, 0, -200]);
    await sim.run(50);
    expectNear(ann.onServer.head.position, [0, 1.6, -200]);
  });

  test('stay where they were on a resume, whatever the head did offline', async () => {
    const sim = await start(yard());
    const [ann] = [await enter(sim, { latencyMs: 30 }), await enter(sim)];
    await ann.walk([3, 0, 0], 600);
    await sim.run(200);
    const moves = ann.log('moved');
    ann.link.cut(1500);
    await ann.walk([0, 0, 6], 1000);
    await sim.run(5000);
    expect(moves.map(({ cause }) => cause)).toEqual(['resume']);
    expectNear(ann.onServer.head.position, [3, 1.6, 0]);
  });
});

describe('doorways', () => {
  const sheet = mesh([-2, -2, 0, 2, -2, 0, 2, 2, 0, -2, 2, 0], [0, 1, 2, 0, 2, 3]);
  // The opening runs from x = -0.4 to 0.4.
  const doorway = (shape: typeof sheet) =>
    defineWorld({
      kinds: { floor: FLOOR_KIND, wall: { shape } },
      objects: {
        floor: FLOOR,
        west: { kind: 'wall', position: [-2.4, 2, -2] },
        east: { kind: 'wall', position: [2.4, 2, -2] },
      },
    });
  const cases = Object.entries({ thick: box(4, 4, 0.3), thin: box(4, 4, 0.02), mesh: sheet }).flatMap(([name, shape]) =>
    [true, false].map((alone) => ({ name, shape, alone })),
  );

  test.each(cases)('clipping a $name frame strands nobody (alone: $alone)', async ({ shape, alone }) => {
    for (const x of [0.38, 0.42, 0.5]) {
      const sim = await start(doorway(shape));
      const ann = await enter(sim);
      if (!alone) await enter(sim);
      const corrections = ann.log('corrected');
      await ann.walk([x, 0, -1], 500);
      await ann.walk([0, 0, -2.5], 1500);
      await sim.run(700);
      expect(corrections, `at x = ${x}`).toEqual([]);
      expect(distance(ann.onServer.head.position, ann.where('head'))).toBeLessThan(0.5);
    }
  });

  test.each([1, 4, 9])('a player alone is followed round a hairpin at %i m/s', async (speed) => {
    const sim = await start(doorway(box(4, 4, 0.1)));
    const ann = await enter(sim);
    const corrections = ann.log('corrected');
    for (const leg of [
      [2, 0, -1.8],
      [-1.75, 0, 0],
      [0, 0, -0.4],
      [2.5, 0, 0],
    ])
      await ann.walk(leg, (1000 * Math.hypot(...leg)) / speed);
    await sim.run(700);
    expect(corrections).toEqual([]);
    expectNear(ann.onServer.head.position, ann.where('head'), 0.5);
  });

  test('a door that the player holds still stops the eyes', async () => {
    const door = {
      shape: box(6, 6, 0.05),
      grab: {},
      handle: { type: 'slider', axis: [1, 0, 0], range: [0, 0.1] },
    } as const;
    const sim = await start(
      defineWorld({ kinds: { door }, objects: { door: { kind: 'door', position: [0, 1.2, -0.5] } } }),
    );
    const eve = await enter(sim);
    eve.pose({ right: at([0.2, 1.2, -0.45]) });
    expect((await sim.settle(eve.right.grab('door'))).ok).toBe(true);
    await eve.move('head', [0, 1.6, -1], 400);
    await sim.run(100);
    expect(copy(eve.onServer.head.position)[2]).toBeGreaterThan(-0.475);
  });
});
