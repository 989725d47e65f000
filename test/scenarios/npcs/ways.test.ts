import { box, capsule, compound, cylinder, defineWorld, hull, mesh, sphere } from 'handhold';
import { describe, expect, test } from 'vitest';
import { distance, expectNear, plus, yaw } from '../support.ts';
import { flatGap, open, wallWithGap, yard } from './yard.ts';

const [SOUTH, NORTH] = [
  [3, 0, 3],
  [3, 0, -3],
];
const lengthOf = (path) => path.slice(1).reduce((sum, point, i) => sum + distance(point, path[i]), 0);
const across = (height: number, y = height / 2, depth = 0.05) => ({
  shape: box(62, height, depth),
  position: [0, y, 0],
});

describe('an NPC walks where a player can', () => {
  test.each([
    ['a step of 0.4 m', true, { step: across(0.4, 0.2, 1) }],
    ['a step of 0.45 m', false, { step: across(0.45, 0.225, 1) }],
    ['a fence', false, { fence: across(1.3) }],
    ['a rail', false, { rail: across(0.04, 1) }],
    ['a beam at 1.6 m', true, { beam: across(0.2, 1.7, 0.5) }],
    ['a beam at 1.45 m', false, { beam: across(0.2, 1.55, 0.5) }],
    ['a gap of 0.62 m', true, wallWithGap(0.62)],
    ['a gap of 0.45 m', false, wallWithGap(0.45)],
  ])('%s lets it pass: %s', async (_, passes, things) => {
    const { sim, walk } = await open(yard(things));
    expect(sim.server.findPath(SOUTH, NORTH) !== null).toBe(passes);
    const { reached, feet } = await walk(SOUTH, NORTH);
    expect(reached).toBe(passes);
    expectNear(feet, passes ? NORTH : SOUTH, 0.03);
  });

  test.each([
    ['box', box(2, 2, 2)],
    ['sphere', sphere(1.2)],
    ['capsule', capsule(0.8, 3)],
    ['cylinder', cylinder(1, 2)],
    [
      'hull',
      hull(
        [-1, 1].flatMap((y) => [
          [-1, y, -1],
          [1, y, -1],
          [0, y, 1],
        ]),
      ),
    ],
    ['compound', compound([{ shape: box(2, 2, 0.1), rotation: yaw(0.5) }, { shape: sphere(0.5) }])],
    ['sheet', mesh([-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0], [0, 1, 2, 0, 2, 3])],
  ])('round a %s, by a short way', async (_, shape) => {
    const { walk } = await open(yard({ thing: { shape, position: [3, 1, 0], rotation: yaw(0.3) } }));
    const { reached, trail } = await walk(SOUTH, NORTH);
    expect(reached).toBe(true);
    expect(lengthOf(trail)).toBeGreaterThan(6.1);
    expect(lengthOf(trail)).toBeLessThan(7.1);
  });

  test.each([
    [55, 'upwards', true],
    [55, 'downwards', true],
    [65, 'upwards', false],
  ])('a slope of %i degrees, wound %s: %s', async (degrees, winding, passes) => {
    const run = 2 / Math.tan((degrees * Math.PI) / 180);
    const outline = [
      [0, 5],
      [0, 0],
      [2, -run],
      [2, -6],
    ];
    const indices = [0, 2, 4].flatMap((i) => [i, i + 1, i + 2, i + 1, i + 3, i + 2]);
    const shape = mesh(
      outline.flatMap(([y, z]) => [-5, y, z, 5, y, z]),
      winding === 'upwards' ? indices : indices.reverse(),
    );
    const { walk } = await open(
      defineWorld({ kinds: { hill: { shape } }, objects: { hill: { kind: 'hill', position: [0, 0, 0] } } }),
    );
    expect((await walk(SOUTH, [0, 2, -4])).reached).toBe(passes);
    expect((await walk([0, 2, -4], SOUTH)).reached).toBe(passes);
  });

  test('up stairs to a floor that is over its start, and over a crack but not off the edge', async () => {
    const steps = [...Array(12).keys()].map((i) => ({
      shape: box(1, 0.25, 0.3),
      position: [0, 0.125 + 0.25 * i, -0.3 * i],
    }));
    const { sim, walk } = await open(
      yard({
        stairs: { shape: compound(steps), position: [0, 0, 0] },
        landing: { shape: box(4, 0.1, 2), position: [0, 2.95, -4.45] },
        balcony: { shape: box(4, 0.1, 2), position: [0, 2.95, -6.65] },
      }),
    );
    const path = sim.server.findPath([1, 0, -7], [1, 3, -7]);
    expectNear(path[0], [1, 0, -7]);
    expectNear(path.at(-1), [1, 3, -7]);
    for (const [i, point] of path.slice(1).entries()) {
      const options = { solid: true, maxDistance: distance(point, path[i]) };
      expect(sim.server.castRay(plus(path[i], [0, 0.5, 0]), plus(point, path[i], -1), options)).toBe(null);
    }
    expectNear((await walk([1, 0, -7], [1, 3, -7], { speed: 4 })).feet, [1, 3, -7], 0.03);
    const down = await walk([1, 3, -7], [3, 0, -7], { speed: 4 });
    expect([down.reached, lengthOf(down.trail) > 14]).toEqual([true, true]);
  });

  test('on to a ledge from the slope beside it, where the step is only just low enough', async () => {
    const rotation = [0, 0, Math.sin(0.16), Math.cos(0.16)];
    const ramp = { shape: box(6, 0.1, 2), position: [0, -0.05, 1], rotation };
    const { walk } = await open(yard({ ramp, ledge: { shape: box(20, 1, 4), position: [0, 0.5, -2] } }));
    for (const x of [-6, -2, 1]) {
      expect((await walk([-4, 0, 1], [x, 1, -2], { speed: 4 })).reached).toBe(true);
      expect((await walk([x, 1, -2], [-4, 0, 1], { speed: 4 })).reached).toBe(true);
    }
  });

  test('across open ground in a straight line, however many tiles that takes', async () => {
    const { sim } = await open(yard());
    expect(sim.server.findPath([-28, 0, -17], [27, 1.6, 23])).toEqual([
      [-28, expect.closeTo(0), -17],
      [expect.closeTo(27), expect.closeTo(0), expect.closeTo(23)],
    ]);
    expect(sim.server.findPath([0, 0, 0], [40, 0, 0])).toBe(null);
  });
});

describe('what can move', () => {
  const leaf = box(1, 2.4, 0.06);
  const DOORS = {
    hinged: [
      { shape: leaf, grab: {}, handle: { type: 'hinge', axis: [0, 1, 0], pivot: [-0.5, 0, 0], range: [0, 1.6] } },
      (door) => door.setTravel(1.6, 1500),
    ],
    used: [
      { shape: leaf, use: { state: 'shut', states: ['open'], shapes: { open: null } } },
      (door) => door.setState('open'),
    ],
    moved: [{ shape: leaf }, (door) => door.move({ position: [0, 5, 0] })],
    destroyed: [{ shape: leaf }, (door) => door.destroy()],
    crate: [{ shape: box(0.8, 0.35, 0.8), body: { mass: 20 } }, (door) => door.move({ position: [-5, 0.2, 5] })],
  } as const;

  test.each(Object.keys(DOORS))('a %s door blocks the way until it is opened, in its own room only', async (name) => {
    const [kind, openDoor] = DOORS[name];
    const world = yard({ ...wallWithGap(1), door: { ...kind, position: [0, kind.body ? 0.175 : 1.2, 0] } });
    const [one, other] = [await open(world), await open(world)];
    expect((await one.walk(SOUTH, NORTH)).reached).toBe(false);
    openDoor(one.sim.server.objects.get('door'));
    expect((await one.walk(SOUTH, NORTH)).reached).toBe(true);
    expect(other.sim.server.findPath(SOUTH, NORTH)).toBe(null);
    one.sim.server.reset();
    expect(one.sim.server.findPath(SOUTH, NORTH)).toBe(null);
  });

  test('a crate that is put in its way is walked round, and a door that shuts ends the walk', async () => {
    const crate = { shape: box(1, 1, 1), body: { mass: 20 }, position: [9, 0.5, 9] };
    const { sim, bot, arrival } = await open(
      yard({ ...wallWithGap(1), crate, door: { shape: leaf, position: [0, 5, 0] } }),
    );
    bot().walkTo([0, 0, -8]);
    await sim.run(2500);
    sim.server.objects.get('crate').move({ position: [0, 0.5, -3] });
    const clear = () => expect(flatGap(bot().head.position, [0, 0, -3])).toBeGreaterThan(0.69);
    expect((await arrival(1, clear)).reached).toBe(true);
    bot().walkTo([0, 0, 3]);
    await sim.run(1000);
    sim.server.objects.get('door').move({ position: [0, 1.2, 0] });
    expect((await arrival()).reached).toBe(false);
    expect(bot().head.position[2]).toBeLessThan(-0.2);
  });

  test('it boards a lift, rides it, and walks off at the top', async () => {
    const handle = { type: 'slider', axis: [0, 1, 0], range: [0, 4] };
    const { sim, bot, arrival } = await open(
      yard({
        lift: { shape: box(2, 0.1, 2), carries: true, handle, position: [0, 0.05, 0] },
        roof: { shape: box(4, 0.1, 4), position: [0, 4.05, -3.05] },
      }),
    );
    bot().walkTo('lift');
    await arrival();
    expect(bot().standingOn).toBe('lift');
    sim.server.objects.get('lift').setTravel(4, 15_000);
    bot().walkTo([1, 4.1, -4]);
    expect(await arrival()).toMatchObject({ reached: true });
    expectNear(bot().head.position, [1, 5.7, -4], 0.03);
  });

  test('it walks about on a ship that is faster than it is, to a place on the deck', async () => {
    const handle = { type: 'slider', axis: [1, 0, 0], range: [0, 100] };
    const shape = compound([{ shape: box(8, 0.2, 8) }, { shape: box(3, 2, 0.2), position: [0, 1, 0] }]);
    const { sim, bot, arrival } = await open(yard({ ship: { shape, carries: true, handle, position: [0, 4.9, 0] } }));
    const ship = sim.server.objects.get('ship');
    bot().teleport([0, 5, 3]);
    ship.setTravel(100, 20_000);
    await sim.run(500);
    bot().walkTo([ship.position[0], 5, -3]);
    expect((await arrival(1, undefined, 8000)).reached).toBe(true);
    expectNear(plus(bot().head.position, ship.position, -1), [0, 1.7, -3], 0.05);
  });
});

test('a long search is shared out over ticks, holds up no short one, and ends alike whatever other rooms have built', async () => {
  const world = yard({ wall: { shape: box(56, 3, 0.2), position: [-2, 1.5, 0] } });
  async function startsAfter() {
    const { sim } = await open(world);
    const [far, near] = [-25, 20].map((x) => sim.server.addNpc(`from ${x}`, { place: [x, 0, 3] }));
    far.walkTo([-25, 0, -3]);
    near.walkTo([20, 0, 9]);
    const ticks = [0, 0];
    await sim.run(2000, () => {
      for (const [i, { head }] of [far, near].entries()) if (head.position[2] === 3) ticks[i]++;
    });
    return ticks;
  }
  const [far, near] = await startsAfter();
  expect([far > 2 * near, far < 60, near < 10]).toEqual([true, true, true]);
  expect(await startsAfter()).toEqual([far, near]);
});
