import { quat } from 'gl-matrix';
import { sphere } from 'handhold';
import { expect, test } from 'vitest';
import { at, enter, expectNear, yaw } from '../support.ts';
import { onFloor, stage } from './stage.ts';

const world = onFloor({
  kinds: { ball: { shape: sphere(0.05), body: { mass: 0.2 }, grab: {} } },
  objects: { ball: { kind: 'ball', position: [0, 0.05, -1] } },
  holsters: { hip: { position: [0.25, -0.65, 0] } },
});
const radians = (degrees) => (degrees * Math.PI) / 180;
const hip = (degrees) => [0.25 * Math.cos(radians(degrees)), 0.95, -0.25 * Math.sin(radians(degrees))];
const looking = (left, down = 0) => ({ head: at([0, 1.6, 0], quat.rotateX([], yaw(radians(left)), -radians(down))) });

async function armed() {
  const set = await stage(world);
  const { sim, ann, bob, object } = set;
  object('ball').attach(ann.id, 'hip');
  await sim.run(300);
  function expectHeading(degrees, rooms = [sim.server, ann.room, bob.room]) {
    for (const room of rooms) {
      expect(room.players.get(ann.id).heading).toBeCloseTo(radians(degrees), 2);
      expectNear(room.objects.get('ball').position, hip(degrees), 0.003);
    }
  }
  return { ...set, expectHeading };
}

test('a holster stays put under a look down at it, for everyone, and is used from there', async () => {
  const { sim, ann, object, rest, letGo, takeAt, expectHeading } = await armed();
  await ann.during(400, (t) => ann.pose(looking(-45 * t, 60 * t)));
  await rest();
  expectHeading(0);
  await takeAt(ann, 'right', 'ball', hip(0));
  await letGo();
  await sim.run(300);
  expect(object('ball').socket).toBe('hip');
});

test('the body ignores a short look aside, and follows a long one', async () => {
  const { sim, ann, rest, expectHeading } = await armed();
  await ann.during(500, (t) => ann.pose(looking(60 * Math.sin(Math.PI * t))));
  await sim.run(1000);
  expectHeading(0);
  await ann.during(300, (t) => ann.pose(looking(60 * t)));
  await rest();
  expectHeading(60);
});

test('a head that turns right round while looking down drags the body, which others see turn smoothly', async () => {
  const { sim, ann, bob, expectHeading } = await armed();
  const seen = [];
  await ann.during(2000, (t) => {
    ann.pose(looking(300 * t, Math.min(60, 600 * t)));
    seen.push(bob.room.players.get(ann.id).heading);
  });
  await sim.run(1000);
  expectHeading(300 - 75 - 360);
  expect(Math.min(...seen.slice(1).map((heading, i) => Math.cos(heading - seen[i])))).toBeGreaterThan(Math.cos(0.06));
});

test('a snap turn and a teleport with a rotation take the body along at once', async () => {
  const { sim, ann, expectHeading } = await armed();
  ann.pose(looking(30), { jumped: true });
  await sim.run(20);
  expectHeading(30, [ann.room]);
  await sim.run(350);
  expectHeading(30);
  ann.onServer.teleport({ position: [0, 0, 0], rotation: yaw(radians(-90)) });
  expectHeading(-90, [sim.server]);
  // As an adapter does when it hears of the move.
  Object.assign(ann.poses, looking(-90));
  await sim.run(400);
  expectHeading(-90);
});

test('the heading is the same for a late joiner, after a sleep and after a restart', async () => {
  const { sim, ann, bob, rest, expectHeading } = await armed();
  ann.pose(looking(100), { jumped: true });
  await ann.during(400, (t) => ann.pose(looking(100 - 45 * t, 60 * t)));
  await rest();
  await sim.evict();
  expectHeading(100);
  const late = await enter(sim);
  expectHeading(100, [late.room]);
  await sim.crash();
  await sim.run(3000);
  expectHeading(100, [sim.server, ann.room, bob.room, late.room]);
});

test("an NPC's body turns with its head", async () => {
  const { sim, bob } = await armed();
  const npc = sim.server.addNpc('guard');
  npc.setPose(looking(40));
  await sim.run(500);
  for (const room of [sim.server, bob.room]) expect(room.players.get(npc.id).heading).toBeCloseTo(radians(40), 2);
});
