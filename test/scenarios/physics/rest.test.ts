import { box, capsule, cylinder, sphere } from 'handhold';
import { describe, expect, it } from 'vitest';
import { onFloor, turn } from '../manipulation/stage.ts';
import { distance, start } from '../support.ts';

async function secondsToSleep(sim, mostS = 60) {
  const startMs = sim.nowMs;
  do await sim.run(500);
  while (!sim.asleep && sim.nowMs - startMs < (mostS + 1) * 1000);
  return (sim.nowMs - startMs) / 1000;
}

describe('a room in which something was dropped', () => {
  it.each([
    ['a pencil', cylinder(0.004, 0.18)],
    ['an arrow', capsule(0.005, 0.7)],
    ['a stick', capsule(0.02, 1.2)],
  ])('sleeps soon after %s lands', async (_name, shape) => {
    const sim = await start(onFloor({ kinds: { rod: { shape, body: { mass: 0.05 } } }, objects: {} }));
    await sim.join();
    sim.server.spawn('rod', { position: [0, 1, 0], rotation: turn([0, 0, 1], 1.2), linear: [0.3, 0, 0.8] });
    expect(await secondsToSleep(sim)).toBeLessThan(15);
  });

  it.each([
    ['a perfectly bouncy ball', { restitution: 1, damping: 0.05 }, [0, 0, 0]],
    ['a puck with no friction', { friction: 0, damping: 0.05 }, [0.3, 0, 0]],
    ['a weightless spinner', { gravityScale: 0, damping: 0.05 }, [0, 0, 0.05]],
  ])('sleeps within a minute with %s', async (_name, body, linear) => {
    const sim = await start(
      onFloor({ kinds: { toy: { shape: sphere(0.1), body: { mass: 1, ...body } } }, objects: {} }),
    );
    await sim.join();
    sim.server.spawn('toy', { position: [0, 2, 0], linear, angular: [0, 9, 0] });
    expect(await secondsToSleep(sim)).toBeLessThanOrEqual(60);
  });
});

describe('a ball on a long slope', () => {
  const slope = 0.07;
  const world = onFloor({
    kinds: { ramp: { shape: box(400, 0.2, 4) }, ball: { shape: sphere(0.1), body: { mass: 1 } } },
    objects: { ramp: { kind: 'ramp', position: [0, 20, 0], rotation: turn([0, 0, 1], -slope) } },
  });
  const roll = (sim) => sim.server.spawn('ball', { position: [-150, 20.21 + 150 * Math.tan(slope), 0] });

  it('rolls on past a minute while a player is there', async () => {
    const sim = await start(world);
    await sim.join();
    const ball = roll(sim);
    await sim.run(70_000);
    const before = [...ball.position];
    await sim.run(2000);
    expect(distance(ball.position, before)).toBeGreaterThan(0.3);
  });

  it('stops within a minute in an empty room', async () => {
    const sim = await start(world);
    (await sim.join()).leave();
    roll(sim);
    expect(await secondsToSleep(sim)).toBeLessThanOrEqual(60);
  });
});
