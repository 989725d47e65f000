import { globSync } from 'node:fs';
import { basename, join } from 'node:path';
import { vec3 } from 'gl-matrix';
import { expect, test } from 'vitest';
import { degreesBetween } from '../../scenarios/manipulation/stage.ts';
import { distance, expectNear, plus, UPRIGHT } from '../../scenarios/support.ts';
import { importFile, play } from './physics-files.ts';

// The test files of the KHR_physics_rigid_bodies proposal, and OMI's examples. Each plays for five seconds.
const folder = process.env.HANDHOLD_PHYSICS;

const last = (track) => track.at(-1);
const heights = (track) => track.map(({ position }) => position[1]);
const pointOn = ({ position, rotation }, point) => plus(position, vec3.transformQuat([], point, rotation));
const expectAbout = (value, wanted, by = 0.05) =>
  expect(Math.abs(value - wanted), `${value} for ${wanted}`).toBeLessThanOrEqual(by);
const widestTurn = (track) => Math.max(...track.map(({ rotation }) => degreesBetween(rotation, UPRIGHT)));
const rebound = (track) => Math.max(...heights(track).slice(heights(track).findIndex((y) => y < 1.4) + 2));
const endsAt =
  (point) =>
  ([track]) =>
    expectNear(last(track).position, point, 0.05);
const spins =
  (rate) =>
  ([track]) =>
    expectNear(last(track).angular, [rate, 0, 0], 0.03);
const drifts = ([track]) => expectNear(last(track).position, [5, 0, 0], 0.15);

function rightFallsThrough([left, right]) {
  expectAbout(last(heights(left)), 1);
  expect(Math.min(...heights(right))).toBeLessThan(-5);
}

function onePartSinks([left, right]) {
  expectAbout(last(heights(left)), 1.5);
  expectAbout(last(heights(right)), -0.5);
}

const swingsAbout =
  (axis) =>
  ([track]) => {
    expect(widestTurn(track)).toBeGreaterThan(20);
    for (const { rotation } of track) expectNear(rotation.slice(0, 3).with(axis, 0), [0, 0, 0], 0.01);
  };

/** Each gets the tracks of a file's bodies, from left to right, and all that was imported. */
const OUTCOMES = {
  CollisionFilter_00: rightFallsThrough,
  CollisionFilter_01: rightFallsThrough,
  CollisionFilter_02: onePartSinks,
  CollisionFilter_03: onePartSinks,
  Materials_00([left, right]) {
    expectAbout(rebound(left), 1.9, 0.15);
    expectAbout(rebound(right), 5, 0.2);
  },
  Materials_01([left, right]) {
    expectAbout(rebound(left), 1);
    expectAbout(rebound(right), 1.9, 0.15);
  },
  Materials_02([left, right]) {
    expect(Math.min(...heights(left))).toBeLessThan(-6);
    expectNear(last(right).position, right[0].position, 0.02);
  },
  Joint_00: endsAt([0, -1, 0]),
  Joint_01([track]) {
    expectAbout(widestTurn(track), 109, 5);
    for (const pose of track) expectNear(pointOn(pose, [0.5, 0.5, 0.5]), [0.5, -0.5, 0.5], 0.01);
  },
  Joint_02: swingsAbout(0),
  Joint_03: swingsAbout(2),
  Joint_04: swingsAbout(2),
  Joint_05: endsAt([1.41, -1.41, 0]),
  Joint_06: endsAt([-0.71, 0.71, 0]),
  Joint_07: ([track]) =>
    expectAbout(Math.max(...track.map((pose) => distance(pointOn(pose, [0.5, 0.5, 0.5]), [0, -0.5, 0]))), 1, 0.01),
  Joint_08(tracks) {
    endsAt([1, 0, 0])(tracks);
    swingsAbout(0)(tracks);
  },
  Joint_09: spins(1.56),
  Joint_10: endsAt([0, 1.9, 0]),
  MotionProperties_00: endsAt([0, 0, 0]),
  MotionProperties_01: drifts,
  MotionProperties_02: spins(1),
  MotionProperties_03: drifts,
  MotionProperties_04: spins(1),
  MotionProperties_05: (_, { ends }) => expectNear(ends.body.position, [0, 0.5, 0]),
  MotionProperties_06(tracks) {
    const speedsAt = (z) =>
      tracks.filter(([first]) => Math.abs(first.position[2] - z) < 1).map((track) => last(track).linear[0]);
    expectAbout((speedsAt(0)[0] + speedsAt(0)[1]) / 2, 2.5);
    expect(Math.min(...speedsAt(5))).toBeGreaterThan(4.9);
  },
  MotionProperties_07([track]) {
    endsAt([-0.75, 1, -0.75])([track]);
    expect(widestTurn(track)).toBeLessThan(0.5);
  },
  compound_trigger: (_, { level }) =>
    expect(Object.values(level.kinds).map(({ shape, zone }) => zone && (shape.parts?.length ?? 1))).toEqual([2, 1]),
  dynamic_box: ([track]) => expect(Math.min(...heights(track))).toBeLessThan(-5),
  hanging_rope(tracks) {
    // No link gets further from the ceiling than the rope is long, and the last has swung down.
    for (const { position } of tracks.flat()) expect(distance(position, [0, 1.25, 0])).toBeLessThan(1.2);
    expect(Math.min(...heights(tracks[0]))).toBeLessThan(0.3);
  },
  indirect_children: (_, { level }) =>
    expect(Object.values(level.kinds).map(({ zone }) => !!zone)).toEqual([false, true, false, true, false, true]),
  simple_chair_neg_z: (_, { level }) =>
    expect(level.kinds['SimpleChairNegZ-seat'].sit).toEqual({ position: [0, 0.33, 0.04] }),
  simple_chair_pos_z: (_, { level }) =>
    expect(level.kinds['SimpleChairPosZ-seat'].sit.position).toEqual([0, 0.33, -0.04]),
  slider_ball: endsAt([1, 0, 0]),
  spawn_point: (_, { printed }) => expect(printed).not.toContain('guess'),
  triggers: ([track], { level }) => {
    expectAbout(
      last(heights(track)),
      level.kinds.Floor.shape.height / 2 - Math.min(...level.kinds.Cube.shape.vertices),
      0.01,
    );
    expect(Object.keys(level.kinds).filter((name) => level.kinds[name].zone)).toEqual(['Triggers', 'Standalone']);
  },
  two_boxes: (_, { level }) => expect(Object.values(level.kinds).map(({ zone }) => !!zone)).toEqual([false, true]),
};

/** A file drops one of six shapes on another, and its number counts the pairs. */
function landsOn(number: number) {
  const [under, dropped] = [Math.floor(number / 6), number % 6];
  const height = [1, -0.5, 1, 1, 0, 0][under] + [1, 0.5, 0.75, 0.5, 0, 0][dropped];
  return ([track]) => expectAbout(last(heights(track)), height);
}

const files = folder ? globSync('**/*.{gltf,glb}', { cwd: folder }).sort() : [];

test.runIf(folder)('HANDHOLD_PHYSICS has files in it', () => expect(files).not.toEqual([]));

test.each(files)('%s', async (file) => {
  const name = basename(file).replace(/^RigidBodies_|\.\w+$/g, '');
  const imported = await importFile(join(folder, file));
  const { kinds, objects } = imported.level;
  const played = await play({ ...imported.level, spawns: [[20, 0, 20]] }, 5000);
  const bodies = Object.keys(objects).filter((id) => kinds[objects[id].kind].body);
  bodies.sort((a, b) => objects[a].position[0] - objects[b].position[0]);
  const check = name.startsWith('ColliderTypeMatrix') ? landsOn(Number(name.slice(-2))) : OUTCOMES[name];
  check?.(
    bodies.map((id) => played.tracks[id]),
    { ...imported, ...played },
  );
});
