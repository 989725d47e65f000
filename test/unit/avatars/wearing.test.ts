import { Box3, type InstancedMesh, Matrix4, type Mesh, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { type PersonOptions, personGlb } from '../../support/person.ts';
import { hillAt, openStage } from './stage.ts';

const person = personGlb();
const LEVEL = [0, 0, 0, 1];
const SIDES = ['Left', 'Right'];

async function dressed({ eyeHeight = 1.6, watch = false } = {}) {
  const stage = await openStage({ person }, { watch });
  const ann = await stage.join('person', eyeHeight);
  await stage.until(ann.model);
  return { ...stage, ann };
}

test('the generated person is small', () => expect(person.length).toBeLessThan(100_000));

test('every sort of file takes the same pose, and opens its mouth with the voice', async () => {
  const sorts: Record<string, PersonOptions> = {
    mixamo: {},
    bare: { names: 'bare', facing: '-Z' },
    unreal: { names: 'unreal', pose: 'A' },
    centimetres: { centimetres: true, pose: 'A', facing: '-Z' },
    vrm0: { vrm: 0 },
    vrm1: { vrm: 1 },
  };
  const files = Object.fromEntries(Object.entries(sorts).map(([name, sort]) => [name, personGlb(sort)]));
  const { join, until, run, warnings } = await openStage(files);
  const players = [];
  for (const name of Object.keys(sorts)) players.push(await join(name));
  await until(() => players.every(({ model }) => model()));
  for (const { hands } of players) hands.right = [0.3, 0.2, -0.25];
  await run(2500);
  const first = players[0].points();
  expect(new Box3().setFromPoints(first).min.y).toBeCloseTo(0, 1.7);
  // The wrist is 6 cm behind the grip, along a hand that is pitched 45 degrees down from it.
  expect(players[0].at('RightHand').distanceTo(new Vector3(0.32, 1.842, -0.208))).toBeLessThan(0.005);
  for (const [i, player] of players.entries()) {
    const gaps = player
      .points()
      .map((point, vertex) => point.distanceTo(first[vertex]))
      .sort((a, b) => a - b);
    // A shoulder's skin is bound differently in an A.
    expect(gaps[Math.floor(0.95 * gaps.length)], Object.keys(sorts)[i]).toBeLessThan(0.005);
    const mouth = async (muted: boolean) => {
      await run(500, () => player.avatar().speak(0.8, muted));
      return player.model().morphTargetInfluences[0];
    };
    expect([await mouth(false), players.at(i - 1).model().morphTargetInfluences[0], await mouth(true)]).toEqual(
      [0.8, 0, 0].map((weight) => expect.closeTo(weight, 1)),
    );
  }
  expect(warnings).toEqual([]);
});

test.each([1.2, 1.9])(
  'a player whose eyes are %f m up gets a body of that size, and keeps it in a crouch',
  async (eyeHeight) => {
    const { ann, run } = await dressed({ eyeHeight, watch: true });
    await run(3000);
    const thigh = () => ann.at('LeftUpLeg').distanceTo(ann.at('LeftLeg'));
    expect(thigh()).toBeCloseTo((0.41 * eyeHeight) / 1.613, 2);
    await run(3000, (t) => ann.eyes.setY(eyeHeight * (1 - 0.35 * Math.min(1, t))));
    expect(thigh()).toBeCloseTo((0.41 * eyeHeight) / 1.613, 2);
    expect(new Box3().setFromPoints(ann.points()).min.y).toBeCloseTo(0, 1.5);
    expect(ann.at('LeftLeg').z).toBeLessThan(ann.at('LeftFoot').z - 0.1);
  },
);

test("feet land on a mesh's stairs and slope, and stay where they land", async () => {
  const { ann, run } = await dressed();
  ann.server().teleport({ position: [10, 0, 1.5], rotation: LEVEL });
  await run(1000);
  const [before, landings] = [[new Vector3(), new Vector3()], new Map<string, Vector3>()];
  await run(9000, (t) => {
    ann.eyes.z = 1.5 - t;
    ann.eyes.y += (1.6 + hillAt(ann.eyes.z) - ann.eyes.y) * 0.15;
    for (const [i, side] of SIDES.entries()) {
      const toes = ann.at(`${side}ToeBase`);
      if (toes.distanceTo(before[i]) < 1e-5) landings.set(side + toes.z.toFixed(1), toes);
      before[i] = toes;
    }
  });
  const places = [...landings.values()];
  expect(places.filter(({ z }) => z < 0 && z > -2.4).length).toBeGreaterThan(3);
  expect(places.filter(({ z }) => z < -3 && z > -7).length).toBeGreaterThan(5);
  for (const { y, z } of places) expect(y - hillAt(z), `at ${z}`).toBeCloseTo(0.02, 1.2);
});

test.each([
  ['deck', 10, 20],
  ['turntable', -10, 3],
] as const)("a rider's feet keep their place on a %s", async (id, z, travel) => {
  const { ann, run, sim, view } = await dressed({ watch: true });
  ann.server().teleport({ position: [0.8, 0.2, z], rotation: LEVEL });
  ann.room.on('carried', ({ turn }) => {
    const half = Math.atan2(ann.room.me.head.rotation[1], ann.room.me.head.rotation[3]);
    if (turn !== 0) Object.assign(ann.rotation, [0, Math.sin(half), 0, Math.cos(half)]);
  });
  ann.hands.left = ann.hands.right = null;
  await run(2000);
  const onDeck = () => SIDES.map((side) => view.meshOf(id as never).worldToLocal(ann.at(`${side}ToeBase`)));
  const [start, from] = [onDeck(), ann.at('Hips')];
  expect(start[0].y).toBeCloseTo(0.12, 2);
  sim.server.objects.get(id).setTravel(travel, 4000);
  await run(4500, () => {
    for (const [i, toes] of onDeck().entries()) expect(toes.distanceTo(start[i])).toBeLessThan(0.005);
  });
  expect(ann.at('Hips').distanceTo(from)).toBeGreaterThan(1);
});

test('a teleport leaves no leg behind, and a seat takes the hips', async () => {
  const { ann, run } = await dressed();
  ann.server().teleport({ position: [-3, 0, 2], rotation: LEVEL });
  await run(1000, () => {
    for (const side of SIDES) expect(ann.at(`${side}Foot`).sub(ann.at('Hips')).setY(0).length()).toBeLessThan(0.2);
  });
  ann.server().sit('chair');
  await run(2000);
  expect(
    ann
      .at('LeftUpLeg')
      .lerp(ann.at('RightUpLeg'), 0.5)
      .distanceTo(new Vector3(-3, 0.54, 0)),
  ).toBeLessThan(0.02);
  expect(ann.at('LeftLeg').z).toBeLessThan(-0.35);
  expect(ann.at('LeftToeBase').y).toBeCloseTo(0.02, 2);
});

test("a climber's toes are on the wall", async () => {
  const { ann, run, sim } = await dressed();
  ann.server().teleport({ position: [-10, 0, 0], rotation: LEVEL });
  ann.hands.right = [0.2, 0.4, -0.39];
  await run(500);
  void ann.room.hands.right.grab('wall');
  await run(300);
  await run(2500, (t) => ann.hands.right.splice(1, 1, 0.4 - 0.8 * Math.min(1, t)));
  expect(sim.server.players.get(ann.room.me.id).climbing).toBe('wall');
  for (const side of SIDES) {
    expect(ann.at(`${side}ToeBase`).y).toBeGreaterThan(0.5);
    expect(ann.at(`${side}ToeBase`).z).toBeCloseTo(-0.35, 1);
  }
});

test('fingers close on what is held and follow tracking, and an untracked arm hangs', async () => {
  const { ann, run } = await dressed();
  const span = (side: string) => ann.at(`${side}HandMiddle3`).distanceTo(ann.at(`${side}Hand`));
  const open = span('Right');
  void ann.room.hands.right.grab('ball');
  await run(700);
  expect([span('Right') < open - 0.03, span('Left')]).toEqual([true, expect.closeTo(open, 3)]);

  // A flat hand that points ahead, with the index finger bent to the left.
  const [x, y, z] = [0.25, 1.2, -0.25];
  const finger = (i: number) =>
    [0.03, 0.09, 0.12, 0.14, 0.16].map((out) =>
      i === 0 && out > 0.09 ? [x + 0.09 - out, y + 0.03, z - 0.09] : [x, y + 0.03 - 0.02 * i, z - out],
    );
  const thumb = [1, 2, 3, 4].map((i) => [x, y + 0.02 * i, z - 0.02 * i]);
  ann.hands.joints = [[x, y, z], ...thumb, ...[0, 1, 2, 3].flatMap(finger)].flat();
  ann.hands.left = null;
  await run(1500);
  const way = (name: string) =>
    ann
      .at(`RightHand${name}2`)
      .sub(ann.at(`RightHand${name}1`))
      .normalize();
  expect(Math.max(way('Index').x, way('Middle').z)).toBeLessThan(-0.9);
  expect(ann.at('RightHand').distanceTo(new Vector3(x, y, z))).toBeLessThan(0.01);
  expect(ann.at('LeftHand').y).toBeLessThan(0.95);
});

test('an NPC walks on its feet', async () => {
  const { sim, seen, run, until } = await openStage({ person }, { watch: true });
  const robot = sim.server.addNpc('robot', { place: [3, 0, 3] });
  const { wear, model, at } = seen(robot.id);
  wear('person');
  await until(model);
  robot.walkTo([3, 0, -3]);
  const heights = [];
  await run(7000, () => heights.push(at('LeftToeBase').y));
  expect([Math.min(...heights), Math.max(...heights) > 0.07]).toEqual([expect.closeTo(0.02, 1.7), true]);
  expect(at('LeftToeBase').distanceTo(new Vector3(3, 0, -3))).toBeLessThan(0.4);
});

test('a player sees only the forearms and hands of their own model, and none of one who is really there', async () => {
  const { seen, viewer, until, ann } = await dressed();
  const own = seen(viewer.me.id);
  own.wear('person');
  await until(own.model);
  const points = own.points();
  const hands = [viewer.me.left, viewer.me.right].map((hand) =>
    hand ? new Vector3(...hand.position) : own.at('LeftHand'),
  );
  const drawn = [...own.model().geometry.index.array].map((i) => points[i]);
  expect(drawn.length).toBeGreaterThan(300);
  expect(drawn.filter((point) => hands.every((hand) => hand.distanceTo(point) > 0.45))).toEqual([]);
  expect([own.avatar().right.visible, ann.avatar().root.visible]).toEqual([false, true]);
  ann.avatar().right.visible = true;
  ann
    .avatar()
    .update({ room: viewer, player: viewer.players.get(ann.room.me.id), seconds: 0, colocated: true } as never);
  expect([ann.avatar().right.visible, ann.avatar().root.visible]).toEqual([true, false]);
});

test("the default avatar's arms run from its shoulders to its gloves, in few draw calls", async () => {
  const { join, run } = await openStage({});
  const ann = await join('');
  for (const right of [
    [0.2, -0.4, -0.25],
    [0.5, 0.3, -0.7],
  ]) {
    ann.hands.right = right;
    await run(600);
    const { head, body, left, right: glove } = ann.avatar();
    const sleeves = body.getObjectByProperty('isInstancedMesh', true) as InstancedMesh;
    body.updateMatrixWorld();
    const end = (bone: number, along: number) =>
      new Vector3(0, along, 0)
        .applyMatrix4(new Matrix4().fromArray(sleeves.instanceMatrix.array, 16 * bone))
        .applyMatrix4(sleeves.matrixWorld);
    expect(end(2, 0).distanceTo(new Vector3(0.17, 1.35, 0.06))).toBeLessThan(0.1);
    expect(end(2, 1).distanceTo(end(3, 0))).toBeLessThan(0.001);
    expect(end(3, 1).distanceTo(glove.position)).toBeLessThan(0.1);
    const meshes = [head, body, left, glove].flatMap((part) => part.getObjectsByProperty('isMesh', true) as Mesh[]);
    expect(meshes).toHaveLength(7);
  }
});
