import { box, compound, cylinder, defineWorld, mesh } from 'handhold';
import { describe, expect, test } from 'vitest';
import { expectNear, FLOOR, FLOOR_KIND } from '../../scenarios/support.ts';
import { walkAtDesk, walkInHeadset } from './walkers.ts';

const NORTH = [0, -1];
const SOUTH = [0, 1];
const block = (size, position) => ({ shape: box(...(size as [number, number, number])), position });
const quad = (...corners) => ({ shape: mesh(corners.flat(), [0, 1, 2, 0, 2, 3]), position: [0, 0, 0] });
const fence = (height) => quad([-9, 0, -1], [9, 0, -1], [9, height, -1], [-9, height, -1]);
const ramp = (degrees) => {
  const top = -1 - 2 / Math.tan((degrees * Math.PI) / 180);
  return [quad([-9, 0, -1], [9, 0, -1], [9, 2, top], [-9, 2, top]), block([18, 0.2, 12], [0, 1.9, top - 6])];
};
const stairs = (rise, going) =>
  Array.from({ length: 6 }, (_, i) => block([2, rise, 12], [0, rise * (i + 0.5), -7 - going * i]));
const roof = (height) => block([4, 0.2, 2], [0, height + 0.1, -3]);

function level(parts, spawn = [0, 0, 0]) {
  return defineWorld({
    kinds: { floor: FLOOR_KIND, ...Object.fromEntries(parts.map(({ shape }, i) => [`part${i}`, { shape }])) },
    objects: {
      floor: FLOOR,
      ...Object.fromEntries(parts.map(({ position }, i) => [`part${i}`, { kind: `part${i}`, position }])),
    },
    spawns: [spawn],
  });
}

describe.for([
  ['in a headset', walkInHeadset],
  ['at a desk', walkAtDesk],
] as const)('a player %s', ([, enter]) => {
  test.for([
    [0.17, 0.28, 90],
    [0.2, 0.23, 10],
    [0.25, 0.25, 90],
    [0.4, 0.4, 30],
  ])('goes up and down stairs that rise %f m in %f m, at %i Hz', async ([rise, going, frameHz]) => {
    const player = await enter(level(stairs(rise, going)), { frameHz });
    await player.walk(NORTH, 2200);
    expect(player.feet()[1]).toBeCloseTo(6 * rise, 2);
    expect(player.feet()[2]).toBeLessThan(-4);
    await player.walk(SOUTH, 2600);
    expect(player.feet()[1]).toBeCloseTo(0, 2);
    expect(player.corrections).toEqual([]);
  });

  test('is eased over a step', async () => {
    const player = await enter(level([block([2, 0.3, 6], [0, 0.15, -4])]));
    const heights = [0];
    await player.walk(NORTH, 1200, () => heights.push(player.feet()[1]));
    expect(heights.at(-1)).toBeCloseTo(0.3, 3);
    expect(Math.max(...heights.slice(1).map((height, i) => height - heights[i]))).toBeLessThan(0.07);
  });

  test.for([
    ['a fence that is one sheet', [fence(1)]],
    ['a low fence', [fence(0.55)]],
    ['a rail with nothing under it', [block([9, 0.02, 0.02], [0, 0.9, -1])]],
    ['a block too high to step on', [block([9, 0.45, 2], [0, 0.225, -2])]],
    ['a gap too narrow for the body', [block([2, 2, 0.1], [-1.1, 1, -1]), block([2, 2, 0.1], [1.1, 1, -1])]],
    ['a beam at chest height', [block([9, 0.5, 0.3], [0, 1.55, -1.15])]],
    ['a slope of 63 degrees', ramp(63)],
  ] as const)('is stopped by %s', async ([, parts]) => {
    const player = await enter(level(parts));
    await player.walk(NORTH, 1500);
    expect(player.feet()[2]).toBeGreaterThan(-1.01);
    expect(player.feet()[2]).toBeLessThan(-0.6);
    expect(player.feet()[1]).toBeCloseTo(0, 2);
  });

  test('climbs a slope of 55 degrees', async () => {
    const player = await enter(level(ramp(55)));
    await player.walk(NORTH, 1800);
    expect(player.feet()[1]).toBeCloseTo(2, 2);
  });

  test('slides along a wall that runs at an angle, and round a post', async () => {
    const wall = quad([-1, 0, 0], [2, 0, -3], [2, 2, -3], [-1, 2, 0]);
    const player = await enter(level([wall, { shape: cylinder(0.02, 2), position: [2.2, 1, -4] }]));
    await player.walk(NORTH, 4500);
    expect(player.feet()[2]).toBeLessThan(-4.5);
    expect(player.corrections).toEqual([]);
  });

  test.for([1, 20])('lands after stepping off a ledge %i m high and letting go', async (height) => {
    const player = await enter(level([block([2, height, 2], [0, height / 2, 0])], [0, height, 0]));
    expect(player.feet()[1]).toBeCloseTo(height, 2);
    await player.walk(NORTH, 750);
    await player.run(1000 + 150 * height);
    expect(player.feet()[1]).toBeCloseTo(0, 3);
    expect(player.onServer.head.position[1]).toBeLessThan(2.1);
    expect(player.corrections).toEqual([]);
  });

  test.for([0.3, 3])('crosses planks with gaps between them, %f m up', async (height) => {
    const planks = Array.from({ length: 12 }, (_, i) => block([2, 0.04, 0.2], [0, height - 0.02, -0.3 * i]));
    const player = await enter(level([{ shape: compound(planks), position: [0, 0, 0] }], [0, height, 0]));
    await player.walk(NORTH, 1400, () => expect(player.feet()[1]).toBeCloseTo(height, 2));
    expect(player.feet()[2]).toBeLessThan(-2.5);
  });

  test('falls from mid-air, and walks on where there is no ground at all', async () => {
    const player = await enter(level([], [0, 3, 0]));
    await player.run(1000);
    expect(player.feet()[1]).toBeCloseTo(0, 2);
    player.onServer.teleport([100, 3, 0]);
    await player.run(300);
    await player.walk(NORTH, 1000);
    expect(player.feet()[1]).toBeCloseTo(3, 2);
    expect(player.feet()[2]).toBeLessThan(-1.5);
  });

  test('ducks after a teleport under a roof 1.2 m up, keeps their hands, and stands up outside', async () => {
    const player = await enter(level([roof(1.2)]));
    expect((await Promise.all([player.room.teleport([0, 0, -3]), player.run(1500)]))[0].ok).toBe(true);
    expect(player.room.me.head.position[1]).toBeCloseTo(1.1, 2);
    expect(player.room.hands.right.valid).toBe(true);
    await player.walk(SOUTH, 1200);
    expectNear(player.feet(), [0, 0, -0.7], 0.2);
    expect(player.feet()[1]).toBeCloseTo(0, 2);
  });
});

describe('a player in a headset', () => {
  test('who is tall ducks under a low roof, on foot or by teleport', async () => {
    const player = await walkInHeadset(level([roof(1.8)]), { eyeHeight: 1.85 });
    const { room } = player;
    await player.walk(NORTH, 2600, () => expect(room.hands.right.valid).toBe(true));
    expectNear(player.feet(), [0, 0, -5.2], 0.05);
    void room.teleport([0, 0, -3]);
    await player.run(300, () => expect(room.hands.right.valid).toBe(true));
    expectNear(room.me.head.position, [0, 1.7, -3]);
    expect(player.corrections).toEqual([]);
  });

  test('who stands up into a roof is moved down, and is at full height again outside', async () => {
    const player = await walkInHeadset(level([roof(1.8)], [0, 0, -3]));
    await player.sim.join();
    await player.run(300, () => (player.head[1] = Math.min(1.85, player.head[1] + 0.02)));
    await player.run(900);
    expect(player.corrections.length).toBe(1);
    expect(player.room.hands.right.valid).toBe(true);
    await player.walk(SOUTH, 1200);
    expect(player.room.me.head.position[1]).toBeCloseTo(1.85, 3);
  });

  test('who really crouches gets under a beam', async () => {
    const player = await walkInHeadset(level([roof(1.1)]), { eyeHeight: 0.9 });
    await player.walk(NORTH, 2500);
    expectNear(player.feet(), [0, 0, -5], 0.05);
  });

  test('may lean over an edge, and falls after really walking off it', async () => {
    const player = await walkInHeadset(level([block([2, 2, 2], [0, 1, 0])], [0, 2, -0.9]));
    const goTo = (z) => player.run(1500, () => (player.head[2] = Math.max(z, player.head[2] - 0.01)));
    await goTo(-0.6);
    expect(player.feet()[1]).toBe(2);
    await goTo(-0.9);
    expect(player.feet()[1]).toBeCloseTo(0, 3);
  });

  test('who has really walked into a table can leave it, but not through the wall behind', async () => {
    const player = await walkInHeadset(level([block([2, 0.8, 1], [0, 0.4, -1]), block([9, 3, 0.1], [0, 1.5, -1.55])]));
    await player.run(1000, () => (player.head[2] = Math.max(-0.8, player.head[2] - 0.01)));
    await player.walk(NORTH, 600);
    expectNear(player.feet(), [0, 0, -1.25], 0.01);
    await player.walk(SOUTH, 600);
    expectNear(player.feet(), [0, 0, 0], 0.1);
  });

  test('is not stopped by a solid that they carry', async () => {
    const player = await walkInHeadset(
      defineWorld({
        kinds: { floor: FLOOR_KIND, shield: { shape: box(0.6, 0.6, 0.02), solid: true, grab: {} } },
        objects: { floor: FLOOR, shield: { kind: 'shield', position: [0, 1.3, -0.23] } },
      }),
    );
    void player.room.hands.right.grab('shield');
    await player.run(200);
    expect(player.room.hands.right.held).toBe('shield');
    await player.walk(NORTH, 1000);
    expectNear(player.feet(), [0, 0, -2], 0.05);
  });
});
