import { vec3 } from 'gl-matrix';
import { describe, expect, test } from 'vitest';
import { Body, type Tracking } from '../../../client-sdk/body/body.ts';
import { ADULT, buildOf } from '../../../client-sdk/body/build.ts';
import type { Cast } from '../../../client-sdk/body/leg.ts';
import { Stature } from '../../../client-sdk/body/stature.ts';
import { seededRandom } from '../../../tools/simulator/clock.ts';
import { Gait } from '../../support/gait.ts';

const build = buildOf(ADULT);
const LEVEL = [0, 0, 0, 1];
const at = (position: number[], rotation = LEVEL) => ({ position, rotation }) as never;
const about = (axis: number, angle: number) =>
  [0, 1, 2, 3].map((i) => (i === 3 ? Math.cos(angle / 2) : i === axis ? Math.sin(angle / 2) : 0));
const over =
  (height: (x: number, z: number) => number): Cast =>
  ([x, y, z], direction, max, normal) => {
    Object.assign(normal, [0, 1, 0]);
    return direction[1] === 0 || y - height(x, z) > max ? Infinity : Math.max(0, y - height(x, z));
  };

function play(seconds: number, track: (time: number, body: Body) => Partial<Tracking>, cast = over(() => 0), hz = 72) {
  const [body, gait] = [new Body(build, cast), new Gait()];
  const still = { heading: 0, left: null, right: null, carrier: null, seat: null, climbing: false };
  for (let frame = 0; frame < seconds * hz; frame++) {
    body.solve({ ...still, ...track(frame / hz, body) } as Tracking, 1, 1 / hz);
    gait.watch(body);
  }
  expect(gait.strain).toBeLessThan(1e-6);
  expect(gait.slide).toBeLessThan(0.001);
  return { body, gait };
}

describe('feet', () => {
  test('stay down while the head sways and looks round', () => {
    const { gait, body } = play(6, (t) => ({
      eyes: at([0.05 * Math.sin(2 * t), 1.6, 0], about(1, 0.6 * Math.sin(t))),
    }));
    expect([gait.steps, ...body.legs.map((leg) => leg.planted)]).toEqual([0, true, true]);
  });

  test.each([
    ['a stroll', 0, -0.6, 72],
    ['a walk', 0, -1.4, 72],
    ['a walk at 20 frames a second', 0, -1.4, 20],
    ['a run', 0, -3, 120],
    ['a side step', 1, 0, 72],
    ['going backwards', 0, 1, 72],
  ])('take turns in %s, keep under the body, and come to rest', (_, x, z, hz) => {
    const landings = [];
    const were = [true, true];
    const { body } = play(
      7,
      (t, { legs, hips }) => {
        for (const [i, leg] of legs.entries()) {
          if (t > 1.5 && t < 5 && leg.planted && !were[i]) landings.push(i);
          were[i] = leg.planted;
          if (t > 0) expect(Math.hypot(leg.end[0] - hips.position[0], leg.end[2] - hips.position[2])).toBeLessThan(0.7);
          if (t > 0) expect(leg.end[1]).toBeGreaterThan(0.075);
        }
        return { eyes: at([x * Math.min(t, 5), 1.6, z * Math.min(t, 5)]) };
      },
      undefined,
      hz,
    );
    expect(landings.join('')).not.toMatch(/00|11/);
    expect(landings.length / 3.5).toBeGreaterThan(1.3);
    expect(landings.length / 3.5).toBeLessThan(3.6);
    expect(body.legs.map(({ planted }) => planted)).toEqual([true, true]);
  });

  test.each([1, -1])('fall in with the swing of the opposite arm (%i)', (sign) => {
    let agreement = 0;
    play(8, (t, { legs }) => {
      const swing = sign * 0.2 * Math.sin(2 * Math.PI * 0.95 * t);
      if (t > 3) agreement += Math.sign(swing * (legs[1].end[2] - legs[0].end[2])) / (5 * 72);
      const z = -1.3 * t;
      return { eyes: at([0, 1.58, z]), left: at([-0.22, 0.88, z + swing]), right: at([0.22, 0.88, z - swing]) };
    });
    expect(agreement).toBeGreaterThan(0.6);
  });

  test('follow a turn on the spot', () => {
    const turn = (t: number) => Math.min(t, 3);
    const { body } = play(5, (t) => ({ eyes: at([0, 1.6, 0], about(1, turn(t))), heading: turn(t) }));
    for (const { foot } of body.legs) expect(vec3.transformQuat([], [0, 0, -1], foot)[2]).toBeGreaterThan(0.6);
  });

  test('stay on the floor when the head leans over a table, or over a drop', () => {
    for (const height of [0.75, -10]) {
      const lean = (t: number) => ({ eyes: at([0, 1.6 - 0.1 * Math.min(t, 1), -0.45 * Math.min(t, 1)]) });
      const { body } = play(
        3,
        lean,
        over((_, z) => (z < -0.1 ? height : 0)),
      );
      expect(body.legs.map(({ sole, planted }) => [sole.position[1], planted])).toEqual([
        [0, true],
        [0, true],
      ]);
    }
  });

  test('leave the ground in a jump, and land again', () => {
    let highest = 0;
    const { body } = play(3, (t, { legs }) => {
      highest = Math.max(highest, Math.min(legs[0].end[1], legs[1].end[1]));
      return { eyes: at([0, 1.6 + Math.max(0, 0.5 - 4.9 * (t - 1) ** 2), 0]) };
    });
    expect(highest).toBeGreaterThan(0.45);
    expect(body.legs.map(({ sole, planted }) => planted && sole.position[1])).toEqual([0, 0]);
  });

  test("step up a climber's wall, and hang from a zip line", () => {
    const climb = (t: number) => ({ eyes: at([0, 5 + 0.5 * Math.min(t, 3), 0]), climbing: true });
    const wall: Cast = ([, , z], direction) => (direction[1] === 0 ? z + 0.35 : Infinity);
    const { body, gait } = play(4, climb, wall);
    expect(gait.steps).toBeGreaterThan(3);
    for (const { sole, planted } of body.legs)
      expect([planted, sole.position[2]]).toEqual([true, expect.closeTo(-0.3, 1)]);
    for (const leg of play(4, climb).body.legs)
      expect([leg.planted, leg.root[1] - leg.end[1] > 0.7]).toEqual([false, true]);
  });
});

test('a crouch bends the knees forward and keeps the weight over the feet, and looking down makes it a stoop', () => {
  const [squat, stoop] = [0, -1.2].map(
    (pitch) => play(3, (t) => ({ eyes: at([0, 1.6 - 0.55 * Math.min(t, 1), 0], about(0, pitch)) })).body,
  );
  for (const { legs, hips, neck } of [squat, stoop]) {
    expect(legs[0].middle[2]).toBeLessThan(legs[0].end[2] - 0.05);
    expect(hips.position[2]).toBeGreaterThan(legs[0].end[2]);
    expect(neck.position[2]).toBeLessThan(legs[0].end[2]);
  }
  expect(stoop.hips.position[1]).toBeGreaterThan(squat.hips.position[1] + 0.15);
});

test('a hand gets to its wrist with the elbow below, and a shoulder follows a high reach', () => {
  const reach = (wrist: number[]) => play(1, () => ({ eyes: at([0, 1.6, 0]), right: at(wrist) })).body.arms;
  const [hanging, ahead] = reach([0.2, 1.35, -0.3]);
  expect(vec3.distance(ahead.end, [0.2, 1.35, -0.3])).toBeLessThan(1e-6);
  expect(ahead.middle[1]).toBeLessThan(1.3);
  expect(hanging.end[1]).toBeLessThan(0.95);
  expect(reach([0.2, 1.95, 0])[1].root[1]).toBeGreaterThan(ahead.root[1] + 0.04);
});

test('no tracking, however wild, breaks a bone or gives a number that is not one', () => {
  const random = seededRandom(3);
  const body = new Body(
    build,
    over((x, z) => Math.round(Math.sin(3 * x) + z) / 2),
  );
  const gait = new Gait();
  const pose = (range: number) => {
    const rotation = [0, 1, 2, 3].map(() => (random() < 0.3 ? 1e-9 : random() - 0.5));
    const position = [0, 1, 2].map(() => (random() < 0.2 ? 0 : range * (2 * random() - 1)));
    return at(
      position,
      rotation.map((part) => part / Math.hypot(...rotation)),
    );
  };
  const maybe = () => (random() < 0.3 ? null : pose(2));
  for (let i = 0; i < 5000; i++) {
    const tracking = { eyes: pose(i % 2000 < 1000 ? 0.1 : 3), heading: 7 * random(), left: maybe(), right: maybe() };
    const seat = i % 500 < 100 ? pose(1) : null;
    body.solve({ ...tracking, carrier: null, seat, climbing: i % 300 < 50 }, 1, [0, 0.011, 0.2, 9][i % 7] ?? 0.011);
    gait.watch(body);
  }
  expect(gait.strain).toBeLessThan(1e-6);
});

test.each([
  ['a child', [1.2, 3], 1.2],
  ['someone who crouches for a minute', [1.75, 3, 1.1, 60], 1.75],
  ['someone who was first seen crouching', [1.1, 3, 1.7, 3], 1.7],
  ['someone who jumps', [1.5, 3, 1.9, 0.4, 1.5, 1], 1.5],
  ['someone who was on tiptoe', [1.7, 3, 1.62, 30], 1.62],
  ['a child who moves from a desk to a headset', [1.6, 5, 1.2, 13], 1.2],
])('the height of %s is found', (_, spells, expected) => {
  const stature = new Stature();
  for (let i = 0; i < spells.length; i += 2)
    for (let t = 0; t < spells[i + 1]; t += 0.02) stature.update(spells[i], 0.02, true);
  expect(stature.eyeHeight).toBeCloseTo(expected, 1.7);
});

test("a player of a mouse's height can crouch for as long as they like", () => {
  const stature = new Stature();
  for (let t = 0; t < 60; t += 0.02) stature.update(1.6 - Math.min(0.5, Math.max(0, t - 3)), 0.02, true);
  expect(stature.eyeHeight).toBeCloseTo(1.6, 2);
});

test('the hips keep up with a walk round a bend', () => {
  const { body } = play(4, (t) => ({
    eyes: at([Math.cos(1.2 * t), 1.6, -Math.sin(1.2 * t)], about(1, 1.2 * t)),
    heading: 1.2 * t,
  }));
  const way = [-Math.sin(4.8), 0, -Math.cos(4.8)];
  expect(vec3.angle(vec3.transformQuat([], [0, 0, -1], body.hips.rotation), way)).toBeLessThan(0.3);
});
