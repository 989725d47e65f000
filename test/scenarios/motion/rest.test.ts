import { box, compound, defineWorld, mesh, sphere } from 'handhold';
import { expect, test } from 'vitest';
import { start } from '../support.ts';

test('a chain reaction that is watched runs to its end, however long that takes', async () => {
  // Under a weak gravity a few tall dominoes take over a minute.
  const dominoes = Array.from({ length: 22 }, (_, i) => [`d${i}`, { kind: 'domino', position: [i * 1.2, 1, 0] }]);
  const world = defineWorld({
    kinds: { floor: { shape: box(200, 0.2, 10) }, domino: { shape: box(0.2, 2, 1), body: { mass: 1, damping: 0.05 } } },
    objects: { floor: { kind: 'floor', position: [0, -0.1, 0] }, ...Object.fromEntries(dominoes) },
    gravity: [0, -0.5, 0],
  });
  const sim = await start(world, { frameHz: 2 });
  await sim.join();
  await sim.run(4000);
  sim.server.objects.get('d0').push({ linear: [1, 0, 0], angular: [0, 0, -1] });
  const fallen = () => [...sim.server.objects.values()].filter(({ rotation }) => Math.abs(rotation[2]) > 0.1).length;
  await sim.run(52_000);
  expect(fallen()).toBeLessThan(22);
  await sim.run(60_000);
  expect(fallen()).toBe(22);
  expect(sim.asleep).toBe(true);
});

test.each([
  [true, false],
  [false, true],
])('a marble on a long slope, watched through a relay: %s, is stopped: %s', async (watched, stopped) => {
  const world = defineWorld({
    kinds: { slope: { shape: box(400, 0.2, 4) }, marble: { shape: sphere(0.05), body: { mass: 0.1 } } },
    objects: { slope: { kind: 'slope', position: [0, 0, 0], rotation: [0, 0, -0.08, 1] } },
  });
  const sim = await start(world, { frameHz: 2, relays: true });
  if (watched) await sim.watch();
  sim.server.spawn('marble', { position: [0, 0.16, 0] });
  await sim.run(60_000);
  expect(sim.asleep).toBe(stopped);
});

const sheet = { shape: mesh([-9, 0, -9, 9, 0, -9, 9, 0, 9, -9, 0, 9], [0, 2, 1, 0, 3, 2]) };

test('a body whose origin is under the floor that it rests on is not taken for lost', async () => {
  const world = defineWorld({
    kinds: {
      sheet,
      lamp: { shape: compound([{ shape: box(0.1, 0.1, 0.1), position: [0, 0.3, 0] }]), body: { mass: 1 } },
    },
    objects: { sheet: { kind: 'sheet', position: [0, 0, 0] }, lamp: { kind: 'lamp', position: [2, 0.5, 0] } },
  });
  const sim = await start(world, { frameHz: 2 });
  await sim.join();
  await sim.run(15_000);
  expect(sim.asleep).toBe(true);
  expect(sim.server.objects.get('lamp').position[1]).toBeCloseTo(-0.25, 2);
});

test.each([80, 400])('a gate that shuts on a ball in %i ms does not press it through a mesh', async (durationMs) => {
  const world = defineWorld({
    kinds: {
      sheet,
      gate: { shape: box(2, 2, 0.6), handle: { type: 'slider', axis: [0, -1, 0], range: [0, 1] } },
      ball: { shape: sphere(0.011), body: { mass: 1, restitution: 0, magnus: 0.001 } },
    },
    objects: {
      sheet: { kind: 'sheet', position: [0, 0, 0] },
      gate: { kind: 'gate', position: [3, 2, -3] },
      ball: { kind: 'ball', position: [3.06, 0.013, -2.98] },
    },
  });
  const sim = await start(world, { frameHz: 30 });
  await sim.join();
  await sim.run(250);
  sim.server.objects.get('gate').setTravel(1, durationMs);
  await sim.run(1000, () => expect(sim.server.objects.get('ball').position[1]).toBeGreaterThan(0));
});
