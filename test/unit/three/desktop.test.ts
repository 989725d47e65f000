import { vec3 } from 'gl-matrix';
import { box, defineWorld } from 'handhold';
import { showRoom } from 'handhold/three';
import { PerspectiveCamera, Scene, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { openDesks } from './desk.ts';

test.each([
  [0, 90],
  [75, 90],
  [5, 10],
])(
  'two players at %i ms one way and %i Hz throw a ball back and forth with one click each',
  async (latencyMs, frameHz) => {
    const { run, sit, server } = await openDesks(latencyMs, frameHz);
    const players = [await sit([0.2, 1.2]), await sit([0, -3])];
    players[1].view.rig.rotation.y = Math.PI;
    await players[0].click('ball');
    for (const [turn, holdMs] of [60, 60, 700, 1200].entries()) {
      const [thrower, catcher] = turn % 2 ? [players[1], players[0]] : players;
      expect(server('ball').heldBy).toBe(thrower.room.me.id);
      await thrower.click([...catcher.room.me.head.position], holdMs);
      await run(800);
      expect(server('ball').heldBy, `throw ${turn}`).toBe(catcher.room.me.id);
    }
    expect(players.flatMap(({ refusals }) => refusals)).toEqual([]);
  },
);

test('a click within reach puts the object down there, and a click on a socket seats it', async () => {
  const { run, sit, server } = await openDesks();
  const desk = await sit([-3.3, -2.4]);
  await desk.click([-3.45, 0.94, -3]);
  await desk.click([-3.7, 0.9, -3.1]);
  await run(500);
  expect(server('piston').heldBy).toBeNull();
  expect(vec3.distance(server('piston').position, [-3.7, 0.97, -3.1])).toBeLessThan(0.15);
  await desk.click('piston');
  await desk.click('cylinder');
  expect(server('piston').attachedTo).toBe('cylinder');
});

test.each([-2.5, -1.2])('standing at z = %d, dragging turns a wheel and pulls a drawer', async (z) => {
  const { run, sit, server } = await openDesks();
  const desk = await sit([-3.9, z]);
  const rim = (angle) => [-4 + 0.18 * Math.sin(angle), 1.4 + 0.18 * Math.cos(angle), -3.28];
  desk.hover(rim(0));
  desk.down();
  for (let step = 1; step <= 60; step++) {
    desk.hover(rim((step * 3 * Math.PI) / 60));
    await run(25);
  }
  await run(100);
  desk.up();
  await run(200);
  expect(server('valve')).toMatchObject({ heldBy: null, travel: expect.closeTo(3 * Math.PI, 0.5) });

  const other = await sit([-2.7, z + 0.5]);
  other.hover([-2.55, 0.75, -2.77]);
  other.down();
  await run(100);
  other.hover([-2.55, 0.75, -2.47]);
  await run(300);
  other.up();
  await run(200);
  expect(server('drawer').travel).toBeCloseTo(0.3, 1);
  expect([...desk.refusals, ...other.refusals]).toEqual([]);
});

test.each([-0.2, 1.5])('standing at z = %d, a drag puts both hands on a wheel that needs them', async (z) => {
  const handle = { type: 'wheel', axis: [0, 0, 1], bothHands: true };
  const world = defineWorld({
    kinds: { floor: { shape: box(9, 0.2, 9) }, valve: { shape: box(0.6, 0.12, 0.05), grab: { hands: 2 }, handle } },
    objects: { floor: { kind: 'floor', position: [0, -0.1, 0] }, valve: { kind: 'valve', position: [0, 1.3, -1] } },
  });
  const { run, sit, server } = await openDesks(40, 90, { world });
  const desk = await sit([0, z]);
  const end = (angle) => [0.25 * Math.cos(angle), 1.3 + 0.25 * Math.sin(angle), -0.975];
  desk.hover(end(0));
  desk.down();
  for (let step = 1; step <= 60; step++) {
    desk.hover(end(step / 10));
    await run(25);
  }
  await run(100);
  desk.up();
  await run(200);
  expect(server('valve')).toMatchObject({ heldBy: null, travel: expect.closeTo(6, 0.5) });
  expect(desk.refusals).toEqual([]);
});

test('a click that just misses a thin object takes it', async () => {
  const { sit, server } = await openDesks();
  const desk = await sit([3.9, -1.2]);
  await desk.click([3.9, 0.9, -2.33]);
  expect(server('arrow2').heldBy).toBe(desk.room.me.id);
});

test('a click presses a button once', async () => {
  const { sit, server } = await openDesks();
  await (await sit([-2.5, -2])).click('amberButton');
  expect(server('amberButton').data.lit).toBe(true);
});

test('R adds the second hand, the wheel stretches and Shift steers', async () => {
  const { run, sit, server } = await openDesks();
  const desk = await sit([0.5, 1]);
  await desk.click('die');
  await desk.key('KeyR');
  expect(server('die').heldWith).toEqual(['right', 'left']);
  for (let i = 0; i < 6; i++) desk.wheel(-100);
  await run(400);
  expect(server('die').scale).toBeCloseTo(Math.exp(0.6), 1);
  const before = [...server('die').rotation];
  desk.nudge(0, -120, { shiftKey: true });
  await run(400);
  expect(Math.abs(server('die').rotation.reduce((sum, value, i) => sum + value * before[i], 0))).toBeLessThan(0.99);
  await desk.key('KeyX');
  expect(server('die').heldBy).toBeNull();
});

test('X lets go with both hands during a transfer that fails', async () => {
  const { sim, run, sit, server } = await openDesks(40, 90, undefined, true);
  const desk = await sit([0.5, 1]);
  await desk.click('die');
  await desk.key('KeyR');
  sim.server.transfer([sim.server.players.get(desk.room.me.id)], 'shut');
  await run(200);
  expect(desk.room.objects.has('die')).toBe(false);
  await desk.key('KeyX');
  await run(1000);
  expect(server('die').heldBy).toBeNull();
});

test('the rifle fires where the cursor is', async () => {
  const { run, sit, server } = await openDesks();
  const desk = await sit([2.45, -1.2]);
  await desk.click([2.4, 0.94, -2.21]);
  await desk.key('KeyR');
  expect(server('rifle').heldWith).toHaveLength(2);
  await run(600, () => desk.hover('target'));
  await desk.key('KeyE');
  expect(server('target').data.hits).toBe(1);
});

test('one hand holds the bow while the other draws and shoots', async () => {
  const { run, sit, server } = await openDesks();
  const desk = await sit([4.6, -1.2]);
  await desk.click('bow');
  await desk.key('KeyQ');
  desk.hover('string');
  await run(50);
  desk.down();
  await run(400, () => desk.nudge(5, 5));
  await run(200);
  expect(server('string').travel).toBeGreaterThan(0.2);
  desk.up();
  await run(400);
  expect(server('arrow').attachedTo).not.toBe('string');
  expect(server('arrow').position[2]).toBeLessThan(-3.5);
});

test('a spear that is thrown at the target lands point first', async () => {
  const { run, sit, server } = await openDesks();
  const desk = await sit([3.4, -1.2]);
  await desk.click('spear');
  await desk.click([3.9, 1.5, -6.1]);
  await run(300);
  expect(server('spear').attachedTo).toBe('target');
});

test('H holsters and draws, and G offers', async () => {
  const { sit, server } = await openDesks();
  const desk = await sit([0.5, 1.1]);
  await desk.click('mallet');
  await desk.key('KeyH');
  expect(server('mallet')).toMatchObject({ heldBy: null, socket: 'hip' });
  await desk.key('KeyH');
  await desk.key('KeyG');
  expect(server('mallet')).toMatchObject({ heldBy: desk.room.me.id, offeredTo: 'anyone' });
});

test('walking stops at a wall with the crate still in hand, and leaving the window keeps it there', async () => {
  const { sim, run, sit, server } = await openDesks();
  const desk = await sit([0.9, -2.2]);
  await desk.click('crate');
  desk.view.rig.rotation.y = 0.1;
  await desk.key('KeyD', 300);
  desk.blur();
  await run(1500);
  expect(server('crate').heldBy).toBe(desk.room.me.id);
  await desk.key('KeyX');
  await desk.key('KeyW', 3000);
  const { position } = sim.server.players.get(desk.room.me.id).head;
  expect(position[2]).toBeLessThan(-6);
  expect(vec3.distance(position, desk.room.me.head.position)).toBeLessThan(0.5);
  expect(desk.room.me.head.position[2]).toBeGreaterThan(-6.3);
});

test('a page that is left alone lets the room sleep', async () => {
  const { sim, run, sit } = await openDesks();
  await sit([0, 2]);
  await sit([1, 2]);
  await run(5000);
  expect(sim.asleep).toBe(true);
});

test('a spawn that has a rotation faces the view that way', async () => {
  const { sim } = await openDesks();
  const room = await sim.join();
  await sim.run(100);
  const camera = new PerspectiveCamera();
  const canvas = Object.assign(new EventTarget(), { style: {}, ownerDocument: { defaultView: new EventTarget() } });
  showRoom(room, { renderer: { domElement: canvas, xr: {} }, scene: new Scene(), camera });
  const towardsTable = camera.getWorldPosition(new Vector3()).setY(0).negate().normalize();
  expect(camera.getWorldDirection(new Vector3()).angleTo(towardsTable)).toBeLessThan(0.001);
});
