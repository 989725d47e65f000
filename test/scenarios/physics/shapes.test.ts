import { box, capsule, compound, cylinder, defineWorld, hull, mesh, sphere } from 'handhold';
import { describe, expect, it } from 'vitest';
import { onFloor, stage, turn } from '../manipulation/stage.ts';
import { start } from '../support.ts';

/** Each with the least and the most that its origin can rest above a floor. */
const SHAPES = {
  box: [box(0.2, 0.2, 0.2), 0.1, 0.1],
  sphere: [sphere(0.05), 0.05, 0.05],
  pea: [sphere(0.008), 0.008, 0.008],
  capsule: [capsule(0.03, 0.3), 0.03, 0.03],
  cylinder: [cylinder(0.04, 0.12), 0.04, 0.06],
  coin: [cylinder(0.015, 0.003), 0.0015, 0.015],
  card: [box(0.09, 0.002, 0.06), 0.001, 0.001],
  rod: [box(0.01, 0.01, 1), 0.005, 0.005],
  hull: [
    hull([
      [0.1, 0.1, 0.1],
      [0.1, -0.1, -0.1],
      [-0.1, 0.1, -0.1],
      [-0.1, -0.1, 0.1],
    ]),
    0.0577,
    0.0577,
  ],
  dumbbell: [compound([-0.1, 0.1].map((x) => ({ shape: sphere(0.04), position: [x, 0, 0] }))), 0.04, 0.04],
  hammer: [
    compound([{ shape: box(0.02, 0.02, 0.3) }, { shape: box(0.1, 0.04, 0.04), position: [0, 0, 0.15] }]),
    0.01,
    0.17,
  ],
};
const NAMES = Object.keys(SHAPES);
const BODIES = Object.fromEntries(NAMES.map((name) => [name, { shape: SHAPES[name][0], body: { mass: 0.2 } }]));

/** A square of triangles in the XZ plane. */
function sheet(size, cells, flipped) {
  const [vertices, indices] = [[], []];
  for (let x = 0; x <= cells; x++) {
    for (let z = 0; z <= cells; z++) {
      vertices.push((x / cells - 0.5) * size, 0, (z / cells - 0.5) * size);
      const [a, b] = [x * (cells + 1) + z, (x + 1) * (cells + 1) + z];
      if (x < cells && z < cells) indices.push(a, a + 1, b, b, a + 1, b + 1);
    }
  }
  return mesh(vertices, flipped ? indices.reverse() : indices);
}

const SURFACES = {
  'a thin box': box(40, 0.002, 40),
  'a mesh': sheet(40, 20, false),
  'a mesh wound the other way': sheet(40, 20, true),
};

async function untilAsleep(sim, withinMs, onFrame) {
  const untilMs = sim.nowMs + withinMs;
  do await sim.run(100, onFrame);
  while (!sim.asleep && sim.nowMs < untilMs);
  expect(sim.asleep, 'the room sleeps').toBe(true);
  expect(sim.logs).toEqual([]);
}

describe.each(Object.entries(SURFACES))('on %s', (_, shape) => {
  it.each([0.3, 2, 8])('every shape that tumbles from %f m comes to rest on top', async (height) => {
    const world = defineWorld({
      kinds: { ...BODIES, floor: { shape } },
      objects: { floor: { kind: 'floor', position: [0, 0, 0] } },
    });
    const sim = await start(world);
    const bodies = NAMES.map((name, i) =>
      sim.server.spawn(name, {
        position: [i * 2 - 10, height, 0],
        rotation: turn([0.6, 0, 0.8], 0.4),
        linear: [0, 0, 1.5],
        angular: [3, 1, 2],
      }),
    );
    let lowest = 0;
    await untilAsleep(sim, 15_000, () => {
      lowest = Math.min(lowest, ...bodies.map(({ position }) => position[1]));
    });
    expect(lowest).toBeGreaterThan(-0.05);
    const misplaced = bodies.filter(
      ({ kind, position: [, y] }) => y < SHAPES[kind][1] - 0.002 || y > SHAPES[kind][2] + 0.004,
    );
    expect(misplaced.map(({ kind, position }) => `${kind} at ${position}`).join()).toBe('');
  });

  it.each([0, 0.5, 1.1])('no shape thrown at 25 m/s, %f rad from head on, passes a wall of it', async (angle) => {
    const world = onFloor({
      kinds: { ...BODIES, wall: { shape } },
      objects: { wall: { kind: 'wall', position: [0, 0, -2], rotation: turn([1, 0, 0], Math.PI / 2) } },
    });
    const sim = await start(world);
    const bodies = NAMES.flatMap((name, i) =>
      [0, 40].map((spin) =>
        sim.server.spawn(name, {
          position: [i * 1.5 - 16, 1 + spin / 20, i * 0.037],
          linear: [25 * Math.sin(angle), 0, -25 * Math.cos(angle)],
          angular: [spin, spin, 0],
        }),
      ),
    );
    await sim.run(600);
    const beyond = bodies.filter(({ position }) => position[2] < -2);
    expect(beyond.map(({ kind, position }) => `${kind} at ${position}`)).toEqual([]);
    expect(bodies.filter(({ velocity }) => velocity.linear[2] < -5)).toEqual([]);
  });
});

describe('a body', () => {
  const world = onFloor({
    kinds: { ...BODIES, bouncy: { shape: sphere(0.05), body: { mass: 0.1, restitution: 1 } } },
    objects: {},
  });

  it('flies on an undamped arc', async () => {
    const sim = await start(world);
    const ball = sim.server.spawn('sphere', { position: [0, 1, 0], linear: [10, 10, 0] });
    await sim.run(1001);
    expect(ball.position[0]).toBeCloseTo(10, 1);
    expect(ball.position[1]).toBeCloseTo(11 - 9.81 / 2, 1);
  });

  it.each(['sphere', 'capsule', 'cylinder', 'dumbbell', 'bouncy'])(
    'that is a %s stops rolling by itself',
    async (kind) => {
      const sim = await start(world);
      const height = kind === 'bouncy' ? 1 : SHAPES[kind][1];
      const rotation = turn([0, 0, 1], ['capsule', 'cylinder'].includes(kind) ? Math.PI / 2 : 0);
      const body = sim.server.spawn(kind, { position: [0, height, 0], rotation, linear: [0, 0, 3] });
      await untilAsleep(sim, kind === 'bouncy' ? 40_000 : 15_000);
      expect(body.position[2]).toBeGreaterThan(0.5);
      expect([...body.velocity.linear]).toEqual([0, 0, 0]);
    },
  );

  it('still rolls down a gentle slope, and a pole that leans a little still topples', async () => {
    const objects = { ramp: { kind: 'ramp', position: [0, 1, 0], rotation: turn([1, 0, 0], 0.05) } };
    const sim = await start(onFloor({ kinds: { ...BODIES, ramp: { shape: box(1, 0.02, 1) } }, objects }));
    const ball = sim.server.spawn('sphere', { position: [0, 1.07, 0] });
    const pole = sim.server.spawn('rod', { position: [3, 0.5, 0], rotation: turn([1, 0, 0], Math.PI / 2 - 0.06) });
    await untilAsleep(sim, 20_000);
    expect([ball.position[1], pole.position[1]]).toEqual([expect.closeTo(0.05, 2), expect.closeTo(0.005, 2)]);
  });

  it('at rest costs no bytes while others move', async () => {
    const bytes = [];
    for (const count of [0, 50]) {
      const { sim, bob, rest } = await stage(world);
      for (let i = 0; i < count; i++) sim.server.spawn('box', { position: [i * 0.5 - 12, 0.1, 5] });
      await rest();
      const before = bob.link.bytesDown;
      sim.server.spawn('box', { position: [0, 2, -3] });
      await rest();
      bytes.push(bob.link.bytesDown - before);
    }
    expect(bytes[1]).toBeLessThan(bytes[0] * 1.1);
  });
});
