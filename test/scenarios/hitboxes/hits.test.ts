import { box, defineWorld, type Rules, sphere } from 'handhold';
import { describe, expect, test } from 'vitest';
import { at, enter, expectNear, FLOOR, FLOOR_KIND, start } from '../support.ts';

const world = defineWorld({
  kinds: {
    floor: FLOOR_KIND,
    wall: { shape: box(4, 3, 0.02) },
    ball: { shape: sphere(0.05), body: { mass: 0.3, restitution: 0.6, gravityScale: 0 }, grab: {} },
    sword: { shape: box(0.02, 0.02, 1), grab: {} },
  },
  objects: {
    floor: FLOOR,
    wall: { kind: 'wall', position: [0, 1.5, -7] },
    ball: { kind: 'ball', position: [0, 1.6, -0.4] },
    sword: { kind: 'sword', position: [0.6, 1.2, -0.5] },
  },
  spawns: [
    [0, 0, 0],
    [0, 0, -6],
  ],
  playerBody: {},
});

async function court(latencyMs = 75, rules: Rules<typeof world> = {}) {
  const heard: string[] = [];
  const sim = await start(world, {
    rules: {
      onHit: (_room, { object, player, by, part }) => heard.push(`${object.id} ${by?.id} ${player.id} ${part}`),
      ...rules,
    },
  });
  const link = { latencyMs, jitterMs: latencyMs / 5 };
  const [ann, bob] = [await enter(sim, link), await enter(sim, link)];
  await sim.run(1000);
  const ballZ = () => bob.room.objects.get('ball')?.position[2] ?? 0;
  async function throwAt(linear: number[]) {
    await ann.take('ball');
    void ann.right.release({ linear });
  }
  return { sim, ann, bob, heard, ballZ, throwAt };
}

describe('a thrown ball', () => {
  test.each([
    [0, 25, 0, 'head'],
    [75, 10, 0, 'head'],
    [150, 10, -0.8, 'torso'],
  ])('hits once and bounces off, at %i ms each way and %i m/s', async (latencyMs, speed, sink, part) => {
    const { sim, ann, bob, heard, throwAt } = await court(latencyMs);
    const events = [ann.log('hit'), bob.log('hit')];
    await throwAt([0, sink, -speed]);
    await ann.walk([1, 0, 0], 300);
    await sim.run(1500);
    expect(heard).toEqual([`ball @1 @2 ${part}`]);
    for (const log of events) {
      expect(log).toMatchObject([{ object: 'ball', player: bob.id, by: ann.id, part }]);
      expect(log[0].speed).toBeCloseTo(speed, 0);
      expect(log[0].position[2]).toBeCloseTo(part === 'head' ? -5.9 : -5.84, 1);
    }
    expect(sim.server.objects.get('ball')?.position[2]).toBeGreaterThan(-5.7);
  });

  test.each([0, 75, 200])('is dodged and walked into as the target saw it, at %i ms each way', async (latencyMs) => {
    for (const [fromX, hits] of [
      [0, 0],
      [-0.4, 1],
    ]) {
      const { sim, bob, heard, ballZ, throwAt } = await court(latencyMs, {
        onImpact: (_room, { object }) => object.destroy(),
      });
      await bob.walk([fromX, 0, 0], 300);
      await throwAt([0, 0, -10]);
      // The step starts 130 ms before the ball arrives, which is less than a round trip.
      let left = 0.4;
      await sim.run(2000, () => {
        if (ballZ() > -4.5 || left <= 0) return;
        bob.shift([0.04, 0, 0]);
        left -= 0.04;
      });
      expect(heard).toHaveLength(hits);
    }
  });

  test('that is caught in front of the face hits nobody', async () => {
    const { sim, bob, heard, ballZ, throwAt } = await court(150);
    bob.pose({ right: at([0, 1.6, -5.6]) });
    await throwAt([0, 0, -10]);
    await sim.run(2000, () => void (ballZ() < -5.5 && !bob.right.held && bob.right.grab('ball')));
    expect(sim.server.objects.get('ball')?.heldBy).toBe(bob.id);
    expect(heard).toEqual([]);
  });

  test('passes through a player when canHit refuses, and is asked about once', async () => {
    let asked = 0;
    const { sim, bob, heard, throwAt } = await court(75, {
      canHit: () => ++asked < 0,
      onImpact: (_room, { object }) => object.destroy(),
    });
    const events = bob.log('hit');
    await throwAt([0, 0, -3]);
    await sim.run(3000);
    expect([asked, heard, events, sim.server.objects.has('ball')]).toEqual([1, [], [], false]);
  });

  test('does not hit through a wall, or its thrower as it leaves', async () => {
    const { sim, ann, bob, heard, throwAt } = await court();
    bob.onServer.teleport([0, 0, -7.07]);
    await sim.run(500);
    await ann.take('ball');
    await ann.move('right', [0, 1.6, 0.3], 200);
    await throwAt([0, 0, -10]);
    await sim.run(1200);
    expect(heard).toEqual([]);
  });

  test('hits an NPC, with nobody to blame if the rules launched it', async () => {
    const { sim, heard } = await court();
    sim.server.addNpc('dummy', { place: [0, 0, -3] });
    sim.server.objects.get('ball')?.push({ linear: [0, 0, -8] });
    await sim.run(700);
    expect(heard).toEqual(['ball undefined @3 head']);
  });
});

describe('a swung sword', () => {
  test('hits once for each swing, and not while it rests on the body', async () => {
    const { sim, ann, bob, heard } = await court();
    bob.onServer.teleport([0, 0, -1]);
    await ann.take('sword');
    await ann.move('right', [0, 1.2, -0.5], 100);
    await sim.run(1000);
    expect(heard).toEqual(['sword @1 @2 torso']);
    await ann.move('right', [-0.6, 1.2, -0.5], 1500);
    await ann.move('right', [-0.6, 1.62, -0.5], 500);
    await ann.move('right', [0.6, 1.62, -0.5], 80);
    await sim.run(500);
    expect(heard).toEqual(['sword @1 @2 torso', 'sword @1 @2 head']);
  });

  test.each(process.env.FIGURES ? [0, 75, 150] : [0, 75])(
    'hits a strafing head where the swinger saw it, at %i ms each way',
    async (latencyMs) => {
      const { sim, ann, bob, heard } = await court(latencyMs);
      bob.onServer.teleport([-2, 0, -0.9]);
      await ann.take('sword');
      await ann.move('right', [0, 2.1, -0.5], 1000);
      const passes = process.env.FIGURES ? 60 : 4;
      for (let pass = 0; pass < passes; pass++) {
        const way = pass % 2 === 0 ? 1 : -1;
        let height = 2.1;
        // The blade needs four frames to reach the top of the head, which is then right under it.
        await bob.walk([4 * way, 0, 0], 1600, () => {
          const x = way * (ann.room.players.get(bob.id)?.head.position[0] ?? 0);
          height = x > 0.6 ? 2.1 : x > -0.1 ? Math.max(1.6, height - 0.1) : height;
          ann.pose({ right: at([0, height, -0.5]) });
        });
        await sim.run(2 * latencyMs + 100 + pass);
      }
      if (process.env.FIGURES) console.log(latencyMs, heard.length, 'of', passes);
      expect(heard.length).toBeGreaterThanOrEqual(Math.floor(0.9 * passes));
      expect(new Set(heard)).toEqual(new Set(['sword @1 @2 head']));
    },
  );
});

test('a body does not block walking, and a room with bodies sleeps', async () => {
  const { sim, ann, heard } = await court();
  await ann.walk([0, 0, -6.5], 3000);
  await sim.run(3000);
  expectNear(ann.onServer.head.position, [0, 1.6, -6.5]);
  expect([heard, sim.asleep]).toEqual([[], true]);
});
