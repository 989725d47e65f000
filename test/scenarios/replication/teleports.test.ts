import { box, defineWorld, sphere } from 'handhold';
import { describe, expect, test } from 'vitest';
import { at, enter, expectNear, FLOOR, FLOOR_KIND, start } from '../support.ts';

const world = defineWorld({
  kinds: {
    floor: FLOOR_KIND,
    cart: { shape: box(2, 0.2, 2), carries: true },
    flag: { shape: box(0.05, 0.5, 0.05), solid: false },
    crate: { shape: box(0.3, 0.3, 0.3), body: { mass: 2 } },
    torch: { shape: sphere(0.05), grab: {} },
    stone: { shape: sphere(0.05), body: { mass: 0.2, restitution: 0 }, grab: {} },
    ball: { shape: sphere(0.05), body: { mass: 0.2, restitution: 0, drag: 0.01 }, grab: {} },
  },
  objects: {
    floor: FLOOR,
    cart: { kind: 'cart', position: [4, 0.1, 0] },
    flag: { kind: 'flag', position: [4.8, 0.5, 0] },
    badge: { kind: 'flag', position: [0, 1, 0.3] },
    crate: { kind: 'crate', position: [3.4, 0.35, 0] },
    torch: { kind: 'torch', position: [0.2, 1.2, -0.3] },
    stone: { kind: 'stone', position: [0.3, 0.05, -0.3] },
    ball: { kind: 'ball', position: [-0.3, 0.05, -0.3] },
  },
  spawns: [[0, 0, 0]],
});

describe.each([10, 30, 144])('at %i frames a second, no velocity comes of', (frameHz) => {
  async function open() {
    const sim = await start(world, { frameHz });
    const [ann, bob] = [await enter(sim, { latencyMs: 65 }), await enter(sim, { latencyMs: 65, jitterMs: 20 })];
    await sim.run(1500);
    /** The greatest speed along X that either client gives any object. */
    async function fastest(ms: number, each?: () => void): Promise<number> {
      let most = 0;
      await sim.run(ms, () => {
        each?.();
        for (const { room } of [ann, bob])
          for (const { velocity } of room.objects.values()) most = Math.max(most, Math.abs(velocity.linear[0]));
      });
      return most;
    }
    return { sim, ann, bob, fastest, server: (id) => sim.server.objects.get(id) };
  }

  test('moving an object again and again', async () => {
    const { bob, fastest, server } = await open();
    let x = 0;
    expect(await fastest(500, () => server('torch').move({ position: [++x % 7, 1, 3] }))).toBeCloseTo(0);
    expect(await fastest(1000)).toBeCloseTo(0);
    expectNear(bob.room.objects.get('torch').position, [x % 7, 1, 3]);
  });

  test('moving what things are mounted on, and what a holder stands on', async () => {
    const { sim, ann, bob, fastest, server } = await open();
    server('flag').attach('cart');
    await ann.take('torch');
    ann.onServer.teleport({ position: [4, 0.2, 0] });
    await sim.run(2000);
    server('cart').move({ position: [-4, 0.1, 0] });
    expect(await fastest(1500)).toBeLessThan(0.1);
    expectNear(bob.room.objects.get('flag').position, [-3.2, 0.5, 0]);
  });

  test('teleporting a player who holds one thing and wears another', async () => {
    const { sim, ann, bob, fastest, server } = await open();
    await ann.take('torch');
    server('badge').attach(ann.id);
    await sim.run(1500);
    ann.onServer.teleport({ position: [-6, 0, 0] });
    expect(await fastest(1500)).toBeLessThan(0.1);
    for (const id of ['torch', 'badge']) expect(bob.room.objects.get(id).position[0]).toBeLessThan(-5);
  });

  test.each(['stone', 'ball'])('taking a %s from a hand, or from the air', async (id) => {
    const { sim, ann, bob, fastest, server } = await open();
    ann.pose({ head: at([0, 1, 0]) });
    for (const flightMs of [null, 100, 250, 500]) {
      expect((await ann.take(id)).ok).toBe(true);
      await sim.run(800);
      if (flightMs) {
        void ann.right.release({ linear: [0, 6, 0] });
        await sim.run(flightMs);
      }
      server(id).move({ position: [server(id).position[0] > 0 ? -0.5 : 0.5, 0.05, -0.3] });
      expect(await fastest(1200)).toBeLessThan(0.1);
      expectNear(bob.room.objects.get(id).position, server(id).position, 0.01);
    }
  });
});
