import type { ServerObject, World } from 'handhold';
import type { Simulation } from 'handhold/testing';
import { describe, expect, it } from 'vitest';
import { topSpeed, widestGap } from '../../support/joints.ts';
import { type Actor, at, copy, distance, enter, expectNear, plus, start } from '../support.ts';
import { RIGS, worldWith } from './rigs.ts';

/** Returns the top speed on the way. */
async function untilAsleep(sim: Simulation<World>): Promise<number> {
  const startMs = sim.nowMs;
  let fastest = 0;
  do {
    await sim.run(100);
    fastest = Math.max(fastest, topSpeed(sim.server));
  } while (!sim.asleep && sim.nowMs - startMs < 60_000);
  expect(sim.asleep).toBe(true);
  expect(widestGap(sim.server)).toBeLessThan(0.01);
  return fastest;
}

/** Stands over the object, takes it, and holds it out. */
async function pickUp(ann: Actor<World>, object: ServerObject): Promise<void> {
  ann.onServer.teleport([object.position[0], 0, object.position[2] + 0.3]);
  await ann.sim.run(200);
  ann.pose({ head: at(plus(ann.where('head'), [0, -0.4, 0])) });
  await ann.sim.run(100);
  expect(await ann.take(object.id)).toMatchObject({ ok: true });
  await ann.move('right', [ann.where('right')[0], 1.3, ann.where('right')[2]], 600);
}

describe.each(Object.entries(RIGS))('a %s', (name, rig) => {
  const isTied = name === 'lamp' || name === 'hung chain';
  const world = worldWith(rig);

  it('survives being shaken at 10 m/s, thrown, teleported and crashed', async () => {
    const sim = await start(world);
    const ann = await enter(sim, { latencyMs: 20 });
    const handle = (): ServerObject => sim.server.objects.get(rig.handle) as ServerObject;
    await untilAsleep(sim);

    await pickUp(ann, handle());
    const middle = ann.where('right');
    await ann.during(1500, (share) => {
      ann.pose({ right: at(plus(middle, [0.4 * Math.sin(37.5 * share), 0, 0])) });
      expect(topSpeed(sim.server)).toBeLessThan(25);
      expect(widestGap(sim.server)).toBeLessThan(0.15);
    });
    void ann.right.cancel();
    await sim.run(200);

    handle().move({ position: isTied ? [0.3, 1.4, -0.5] : [-8, 1.2, 6] });
    await sim.run(50);
    if (!isTied) expect(widestGap(sim.server)).toBeLessThan(0.05);
    await sim.run(isTied ? 4000 : 1500);
    handle().move({ position: isTied ? [0, 1.2, -0.5] : [3, 1.2, 3] });
    await sim.run(isTied ? 0 : 1500);

    await pickUp(ann, handle());
    const from = copy(handle().position);
    void ann.right.release({ linear: [8, 0, 3] });
    await sim.run(200);
    expect(distance(handle().position, from)).toBeGreaterThan(0.3);
    await sim.run(5200);
    sim.crash();
    await sim.run(2500);
    expect(await untilAsleep(sim)).toBeLessThan(15);

    for (const { id, position } of sim.server.objects.values()) {
      expectNear(ann.room.objects.get(id)?.position, position);
      if (id !== 'floor') expect(position[1]).toBeGreaterThan(0);
    }
  });

  it(isTied ? 'stays behind when its holder teleports' : 'goes with its holder through a teleport', async () => {
    const sim = await start(world);
    const ann = await enter(sim, { latencyMs: 50 });
    const handle = sim.server.objects.get(rig.handle) as ServerObject;
    await sim.run(1000);
    await pickUp(ann, handle);
    await sim.run(500);
    const before = topSpeed(sim.server);
    ann.onServer.teleport([12, 0, 9]);
    await sim.run(300, () => {
      expect(topSpeed(sim.server)).toBeLessThan(before + 8);
      expect(widestGap(sim.server)).toBeLessThan(0.05);
    });
    expect(handle.heldBy).toBe(isTied ? null : ann.id);
    expect(distance(handle.position, ann.where('right')) < 0.1).toBe(!isTied);
  });

  it('is not torn apart by the hardest push that a rule can give', async () => {
    const sim = await start(world);
    await enter(sim);
    sim.server.objects.get(rig.handle)?.push({ linear: [70, -70, 10], angular: [100, 0, 100] });
    await sim.run(100);
    await sim.run(3000, () => expect(topSpeed(sim.server)).toBeLessThan(45));
    expect(widestGap(sim.server)).toBeLessThan(0.05);
  });
});

it.each(['loose chain', 'cart', 'ragdoll'] as const)('a %s that leaves the world comes back whole', async (name) => {
  const sim = await start(worldWith(RIGS[name], { bounds: { min: [-40, -5, -40], max: [40, 20, 40] } }));
  await enter(sim);
  sim.server.objects.get(RIGS[name].handle)?.move({ position: [35, 1, 0] });
  await sim.run(3000, () => expect(widestGap(sim.server)).toBeLessThan(0.05));
  for (const { position } of sim.server.objects.values()) expect(Math.hypot(...position)).toBeLessThan(4);
});

it('a hung chain holds against the whole strength of a hand, at any link', async () => {
  for (const id of ['link7', 'weight']) {
    const sim = await start(worldWith(RIGS['hung chain']));
    const ann = await enter(sim);
    await ann.take(id);
    await ann.move('right', plus(ann.where('right'), [0.2, -0.3, 0]), 500);
    await sim.run(1000);
    expect(ann.right.held).toBe(id);
    expect(widestGap(sim.server)).toBeLessThan(0.01);
    await ann.move('right', plus(ann.where('right'), [0.5, -0.3, 0]), 300);
    await sim.run(300);
    expect(ann.right.held).toBeNull();
  }
});
