import { quat, vec3 } from 'gl-matrix';
import { box, defineWorld, type SourcePose } from 'handhold';
import { expect, test } from 'vitest';
import { AIMS } from '../../../shared/wire/packets.ts';
import { at, distance, enter, expectNear, FLOOR, FLOOR_KIND, type Point, plus, start, yaw } from '../support.ts';
import { enterForger } from './forge.ts';
import { yard } from './yard.ts';

const HAND = [0.25, 1.2, -0.2];
const HALF_DEGREE = (0.5 * Math.PI) / 180;
const unit = (way: Point) => vec3.normalize([0, 0, 0], Array.from(way));
const turned = (way: Point, rotation: Point) => vec3.transformQuat([0, 0, 0], Array.from(way), Array.from(rotation));
const tumbled = (ms: number) => quat.fromEuler([0, 0, 0, 1], 40 * Math.sin(ms / 300), ms / 10, 30 * Math.cos(ms / 410));
/** Its ray is pitched down from its grip, and starts a little ahead. */
const controller = (position: Point, rotation: Point) => ({
  ...at(position, rotation),
  aim: { origin: plus(position, turned([0, -0.02, -0.05], rotation)), direction: turned([0, -0.7, -0.7], rotation) },
});

function expectAim(pose: SourcePose | null | undefined, { origin, direction }: { origin: Point; direction: Point }) {
  expectNear(pose?.aim.origin, origin, 0.006);
  expectNear(pose?.aim.direction, unit(direction), HALF_DEGREE);
}

test.each([
  ['a controller', controller(HAND, tumbled(700)).aim],
  ['a mouse', { origin: [0, 1.6, 0], direction: [1, -0.2, -3] }],
  ['a ray that points backwards', { origin: HAND, direction: turned([0, 0, 1], tumbled(700)) }],
])('everyone has the aim of %s, early or late, and through sleep, a crash and a cut', async (_name, aim) => {
  const sim = await start(yard(), { relays: true });
  const [ann, bob, early] = [await enter(sim), await enter(sim, { latencyMs: 75 }), await sim.watch()];
  const viewers = [ann.room, bob.room, early];
  async function check(wanted) {
    await sim.run(600);
    viewers.push(await sim.join(), await sim.watch());
    for (const { players } of [sim.server, ...viewers]) expectAim(players.get(ann.id)?.right, wanted);
  }
  ann.pose({ right: { ...at(HAND, tumbled(700)), aim } });
  await check(aim);
  await sim.evict();
  await check(aim);
  // The hand stays still, so only the aim can wake the room.
  const next = { origin: aim.origin, direction: [-1, 0.3, -1] };
  ann.pose({ right: { ...at(HAND, tumbled(700)), aim: next } });
  await check(next);
  ann.room.on('moved', () => ann.pose({ right: { ...at(HAND, tumbled(700)), aim: next } }));
  sim.crash();
  await sim.run(3000);
  await check(next);
  ann.link.cut(200);
  await sim.run(2000);
  await check(next);
  ann.pose({ right: at(HAND, yaw(Math.PI / 2)) });
  await check({ origin: HAND, direction: [-1, 0, 0] });
});

test.each([undefined, 900])(
  'a steady ray from a turning wrist is drawn smoothly, at %s bytes a second',
  async (rate) => {
    const sim = await start(yard());
    const [ann, bob] = [await enter(sim), await enter(sim, { latencyMs: 75, jitterMs: 10, downBytesPerSecond: rate })];
    const drawn: number[][] = [];
    await sim.run(3000, (ms) => {
      const aim = { origin: HAND, direction: turned([0, 0, -1], yaw(ms / 3000)) };
      ann.pose({ right: { ...at(HAND, tumbled(ms)), aim } });
      drawn.push(Array.from(bob.room.players.get(ann.id)?.right?.aim.direction ?? []));
    });
    const late = drawn.slice(drawn.length / 2);
    expect(distance(late[0], late.at(-1))).toBeGreaterThan(0.4);
    expect(Math.max(...late.map((way) => Math.abs(way[1])))).toBeLessThan(2 * HALF_DEGREE);
    expect(Math.max(...late.slice(1).map((way, i) => distance(way, late[i])))).toBeLessThan(2 * HALF_DEGREE);
  },
);

test("controllers' aims cost a bit a packet", async () => {
  async function traffic(pose: typeof at) {
    const sim = await start(yard());
    const [ann, bob] = [await enter(sim), await enter(sim)];
    const wave = (ms: number) => {
      const position = plus(HAND, [Math.sin(ms / 200), 0, 0], 0.2);
      ann.pose({ left: pose(position, tumbled(-ms)), right: pose(position, tumbled(ms)) });
    };
    await sim.run(500, wave);
    const before = [ann.link.bytesUp, bob.link.bytesDown];
    await sim.run(10_000, wave);
    return [ann.link.bytesUp - before[0], bob.link.bytesDown - before[1]];
  }
  const [plain, aimed] = [await traffic(at), await traffic(controller)];
  for (const way of [0, 1]) expect((aimed[way] - plain[way]) / 300).toBeLessThan(0.2);
});

test("a rider's aim and an NPC's turn with their deck, and an NPC's turns with a teleport", async () => {
  const kinds = { floor: FLOOR_KIND, deck: { shape: box(8, 0.2, 8), carries: true } };
  const objects = { floor: FLOOR, deck: { kind: 'deck', position: [0, 0.1, 0] } } as const;
  const sim = await start(defineWorld({ kinds, objects, spawns: [[0, 0.2, 0]] }));
  const [ann, bob] = [await enter(sim), await enter(sim)];
  const npc = sim.server.addNpc('guide', { place: [0, 0.2, 0] });
  const right = { ...at(HAND), aim: { origin: HAND, direction: [1, 0, 0] } };
  ann.room.on('carried', () => {
    const { position, rotation } = ann.poses.right;
    ann.pose({ right: { position, rotation, aim: { origin: position, direction: turned([1, 0, 0], rotation) } } });
  });
  ann.pose({ right });
  npc.setPose({ right });
  await sim.run(300);
  await ann.during(2000, (share) =>
    sim.server.objects.get('deck')?.move({ position: [0, 0.1, 0], rotation: yaw((share * Math.PI) / 2) }),
  );
  await sim.run(600);
  for (const { players } of [sim.server, bob.room, await sim.join()])
    for (const id of [ann.id, npc.id]) expectNear(players.get(id)?.right?.aim.direction, [0, 0, -1], 0.02);
  npc.teleport({ position: [9, 0, 0], rotation: yaw(Math.PI) });
  await sim.run(600);
  for (const { players } of [sim.server, bob.room])
    expectNear(players.get(npc.id)?.right?.aim.direction, [-1, 0, 0], 0.02);
});

test("a walking NPC's aim outlasts a crash", async () => {
  const sim = await start(yard());
  await enter(sim);
  const npc = sim.server.addNpc('guide', { place: [0, 0, 5] });
  const position = plus(HAND, [0, 0, 5]);
  npc.setPose({ right: { ...at(position), aim: { origin: position, direction: [0, 1, 0] } } });
  npc.walkTo([0, 0, 20]);
  await sim.run(1000);
  sim.crash();
  await sim.run(2000);
  expectNear(sim.server.players.get(npc.id)?.right?.aim.direction, [0, 1, 0], HALF_DEGREE);
});

test('an origin that is far away or behind a wall is put at the hand, and a senseless aim is dropped', async () => {
  const sim = await start(yard());
  const [eve, bob] = [await enterForger(sim), await enter(sim)];
  const direction = [1, 0, 0];
  eve.pose({ right: { ...at(HAND), aim: { origin: [0, 1.2, 20], direction } } });
  await sim.run(400);
  for (const { players } of [sim.server, bob.room]) expectAim(players.get(eve.id)?.right, { origin: HAND, direction });

  await eve.walk([0, 0, -1.5], 1000);
  const origin = [0, 1.2, -1.9];
  eve.pose({ right: { ...at(origin), aim: { origin: [0, 1.2, -2.15], direction } } });
  await sim.run(400);
  expectAim(eve.onServer.right, { origin, direction });

  eve.edit = ({ packet }) => packet.poses[AIMS + 1].rotation.fill(0);
  await eve.move('left', [0, 1, -1.6], 200);
  await sim.run(400);
  for (const { players } of [sim.server, bob.room])
    expectAim(players.get(eve.id)?.right, { origin, direction: [0, 0, -1] });
});

test('a hand can still be spread into a place', async () => {
  const sim = await start(yard());
  const [ann] = [await enter(sim), await enter(sim)];
  await sim.run(200);
  expectNear(sim.server.spawn('orb', { ...ann.onServer.right }).position, HAND);
});
