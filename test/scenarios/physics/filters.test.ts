import { box, compound, cylinder, defineWorld, hull, sphere } from 'handhold';
import { describe, expect, it } from 'vitest';
import { onFloor } from '../manipulation/stage.ts';
import { enter, start } from '../support.ts';
import { block, grid, soup } from './floors.ts';

const body = { mass: 1, restitution: 0 };
const things = {
  ball: { shape: sphere(0.1), body },
  flown: { shape: sphere(0.1), body: { ...body, drag: 0.001 } },
  drum: { shape: cylinder(0.2, 0.2), body },
  brick: { shape: hull(block([-0.1, -0.1, -0.1], [0.1, 0.1, 0.1]).flat()), body },
};
const shelves = {
  box: compound([{ shape: box(8, 0.1, 4), position: [0, -0.05, 0] }]),
  mesh: soup(grid([-4, -2, 4, 2], 4)),
};
const height = (object) => Math.round(object.position[1] * 50) / 50;

describe.each(Object.keys(shelves))('a shelf that is a %s', (form) => {
  it.each(['thing', 'shelf', 'part'])('lets through only what is tagged, when the %s says so', async (who) => {
    const shape = compound([{ shape: shelves[form], ...(who === 'part' && { ignores: ['ghost'] }) }]);
    const ghosts = Object.entries(things).map(([name, kind]) => [
      `${name}Ghost`,
      { ...kind, tags: ['ghost'], ...(who === 'thing' && { ignores: ['shelf'] }) },
    ]);
    const kinds = { ...things, ...Object.fromEntries(ghosts) };
    const shelf = { shape, ...(who === 'shelf' && { ignores: ['ghost'] }) };
    const sim = await start(
      onFloor({ kinds: { ...kinds, shelf }, objects: { shelf: { kind: 'shelf', position: [0, 1, 0] } } }),
      { frameHz: 30 },
    );
    const player = await sim.join();
    const ids = Object.keys(kinds).map(
      (kind, i) => sim.server.spawn(kind, { position: [0.8 * i - 3, 2, -1], linear: [0, -8, 0] }).id,
    );
    await sim.run(3000);
    expect(ids.map((id) => height(player.objects.get(id)))).toEqual([1.1, 1.1, 1.1, 1.1, 0.1, 0.1, 0.1, 0.1]);
  });
});

it('a body rests inside a solid that it ignores, and a steered one neither pushes nor carries it', async () => {
  const kinds = { ball: things.ball, ghost: { ...things.ball, ignores: ['block'] }, block: { shape: box(1, 1, 2) } };
  const objects = {
    block: { kind: 'block', position: [0, 0.5, -3] },
    ghost: { kind: 'ghost', position: [0.3, 0.3, -3.5] },
    ball: { kind: 'ball', position: [1, 0.1, -2.5] },
  };
  const sim = await start(onFloor({ kinds, objects }), { frameHz: 30 });
  await sim.join();
  await sim.run(4000);
  for (let tick = 0; tick < 90; tick++) {
    sim.server.objects.get('block').steer({ position: [Math.sin(tick / 20) * 1.5, 0.5, -3] });
    await sim.run(1000 / 30);
  }
  const [x, y, z] = sim.server.objects.get('ghost').position;
  expect([x, y, z]).toEqual([0.3, 0.1, -3.5].map((value) => expect.closeTo(value, 2)));
  expect(sim.server.objects.get('ball').position[0]).toBeGreaterThan(1.9);
});

it('bodies that ignore their own kind share a place, and one part of a body can hang through the floor', async () => {
  const cube = box(0.2, 0.2, 0.2);
  const parts = [{ shape: cube }, { shape: cube, position: [0, -0.4, 0], ignores: ['floor'] }];
  const kinds = { chip: { shape: cube, body, ignores: ['chip'] }, buoy: { shape: compound(parts), body } };
  const sim = await start(onFloor({ kinds, objects: {} }), { frameHz: 30 });
  await sim.join();
  const dropped = [
    ['chip', 2, 0.5],
    ['chip', 2, 1],
    ['buoy', 4, 1],
  ].map(([kind, x, y]) => sim.server.spawn(kind, { position: [x, y, 0] }));
  await sim.run(2000);
  expect(dropped.map(height)).toEqual([0.1, 0.1, 0.1]);
});

it('a world has up to 14 different filters, and the last works as the first does', async () => {
  const kindsOf = (count) =>
    Object.fromEntries(
      Array.from({ length: count }, (_, i) => [`k${10 + i}`, { ...things.ball, ignores: ['shelf', `k${10 + i}`] }]),
    );
  expect(() => defineWorld({ kinds: { ...kindsOf(15), shelf: things.ball }, objects: {} })).toThrow(
    'at most 14 different lists in ignores, got 15',
  );
  const kinds = { ...kindsOf(14), shelf: { shape: shelves.box } };
  const sim = await start(onFloor({ kinds, objects: { shelf: { kind: 'shelf', position: [0, 1, 0] } } }), {
    frameHz: 30,
  });
  await sim.join();
  const dropped = ['k10', 'k23'].map((kind, x) => sim.server.spawn(kind, { position: [x, 1.2, -1] }));
  await sim.run(1500);
  expect(dropped.map(height)).toEqual([0.1, 0.1]);
});

it.each(['ball', 'flown'])('a thrown %s is drawn through what ignores it as through air', async (name) => {
  const sheet = box(0.05, 2, 2);
  const nets = {
    none: { shape: compound([{ shape: sheet, position: [0, 0, 9] }]) },
    whole: { shape: sheet, ignores: ['thrown'] },
    part: {
      shape: compound([
        { shape: sheet, ignores: ['thrown'] },
        { shape: sheet, position: [0, 0, 3] },
      ]),
    },
    moving: { shape: sheet, ignores: ['thrown'], handle: { type: 'wheel', axis: [1, 0, 0], motor: { speed: 1 } } },
  };
  const drawn = [];
  for (const net of Object.values(nets)) {
    const objects = {
      net: { kind: 'net', position: [1, 1.5, -0.3] },
      it: { kind: 'thrown', position: [0, 0.1, -0.3] },
    };
    const sim = await start(onFloor({ kinds: { net, thrown: { ...things[name], grab: {} } }, objects }));
    const ann = await enter(sim, { latencyMs: 75 });
    await ann.move('head', [0, 1.2, 0], 300);
    await ann.take('it');
    await ann.move('right', [0, 1.2, -0.3], 400);
    await sim.run(300);
    ann.right.release({ linear: [5, 1, 0] });
    await sim.run(300);
    drawn.push(ann.room.objects.get('it').position[0]);
  }
  expect(drawn[0]).toBeGreaterThan(1.2);
  expect(drawn).toEqual(drawn.map(() => expect.closeTo(drawn[0], 2)));
});

it('says so when no kind has a tag that is ignored', () => {
  const worldOf = (kind) => () => defineWorld({ kinds: { kind }, objects: {} });
  expect(worldOf({ ...things.ball, ignores: ['debri'] })).toThrow(/kind\.ignores: .*tag of a kind.*debri/);
  expect(worldOf({ shape: compound([{ shape: box(1, 1, 1), ignores: ['debri'] }]) })).toThrow(/kind\.shape.*debri/);
});
