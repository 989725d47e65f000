import { box, compound, defineWorld } from 'handhold';
import { expect, test } from 'vitest';
import { expectNear, FLOOR, FLOOR_KIND, yaw } from '../../scenarios/support.ts';
import { walkAtDesk, walkInHeadset } from './walkers.ts';

const steps = Array.from({ length: 10 }, (_, i) => ({
  shape: box(2, 0.2, 0.3),
  position: [0, 0.1 + 0.2 * i, -1.15 - 0.3 * i],
}));
const house = (spawn) =>
  defineWorld({
    kinds: { floor: FLOOR_KIND, stairs: { shape: compound(steps) }, loft: { shape: box(6, 0.2, 6) } },
    objects: {
      floor: FLOOR,
      stairs: { kind: 'stairs', position: [0, 0, 0] },
      loft: { kind: 'loft', position: [0, 1.9, -7] },
    },
    spawns: [spawn],
  });
const players = [
  ['in a headset', walkInHeadset],
  ['at a desk', walkAtDesk],
] as const;

test.each([...players, ['in a headset that connects late', (world) => walkInHeadset(world, { lateMs: 500 })] as const])(
  'a page that opens upstairs stands its player there, facing the given way, %s',
  async (_, open) => {
    const { run, feet, onServer } = await open(house({ position: [1, 2, -7], rotation: yaw(2) }));
    await run(2000);
    expectNear(feet(), [1, 2, -7], 0.01);
    expectNear(onServer.head.position, [1, 3.6, -7], 0.01);
    expect(onServer.heading).toBeCloseTo(2, 1);
  },
);

test.each(players)('a resume changes nothing for a player who has walked upstairs %s', async (_, open) => {
  const { sim, room, run, walk, feet, corrections } = await open(house([0, 0, 0]));
  await walk([0, -1], 3200);
  await run(2000);
  const before = feet();
  expect(before[1]).toBeCloseTo(2);
  const heard = [];
  room.on('moved', ({ cause }) => heard.push([cause, Math.round(10 * room.me.head.position[1])]));
  sim.link(room).cut(500);
  await run(5000, () => expectNear(feet(), before, 0.11));
  expect([heard, corrections]).toEqual([[['resume', 36]], []]);
});
