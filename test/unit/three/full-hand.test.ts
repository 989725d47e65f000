import { box, defineWorld, sphere } from 'handhold';
import { expect, test } from 'vitest';
import { openDesks } from './desk.ts';

const world = defineWorld({
  kinds: {
    floor: { shape: box(30, 0.2, 30) },
    ball: { shape: sphere(0.08), body: { mass: 0.2, damping: 4 }, grab: {} },
    stone: { shape: sphere(0.08), grab: {} },
    bat: { shape: box(0.2, 0.2, 0.05), grab: {}, strike: { hits: ['puck'] } },
    puck: { shape: sphere(0.03), body: { mass: 0.1 } },
  },
  objects: {
    floor: { kind: 'floor', position: [0, -0.1, 0] },
    ball: { kind: 'ball', position: [0, 0.08, -1.5] },
    stone: { kind: 'stone', position: [-0.5, 1.2, -1] },
    bat: { kind: 'bat', position: [0.5, 1.2, -1] },
  },
});
const SPOT = [0.5, 0, -4];

async function holding(id, options?) {
  const desks = await openDesks(40, 60, { world });
  const desk = await desks.sit([0, 0], options);
  await desk.click(id);
  desk.hover(SPOT);
  await desks.run(100);
  return { ...desks, desk, holds: () => desks.server(id).heldBy === desk.room.me.id };
}

test.each([
  ['ball', 0],
  ['ball', 600],
  ['bat', 0],
])('with the %s in hand, a drag that starts %i ms after the press looks round', async (id, restMs) => {
  const { desk, run, holds } = await holding(id);
  desk.down();
  await run(restMs);
  for (let i = 0; i < 20; i++) {
    desk.nudge(5, 0);
    await run(20);
  }
  desk.up();
  await run(1000);
  expect(desk.view.rig.rotation.y).toBeCloseTo(-0.36, 1);
  expect(holds()).toBe(true);
});

test.each([
  ['ball', 'mouse', 50],
  ['ball', 'mouse', 380],
  ['ball', 'finger', 150],
  ['bat', 'mouse', 100],
])('with the %s in hand, a double click of a %s on the floor, %i ms apart, teleports', async (id, input, gapMs) => {
  const { desk, run, holds } = await holding(id);
  for (const waitMs of [gapMs, 1000]) {
    input === 'mouse' ? desk.down() : desk.finger('down');
    await run(60);
    input === 'mouse' ? desk.up() : desk.finger('up');
    await run(waitMs);
  }
  expect(desk.room.me.head.position[2]).toBeCloseTo(-4, 1);
  expect(holds()).toBe(true);
});

test.each([
  ['after the time for a second click', {}, 0, 500],
  ['as soon as the mouse moves on', {}, 40, 40],
  ['at once where there is no teleporting', { teleport: false }, 0, 0],
])('one click on the floor tosses to that spot %s', async (_, options, moved, waitMs) => {
  const { desk, run, server } = await holding('ball', options);
  desk.down();
  await run(60);
  desk.nudge(3, 0);
  desk.up();
  desk.nudge(moved, 0);
  await run(waitMs);
  expect(desk.room.hands.right.held).toBeNull();
  await run(900);
  expect(server('ball').position[2]).toBeLessThan(-2.5);
});

test('what a stalled page holds may be taken until it draws again', async () => {
  const { sim, desk, run, holds } = await holding('stone');
  const bob = await sim.join();
  const rotation = [0, 0, 0, 1];
  const position = [...desk.room.objects.get('stone').position];
  bob.setPose({ head: { position: [0, 1.6, -1], rotation }, right: { position, rotation } });
  await run(1500);
  const stall = async () => {
    sim.setFrames(desk.room, false);
    await sim.run(2000);
  };
  await stall();
  sim.setFrames(desk.room, true);
  await run(500);
  expect(await sim.settle(bob.hands.right.grab('stone'))).toMatchObject({ reason: 'Claimed' });
  expect(holds()).toBe(true);
  await stall();
  expect(await sim.settle(bob.hands.right.grab('stone'))).toMatchObject({ ok: true });
});

test('a stall keeps the grip after the room has restarted, too', async () => {
  const { sim, desk, run, holds } = await holding('stone');
  await sim.crash();
  await run(2000);
  await desk.click('stone');
  sim.link(desk.room).stall(3000);
  await run(4000);
  expect(holds()).toBe(true);
});
