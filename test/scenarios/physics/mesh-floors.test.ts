import { box, capsule, compound, cylinder, defineRules, defineWorld, hull, sphere } from 'handhold';
import { describe, expect, test } from 'vitest';
import { start } from '../support.ts';
import { block, flip, grid, quad, soup, spike } from './floors.ts';

const disc = (sides, radius, height) =>
  hull(
    Array.from({ length: 2 * sides }, (_, i) => {
      const angle = (2 * Math.PI * (i >> 1)) / sides;
      return [radius * Math.cos(angle), i % 2 ? height / 2 : -height / 2, radius * Math.sin(angle)];
    }),
  );
const SLIPPERY = { mass: 0.1, friction: 0.02 };
const KINDS = {
  ball: { shape: sphere(0.0213), body: { mass: 0.046, restitution: 0.6 } },
  puck: { shape: cylinder(0.04, 0.02), body: SLIPPERY },
  crate: { shape: box(0.2, 0.2, 0.2), body: SLIPPERY },
  coin: { shape: disc(16, 0.04, 0.02), body: SLIPPERY },
};
const HEIGHTS = { ball: 0.0213, puck: 0.01, crate: 0.1, coin: 0.01 };

const worldOn = (shape, placement = {}) =>
  defineWorld({
    kinds: { ...KINDS, floor: { shape } },
    objects: { floor: { kind: 'floor', position: [0, 0, 0], ...placement } },
  });
const startOn = (shape, placement = {}) => start(worldOn(shape, placement));

/** Sends one of each kind outwards across the floor at 3 m/s. */
async function expectSmooth(sim) {
  const runs = Object.entries(HEIGHTS).map(([kind, height], i) => {
    const angle = 0.2 + 1.65 * i;
    const [x, z] = [Math.cos(angle), Math.sin(angle)];
    return { kind, height, x, z, heights: [], thing: sim.server.spawn(kind, { position: [0.4 * x, height, 0.4 * z] }) };
  });
  await sim.run(300);
  for (const { thing, x, z } of runs) thing.push({ linear: [3 * x, 0, 3 * z] });
  await sim.run(1200, () => {
    for (const run of runs) run.heights.push(run.thing.position[1] - run.height);
  });
  for (const { kind, thing, x, z, heights } of runs) {
    expect(Math.max(...heights), `${kind} hops`).toBeLessThan(0.001);
    // A spinning ball sinks as far into a box.
    expect(Math.min(...heights), `${kind} sinks`).toBeGreaterThan(-0.004);
    expect(Math.abs(thing.position[0] * z - thing.position[2] * x), `${kind} veers`).toBeLessThan(0.03);
    expect(thing.position[0] * x + thing.position[2] * z, `${kind} stops short`).toBeGreaterThan(1.6);
  }
}

const CELLS = grid([-4, -4, 4, 4], 16);

describe('things cross a flat mesh without hopping, veering or catching', () => {
  const floors = {
    'wound face up': CELLS,
    'wound face down': CELLS.map(flip),
    'wound both ways': CELLS.map((triangle, i) => (i % 3 ? triangle : flip(triangle))),
    'with every face doubled': [...CELLS, ...CELLS.map(flip)],
    'of strips that share no corners and have cracks between': [...Array(8).keys()].flatMap((i) =>
      grid([i - 4, -4, i - 3.0005, 4], 1, 3 + 2 * i),
    ),
    'of closed blocks side by side': [...Array(64).keys()].flatMap((i) =>
      block([(i % 8) - 4, -0.2, (i >> 3) - 4], [(i % 8) - 3, 0, (i >> 3) - 3]),
    ),
  };
  test.each(Object.keys(floors))('%s', async (name) => expectSmooth(await startOn(soup(floors[name]))));

  test('scaled, turned over and part of a compound', async () => {
    const shape = compound([
      { shape: soup(grid([-2, -2, 2, 2], 16)), position: [0, 0.5, 0] },
      { shape: box(1, 0.1, 1), position: [0, 2, 0] },
    ]);
    await expectSmooth(await startOn(shape, { position: [0, 1, 0], rotation: [1, 0, 0, 0], scale: 2 }));
  });
});

describe('real edges and points stay solid', () => {
  const shapes = {
    'a sharp spike': spike(24, 1, 2),
    'a pyramid': spike(4, 1, 1),
    'the top edge of a sheet': quad([0, 0, -1], [0, 0, 1], [0, -1, 1], [0, -1, -1]),
    'the lips of a gap': [...grid([-1, -1, -0.005, 1], 1), ...grid([0.005, -1, 1, 1], 1)],
  };
  test.each(Object.keys(shapes))('%s', async (name) => {
    for (const [kind, height] of Object.entries(HEIGHTS)) {
      const sim = await startOn(soup(shapes[name]));
      const thing = sim.server.spawn(kind, { position: [0, height + 0.03, 0] });
      await sim.run(200);
      expect(Math.abs(thing.position[1] - height), kind).toBeLessThan(0.015);
    }
  });
});

test.each([1, -1])('a fine sheet stops whatever hits it at 25 m/s from side %i', async (side) => {
  const sim = await startOn(soup(grid([-4, -4, 4, 4], 60)));
  const things = Object.keys(KINDS).map((kind, i) => sim.server.spawn(kind, { position: [i - 1.47, 3 * side, 0.03] }));
  for (const thing of things) thing.push({ linear: [0, -25 * side, 0] });
  await sim.run(400);
  for (const thing of things) expect(thing.position[1] * side, thing.kind).toBeGreaterThan(0);
});

test('a sleeping ball that is struck finds the wall behind it', async () => {
  const wall = grid([-1, 0, 1, 2], 20).map((corners) => corners.map(([x, , y]) => [x, y, -0.6]));
  const sim = await startOn(soup([...CELLS, ...wall]));
  const ball = sim.server.spawn('ball', { position: [0, 0.0213, 0] });
  const crate = sim.server.spawn('crate', { position: [0, 0.1, 3] });
  await sim.run(3000);
  crate.push({ linear: [0, 0, -20] });
  let farthest = 0;
  await sim.run(500, () => {
    farthest = Math.min(farthest, ball.position[2]);
  });
  expect(farthest).toBeLessThan(-0.2);
  expect(farthest).toBeGreaterThan(-0.6);
});

test('a mesh that the room lifts carries what lies on it, and drops it when destroyed', async () => {
  const world = worldOn(soup(CELLS));
  let lifting = false;
  const rules = defineRules(world, {
    onTick(room) {
      const lift = room.objects.get('floor');
      if (lifting && lift?.position[1] < 0.2) lift.steer({ position: [0, lift.position[1] + 0.005, 0] });
    },
  });
  const sim = await start(world, { rules });
  const floor = sim.server.objects.get('floor');
  const puck = sim.server.spawn('puck', { position: [1.1, 0.2, 0.3] });
  await sim.run(400);
  lifting = true;
  await sim.run(1800);
  expect(puck.position[1]).toBeCloseTo(floor.position[1] + 0.01, 2);
  expect(puck.position[1]).toBeGreaterThan(0.2);
  floor.destroy();
  await sim.run(500);
  expect(puck.position[1]).toBeLessThan(0);
});

test('a ball that goes there and back over more patches than are kept is held up by all of them', async () => {
  const sim = await startOn(soup(grid([-20, -0.2, 20, 0.2], 400, 4)));
  const ball = sim.server.spawn('ball', { position: [-19, 0.0213, 0.03] });
  let worst = 0;
  for (const speed of [15, -15]) {
    await sim.run(2200, () => {
      ball.push({ linear: [speed - ball.velocity.linear[0], 0, 0] });
      worst = Math.max(worst, Math.abs(ball.position[1] - 0.0213));
    });
    expect(ball.position[0] * Math.sign(speed)).toBeGreaterThan(10);
  }
  expect(worst).toBeLessThan(0.004);
});

test('thin, round and many-sided things that are dropped askew come to lie on a mesh', async () => {
  const shapes = {
    card: [box(0.06, 0.001, 0.09), 0.0005],
    wafer: [disc(32, 0.06, 0.002), 0.001],
    stick: [capsule(0.01, 0.4), 0.01],
    can: [cylinder(0.04, 0.08), 0.04],
  };
  const kinds = Object.entries(shapes).map(([name, [shape]]) => [name, { shape, body: { mass: 0.1 } }]);
  const sim = await start(
    defineWorld({
      kinds: { ...Object.fromEntries(kinds), floor: { shape: soup(CELLS) } },
      objects: { floor: { kind: 'floor', position: [0, 0, 0] } },
    }),
  );
  const rotation = [0.3, 0.1, 0.3, 0.9];
  const things = Object.keys(shapes).map((kind, i) => sim.server.spawn(kind, { position: [i - 2, 0.5, 0], rotation }));
  await sim.run(5000);
  for (const thing of things)
    expect(Math.abs(thing.position[1] - shapes[thing.kind][1]), thing.kind).toBeLessThan(0.001);
});

test.each(Object.keys(KINDS))('a %s lands on a mesh in a world that has a zone', async (kind) => {
  const world = defineWorld({
    kinds: { ...KINDS, floor: { shape: soup(grid([-9, -9, 9, 9], 2)) }, hole: { shape: box(1, 1, 1), zone: {} } },
    objects: { floor: { kind: 'floor', position: [0, 0, 0] }, hole: { kind: 'hole', position: [5, 1, 5] } },
  });
  const sim = await start(world);
  const thing = sim.server.spawn(kind, { position: [1, 1, 0] });
  await sim.run(4000);
  expect(thing.position[1]).toBeCloseTo(HEIGHTS[kind], 2);
  expect(sim.logs.filter(({ level }) => level === 'error')).toEqual([]);
});
