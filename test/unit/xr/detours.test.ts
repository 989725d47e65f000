import { box, defineRules, defineWorld, sphere } from 'handhold';
import { expect, test, vi } from 'vitest';
import { Ways } from '../../../worker/room/mechanics/passthrough/ways.ts';
import { distance, expectNear, start, yaw } from '../../scenarios/support.ts';
import { crowd } from './real-room.ts';

const PRIZE = [2.3, 1.3, -0.2];

/** The player starts at the origin. Each part is a box's size and its centre. */
async function open(parts: number[][], { turn = 0, floor = [40, 0.2, 40, 0, -0.1, 0], limits = {} } = {}) {
  const solids = [floor, ...parts];
  const world = defineWorld({
    kinds: {
      ...Object.fromEntries(solids.map(([x, y, z], i) => [`part${i}`, { shape: box(x, y, z) }])),
      prize: { shape: sphere(0.05), grab: {} },
      alarm: { shape: box(0.5, 3, 2), zone: {} },
    },
    objects: {
      ...Object.fromEntries(
        solids.map(([, , , x, y, z], i) => {
          const position = [x * Math.cos(turn) + z * Math.sin(turn), y, z * Math.cos(turn) - x * Math.sin(turn)];
          return [`part${i}`, { kind: `part${i}`, position, rotation: yaw(turn) }];
        }),
      ),
      prize: { kind: 'prize', position: PRIZE },
      alarm: { kind: 'alarm', position: [1, 1.5, 5] },
    },
    limits,
  });
  const heard = [];
  const rules = defineRules(world, { onEnter: () => heard.push('alarm'), onLand: () => heard.push('land') });
  const sim = await start(world, { rules, frameHz: 30 });
  const people = crowd(sim);
  const ann = await people.wear();
  async function grab() {
    ann.headset.hand = [...PRIZE] as never;
    await people.run(100);
    void ann.room.hands.right.grab('prize');
    await people.run(300);
    return sim.server.objects.get('prize').heldBy !== null;
  }
  return { sim, ...people, ann, heard, grab, eyes: () => [...ann.onServer.head.position] };
}

/** Across the player's way, with an opening 5 m to one side. */
const wall = (opening: number) => [
  [0.1, 3, 24.6, 1, 1.5, -7.7],
  [0.1, 3, 15, 1, 1.5, 4.6 + opening + 7.5],
];

test.each([0, 0.4, 0.8])(
  'eyes that a wall turned by %d has stopped go round by the door, and set off its zone',
  async (turn) => {
    const { sim, ann, run, heard, grab, eyes } = await open(wall(0.8), { turn });
    await ann.walkTo([2, 0], 1000);
    await run(3000);
    expectNear(eyes(), [2, 1.6, 0], 0.01);
    if (turn === 0) expect(heard).toEqual(['alarm']);
    await run(3000);
    expect([sim.asleep, await grab()]).toEqual([true, true]);
  },
);

test('the way round takes as long as it would at the speed limit', async () => {
  const { ann, run, grab, eyes } = await open(wall(0.8), { limits: { maxMoveSpeed: 2 } });
  await ann.walkTo([2, 0], 1000);
  await run(3000);
  expect([distance(eyes(), [2, 1.6, 0]) > 1, await grab()]).toEqual([true, false]);
  await run(2500);
  expect(await grab()).toBe(true);
});

test('a lean through a wall sends the eyes nowhere', async () => {
  const { ann, run, heard, eyes } = await open(wall(0.8));
  await ann.walkTo([0.9, 0], 500);
  for (const x of [1.3, 0.5, 1.3, 0.5]) await ann.walkTo([x, 0], 250);
  await run(1500);
  expect([heard, eyes()[0]]).toEqual([[], expect.closeTo(0.5)]);
});

test('a pen with only a crack stays shut until it is opened, costs few searches, and lets the room sleep', async () => {
  const { sim, ann, run, grab, eyes } = await open([
    [0.1, 3, 1.5, 1, 1.5, -0.28],
    [0.1, 3, 0.5, 1, 1.5, 0.78],
    [0.1, 3, 2, 3, 1.5, 0],
    [2, 3, 0.1, 2, 1.5, -1],
    [2, 3, 0.1, 2, 1.5, 1],
  ]);
  const searches = vi.spyOn(Ways.prototype, 'find');
  for (const z of [0, -0.5, 0, 0.5]) await ann.walkTo([2, z], 1000);
  expect([await grab(), eyes()[0] < 1]).toEqual([false, true]);
  expect(searches.mock.calls.length).toBeGreaterThan(3);
  expect(searches.mock.calls.length).toBeLessThan(9);
  searches.mockRestore();
  await run(5000);
  expect(sim.asleep).toBe(true);
  sim.server.objects.get('part3').destroy();
  await ann.walkTo([2, 0.4], 200);
  await run(3000);
  expect(await grab()).toBe(true);
});

test.each([
  ['go round by a bridge', [[3, 0.2, 1, 1.5, -0.1, 3]], true],
  ['wait at the edge', [], false],
])('eyes whose player has walked over a chasm %s, and never fall', async (_, bridge, crosses) => {
  const banks = [-5, 8].map((x) => [10, 0.2, 10, x, -0.1, 0]);
  const { ann, run, heard, eyes } = await open([...banks, ...bridge], { floor: [40, 0.2, 40, 0, -10, 0] });
  await ann.walkTo([1.5, 0], 1000);
  await run(2000);
  expectNear(eyes(), [0.2, 1.6, 0], 0.2);
  await ann.walkTo([4, 0], 1000);
  await run(3000);
  expectNear(eyes(), crosses ? [4, 1.6, 0] : [0.2, 1.6, 0], 0.2);
  expect(heard).toEqual([]);
});

test('eyes that a lift has taken up come down again', async () => {
  const { sim, ann, run, eyes } = await open([[2, 0.1, 2, 0, 0.05, 0]]);
  await run(2000, (share) => sim.server.objects.get('part1').steer({ position: [0, 0.05 + 4 * share, 0] }));
  await ann.walkTo([0.3, 0], 200);
  await run(4000);
  expectNear(eyes(), [0.3, 1.6, 0], 0.01);
});

test('players who are shut out cost the room a search a second, and leave a turn for one who is not', async () => {
  const { ann, run, wear } = await open([...wall(0.8), [0.1, 3, 40, -1, 1.5, 0]]);
  const others = [ann, await wear()];
  const bob = await wear();
  const searches = vi.spyOn(Ways.prototype, 'find');
  const pace = (ms) =>
    run(ms, (share) => {
      for (const { headset } of others) headset.head = [-2, 1.6, Math.sin(20 * share)];
    });
  await pace(3000);
  expect(searches.mock.calls.length).toBeLessThanOrEqual(3);
  searches.mockRestore();
  await run(6000, (share) => {
    bob.headset.head = [2, 1.6, Math.sin(40 * share) / 10];
    for (const { headset } of others) headset.head = [-2, 1.6, Math.sin(40 * share)];
  });
  expect(bob.onServer.head.position[0]).toBeCloseTo(2);
});

test('a teleport into the air puts a passthrough player on the ground', async () => {
  const { ann, run, eyes } = await open([]);
  ann.onServer.teleport([3, 5, 3]);
  await run(1500);
  expectNear(eyes(), [3, 1.6, 3], 0.05);
  expectNear(ann.room.me.head.position, eyes(), 0.05);
});
