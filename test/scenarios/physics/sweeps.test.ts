import { box, capsule, sphere } from 'handhold';
import { describe, expect, it } from 'vitest';
import { onFloor, stage } from '../manipulation/stage.ts';
import { start } from '../support.ts';

const weightless = (mass) => ({ mass, gravityScale: 0, restitution: 0.5 });

describe('a bat in a direct grip', () => {
  it.each([
    [4, 0],
    [15, 0],
    [15, 25],
  ])('at %i m/s drives back a ball that comes at %i m/s', async (swing, pitch) => {
    const { sim, ann, bob, takeAt } = await stage(
      onFloor({
        kinds: {
          bat: { shape: capsule(0.035, 0.8), grab: {} },
          ball: { shape: sphere(0.037), body: weightless(0.145) },
        },
        objects: { bat: { kind: 'bat', position: [-0.5, 1.2, -0.4] } },
      }),
      { latencyMs: 0 },
    );
    const impacts = bob.log('impact');
    await takeAt(ann, 'right', 'bat', [-0.5, 1.2, -0.4]);
    const swingMs = 1100 / swing;
    const ball = sim.server.spawn('ball', {
      position: [0.1 + (pitch * swingMs) / 1000, 1.2, -0.4],
      linear: [-pitch, 0, 0],
    });
    await ann.move('right', [0.6, 1.2, -0.4], swingMs);
    await sim.run(400);
    expect(ball.position[0]).toBeGreaterThan(0.6);
    expect(impacts).not.toEqual([]);
  });
});

it('sweeps a steered paddle against a ball at 15 m/s', async () => {
  let ticks = 0;
  const world = onFloor({
    kinds: { paddle: { shape: box(0.01, 0.3, 0.3) }, ball: { shape: sphere(0.02), body: weightless(0.003) } },
    objects: { paddle: { kind: 'paddle', position: [-1, 1, 2] } },
  });
  const onTick = (room) => room.objects.get('paddle').steer({ position: [Math.min(1, -1 + 0.5 * ticks++), 1, 2] });
  const sim = await start(world, { rules: { onTick } });
  const ball = sim.server.spawn('ball', { position: [0.2, 1, 2] });
  await sim.run(400);
  expect(sim.server.objects.get('paddle').position[0]).toBe(1);
  expect(ball.position[0]).toBeGreaterThan(1);
});

describe('a spawned shot', () => {
  const world = onFloor({
    kinds: { shield: { shape: box(0.6, 0.6, 0.03), grab: {} }, shot: { shape: sphere(0.03), body: weightless(0.06) } },
    objects: { shield: { kind: 'shield', position: [0, 1.2, -0.4] } },
  });

  it.each([
    ['is stopped by a held shield just ahead', -1, false],
    ['passes a held shield that it starts inside', -0.42, true],
  ])('%s', async (_name, z, passes) => {
    const { sim, ann, takeAt } = await stage(world);
    await takeAt(ann, 'right', 'shield', [0, 1.2, -0.4]);
    const shot = sim.server.spawn('shot', { position: [0.1, 1.2, z], linear: [0, 0, 25] });
    await sim.run(300);
    expect(shot.position[2] > 0).toBe(passes);
  });
});

it('lands a thin tile on a thin shelf from any height', async () => {
  const sim = await start(
    onFloor({
      kinds: {
        shelf: { shape: box(9, 0.009, 0.3), solid: false },
        tile: { shape: box(0.06, 0.004, 0.09), body: { mass: 1 } },
      },
      objects: { shelf: { kind: 'shelf', position: [0, 1, 2] } },
    }),
  );
  const tiles = Array.from({ length: 30 }, (_, i) =>
    sim.server.spawn('tile', { position: [i * 0.2 - 3, 1.01 + i * 0.003, 2] }),
  );
  await sim.run(1000);
  expect(Math.min(...tiles.map(({ position }) => position[1]))).toBeGreaterThan(1);
});
