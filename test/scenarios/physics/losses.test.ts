import { box, defineWorld, mesh, sphere } from 'handhold';
import { describe, expect, it } from 'vitest';
import { onFloor, stage } from '../manipulation/stage.ts';
import { expectNear, start } from '../support.ts';

describe.each([
  ['box', box(20, 0.2, 20), -0.1],
  ['mesh', mesh([-10, 0, -10, 10, 0, -10, 10, 0, 10, -10, 0, 10], [0, 2, 1, 0, 3, 2]), 0],
])('a gate that closes on a key on a %s floor', (_name, shape, height) => {
  it.each([2000, 150, 0])('pushes it aside, in %i ms', async (durationMs) => {
    const sim = await start(
      defineWorld({
        kinds: {
          floor: { shape },
          gate: { shape: box(2, 2, 0.2), handle: { type: 'slider', axis: [0, -1, 0], range: [0, 2] } },
          key: { shape: box(0.02, 0.02, 0.1), body: { mass: 0.1 }, grab: {} },
        },
        objects: { floor: { kind: 'floor', position: [0, height, 0] }, gate: { kind: 'gate', position: [0, 3, -1] } },
      }),
    );
    await sim.join();
    const key = sim.server.spawn('key', { position: [0.3, 0.05, -1] });
    await sim.run(2000);
    sim.server.objects.get('gate').setTravel(2, durationMs);
    await sim.run(7000, () => expect(key.position[1]).toBeGreaterThan(-0.02));
    expect(Math.abs(key.position[2] + 1)).toBeGreaterThan(0.1);
    expectNear(key.position, [0.3, 0, -1], 1.5);
    expect(sim.asleep).toBe(true);
  });
});

describe.each([
  ['has no body', { grab: {} }],
  ['stays where it is released', { body: { mass: 1 }, grab: { release: 'stay' } }],
  ['is weightless', { body: { mass: 1, gravityScale: 0 }, grab: {} }],
])('a key that %s', (_name, kind) => {
  const home = [0, 1.2, -0.4];
  const world = onFloor({
    kinds: { key: { shape: sphere(0.05), ...kind } },
    objects: { key: { kind: 'key', position: home } },
    bounds: { min: [-40, -20, -40], max: [40, 6, 40] },
    spawns: [{ position: [0, 0, 0] }],
    limits: { wallChecks: false },
  });

  it.each([
    ['goes back to its start from outside the bounds', 7, 0],
    ['goes back to its start from under the level', -4, 0],
    ['stays where it is left in the level', 2, 2],
  ])('%s', async (_where, rise, kept) => {
    const { ann, sim, takeAt, letGo, survive, expectEverywhere } = await stage(world);
    await takeAt(ann, 'right', 'key', home);
    await ann.walk([0, rise, 0], 1500);
    await sim.run(300);
    await letGo(ann, 'right', { linear: [0, 0, 0], angular: [0, 0, 0] });
    await survive();
    expectEverywhere('key', [0, 1.2 + kept, -0.4]);
  });
});
