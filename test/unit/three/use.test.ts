import { Box3, type Mesh, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { openDesks } from './desk.ts';

async function faceVault(z) {
  const desks = await openDesks();
  const desk = await desks.sit([-2.9, z]);
  desk.view.rig.rotation.y = Math.PI / 2;
  await desks.run(200);
  return { ...desks, desk };
}

const isOutlined = ({ view, scene }, id) =>
  scene.getObjectsByProperty('geometry', (view.meshOf(id) as Mesh).geometry).length > 1;

test('what is prompted is outlined, E uses it, and its plain mesh takes the shape of its new state', async () => {
  const { desk, run, server } = await faceVault(2.35);
  const size = () => new Box3().setFromObject(desk.view.meshOf('door')).getSize(new Vector3());
  desk.hover([-4, 2.5, 2.35]);
  await run(100);
  expect([isOutlined(desk, 'door'), isOutlined(desk, 'lever'), size().x]).toEqual([
    true,
    false,
    expect.closeTo(0.06, 2),
  ]);
  await desk.key('KeyE');
  await run(200);
  expect([server('door').state, isOutlined(desk, 'door'), size().x]).toEqual(['inward', false, expect.closeTo(1, 2)]);
});

test('a click uses what is under the cursor, though something else is prompted', async () => {
  const { desk, server } = await faceVault(2.35);
  await desk.click('lever');
  expect([server('lever').state, server('door').state]).toEqual(['down', 'shut']);
  expect([isOutlined(desk, 'lever'), isOutlined(desk, 'door')]).toEqual([true, false]);
});

test('a hold needs the mouse button down throughout, and a click with the key in hand opens the strong door', async () => {
  const { desk, run, server } = await faceVault(0);
  await desk.click('scanner', 900);
  await run(600);
  expect([server('glass').state, desk.refusals]).toEqual(['shut', ['HoldTooShort']]);
  await desk.click('scanner', 1300);
  expect(desk.view.meshOf('glass')).toBeNull();

  await desk.click('key');
  await desk.key('KeyD', 250);
  await desk.click('strongDoor');
  expect([server('strongDoor').state, server('key').heldBy]).toEqual(['open', desk.room.me.id]);
});

test('an approach glides the player to its place, and the use outlasts the click', async () => {
  const { desk, sim, server } = await faceVault(0.3);
  await desk.click('safe');
  const { id } = desk.room.me;
  expect([...sim.server.players.get(id).head.position]).toEqual([-2.89, 1.6, 0.97].map((at) => expect.closeTo(at, 2)));
  expect(server('safe').usedBy).toBe(id);
});

test('V locks and unlocks, and the brackets switch targets', async () => {
  const { sim, run, sit } = await openDesks();
  const desk = await sit([0, 1.1]);
  desk.view.rig.rotation.y = -Math.PI / 2;
  await run(400);
  const locks = [];
  for (const code of ['KeyV', 'BracketLeft', 'KeyV']) {
    await desk.key(code);
    locks.push(sim.server.players.get(desk.room.me.id).lockTarget);
  }
  expect(locks).toEqual(['drone1', 'drone3', null]);
});

test("a ball that is tossed to the demo's robot comes back to the hand", async () => {
  const { sim, run, sit, server } = await openDesks();
  const desk = await sit([0.2, 1.5]);
  const robot = sim.server.npcs.get('robot');
  await desk.click('ball');
  await desk.click(robot.head.position);
  await run(400);
  expect(server('ball').heldBy).toBe(robot.id);
  await run(2200);
  expect(server('ball').heldBy).toBe(desk.room.me.id);
});
