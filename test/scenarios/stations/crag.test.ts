import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { rules } from '../../../demo/rules.ts';
import { FOOT, LEDGE, LINE } from '../../../demo/stations/crag/world.ts';
import { world } from '../../../demo/world.ts';
import { openDesks } from '../../unit/three/desk.ts';
import { walkInHeadset } from '../../unit/xr/walkers.ts';
import { expectNear, plus } from '../support.ts';

const [X, , FACE] = FOOT;

async function headsetAt(position) {
  const ann = await walkInHeadset(world, { rules, link: { latencyMs: 100 }, frameHz: 60 });
  ann.onServer.teleport({ position, rotation: [0, 0, 0, 1] });
  await ann.run(600);
  return ann;
}

test('at 200 ms a headset climbs on to the ledge and rides the zip line, whose trolley then goes back', async () => {
  const ann = await headsetAt([X, 0, FACE + 0.4]);
  async function take(side, at) {
    await ann.reach(side, at, 250);
    await ann.run(120);
    ann.press(side, true);
    await ann.run(30);
    ann.press(side === 'left' ? 'right' : 'left', false);
  }
  for (const side of ['right', 'left', 'right']) {
    await take(side, [0, 1.95, -0.37]);
    await ann.reach(side, [0, 1.15, -0.37], 500);
  }
  await ann.run(200);
  ann.press('right', false);
  await ann.run(1500);
  expect(ann.feet()[1]).toBeCloseTo(LEDGE);

  await take('left', plus(LINE.start, ann.feet(), -1));
  await ann.run(3400);
  expect([ann.onServer.climbing, ann.feet()[2]]).toEqual(['trolley', expect.closeTo(1.3, 0)]);
  // She never lets go.
  await ann.run(9000);
  expect([ann.room.me.climbing, ann.feet()[1]]).toEqual([null, expect.closeTo(0)]);
  expectNear(ann.room.objects.get('trolley').position, LINE.start, 0.01);
  expect([ann.sim.asleep, ann.corrections]).toEqual([true, []]);
});

test('the ledge is shut at the back and at both sides', async () => {
  const ann = await headsetAt([X, LEDGE, FACE - 0.6]);
  for (const way of [
    [-1, 0],
    [0, -1],
    [1, 0],
  ])
    await ann.walk(way, 1200);
  expectNear(ann.feet(), [X + 0.65, LEDGE, FACE - 1.05], 0.02);
});

test.for([
  ['over a wall', [-3, 0, 2.5], [0, 10, 3]],
  ['into the strongroom', [-3, 0, -0.7], [-1.6, 10, 0]],
])('a player who is thrown %s is brought back', async ([, from, velocity]) => {
  const ann = await headsetAt(from);
  ann.onServer.push(velocity);
  await ann.run(4000);
  expectNear(ann.feet(), [-1.4, 0, 1.5], 0.02);
});

describe.for(['mouse', 'touch'])('by %s', (input) => {
  const verb = input === 'mouse' ? '[Click]' : '[Tap]';

  async function deskAt(place) {
    const desks = await openDesks(75, 60);
    onTestFinished(() => desks.sim.dispose());
    const ann = await desks.sit(place, { hud: true });
    await vi.dynamicImportSettled();
    ann.room.on('corrected', () => ann.refusals.push('corrected'));
    async function click(target) {
      if (input === 'mouse') return ann.click(target);
      ann.hover(target);
      ann.finger('down');
      await desks.run(60);
      ann.finger('up');
      await desks.run(800);
    }
    return { ...desks, ann, click, eyes: ann.room.me.head.position };
  }

  test('a player climbs up, across and down to the ground', async () => {
    const { ann, click, eyes, run } = await deskAt([X - 0.3, FACE + 0.3]);
    const pull = (right, up) => click([eyes[0] + right, eyes[1] + up, FACE]);
    for (const _ of [1, 2]) await pull(0, 0);
    expectNear(eyes, [X - 0.3, 2.8, FACE + 0.57], 0.05);
    expect(ann.view.hud.prompt).toContain(`${verb} higher, lower or to one side to climb`);
    await pull(0.5, 0);
    expectNear(eyes, [X + 0.2, 2.8, FACE + 0.57], 0.06);
    await pull(0, -0.35);
    expect(eyes[1]).toBeCloseTo(2.05, 1);
    await pull(0, -0.35);
    await run(500);
    expect([ann.room.me.climbing, eyes[1], ann.refusals]).toEqual([null, expect.closeTo(1.6), []]);
  });

  test('a player is told to go closer, climbs on to the ledge and rides the zip line', async () => {
    const { ann, click, eyes, run, sim, server } = await deskAt([X, FACE + 1.1]);
    await click([X, 0.4, FACE]);
    if (input === 'mouse') expect(ann.view.hud.prompt).toBe('Go closer to climb the climbing wall');
    for (let clicks = 0; clicks < 4 && eyes[1] < LEDGE; clicks++) await click([X, eyes[1] + 0.05, FACE]);
    await run(1000);
    expect([ann.room.me.climbing, eyes[1]]).toEqual([null, expect.closeTo(LEDGE + 1.6)]);
    await ann.key('ArrowLeft', 1570);
    await ann.key('ArrowUp', 300);
    await click('trolley');
    await run(2400);
    expect([ann.room.me.climbing, eyes[2]]).toEqual(['trolley', expect.closeTo(1.2, 0)]);
    await run(9000);
    expect([eyes[1], server('trolley').travel, sim.asleep, ann.refusals]).toEqual([expect.closeTo(1.6), 0, true, []]);
  });

  test('a player sits, is dealt cards, plays one, and is told how to get up', async () => {
    const { ann, click, eyes, server } = await deskAt([1.6, 3.5]);
    await click([1.98, 0.6, 2.6]);
    expectNear(eyes, [2.03, 1.38, 2.6], 0.01);
    await click('deck');
    const [card] = [...ann.room.objects.values()].filter(({ kind }) => kind === 'card');
    await click(card.id);
    await ann.key('KeyE');
    await click([2.7, 0.9, 2.4]);
    expect(server(card.id)).toMatchObject({ heldBy: null, data: { played: true } });
    expectNear(server(card.id).position, [2.7, 0.93, 2.4], 0.04);
    await click([6, 2.5, 3.5]);
    expect(ann.view.hud.prompt).toBe(`${input === 'mouse' ? '[WASD]' : '[Stick]'} gets you up`);
    await ann.key('KeyW', 100);
    expect([ann.room.me.sittingOn, eyes[1], ann.refusals]).toEqual([null, expect.closeTo(1.6), []]);
  });
});

test.for(['eastChair', 'northChair', 'westChair'])('a headset plays a card from %s, and gets up', async (id) => {
  const ann = await headsetAt([3.7, 0, 3.3]);
  const { room } = ann;
  const point = (at) => {
    const [x, y, z] = plus(at, ann.rig.slice(12), -1);
    return [ann.rig[0] * x + ann.rig[2] * z, y, ann.rig[8] * x + ann.rig[10] * z];
  };
  async function trigger(target) {
    await ann.reach('right', point(plus(room.objects.get(target).position, [0, 0.03, 0])), 300);
    await ann.run(100);
    for (const down of [true, false]) {
      ann.press('right', down, 'select');
      await ann.run(300);
    }
  }
  void room.sit(id);
  await ann.run(600);
  await trigger('deck');
  const cards = [...room.objects.values()].filter(({ kind }) => kind === 'card');
  await trigger(cards[1].id);
  expect([room.me.sittingOn, cards.map(({ data }) => data.played)]).toEqual([id, [false, true, false]]);
  await ann.walk([0, -1], 100);
  await ann.run(800);
  expect([room.me.sittingOn, ann.feet()[1], ann.corrections]).toEqual([null, expect.closeTo(0), []]);
});
