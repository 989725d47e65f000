import { box, defineWorld, sphere } from 'handhold';
import { expect, test } from 'vitest';
import { world as usual, wearHeadset } from './wearer.ts';

const toggle = { state: 'up', actions: { up: { next: 'down' }, down: { next: 'up' } } } as const;

/** The wearer stands at [2, 0, 3] and faces a lever. Nothing else is in their hands' way. */
function faceLever(use = {}, objects = {}) {
  const {
    kinds,
    spawns,
    objects: { floor },
  } = usual.definition;
  return wearHeadset({
    world: defineWorld({
      kinds: {
        ...kinds,
        lever: { shape: box(0.1, 0.3, 0.1), use: { ...toggle, ...use } },
        drone: { shape: sphere(0.3), target: {} },
      },
      objects: { floor, lever: { kind: 'lever', position: [2, 1.5, 1.8] }, ...objects },
      spawns,
      lock: { players: false },
    }),
  });
}

async function press({ run, right }, button, ms = 60) {
  right.updateButtonValue(button, 1);
  await run(ms);
  right.updateButtonValue(button, 0);
  await run(300);
}

const lever = ({ watcher }) => watcher.objects.get('lever').state;

test('the trigger uses what is prompted within a frame, and a squeeze does not', async () => {
  const wearer = await faceLever();
  await press(wearer, 'squeeze', 400);
  expect(lever(wearer)).toBe('up');
  wearer.right.updateButtonValue('trigger', 1);
  await wearer.run(12);
  expect([wearer.room.objects.get('lever').state, lever(wearer)]).toEqual(['down', 'up']);
  await wearer.run(300);
  expect([lever(wearer), wearer.refusals]).toEqual(['down', []]);
});

test('the trigger works what is in the hand before what is prompted', async () => {
  const { table, torch } = usual.definition.objects;
  const wearer = await faceLever({}, { table, torch: { ...torch, position: [2.25, 1.05, 2.5] } });
  await wearer.lift();
  await press(wearer, 'trigger');
  expect([wearer.interactions, lever(wearer)]).toEqual([['torch'], 'up']);
});

test.each([
  [300, 'up', ['HoldTooShort']],
  [600, 'down', []],
])('a trigger held for %i ms of a 500 ms hold leaves the lever %s', async (ms, state, refusals) => {
  // The action is still running when the longer press ends.
  const wearer = await faceLever({ holdMs: 500, actions: { up: { next: 'down', durationMs: 600 } } });
  await press(wearer, 'trigger', ms);
  await wearer.run(1000);
  expect([lever(wearer), wearer.refusals]).toEqual([state, refusals]);
});

test('the other trigger neither restarts nor cancels a hold, and the system menu cancels it', async () => {
  const wearer = await faceLever({ holdMs: 800 });
  wearer.left.updateButtonValue('trigger', 1);
  await wearer.run(100);
  await press(wearer, 'trigger', 100);
  expect(wearer.room.using.progress).toBeGreaterThan(0.55);
  wearer.headset.setVisibility('visible-blurred');
  await wearer.run(1000);
  expect(lever(wearer)).toBe('up');
});

test.each([
  [0, 20, 'down'],
  [500, 20, 'up'],
  [500, 700, 'down'],
])('with a hold of %i ms, a pinch of %i ms leaves the lever %s', async (holdMs, ms, state) => {
  const wearer = await faceLever({ holdMs });
  const { device } = wearer.headset;
  device.primaryInputMode = 'hand';
  await wearer.run(200);
  device.hands.right.updatePinchValue(1);
  await wearer.run(ms);
  device.hands.right.updatePinchValue(0);
  await wearer.run(1000);
  expect(lever(wearer)).toBe(state);
});

test('an approach glides the rig to its place, and stops where it is interrupted', async () => {
  const wearer = await faceLever({ approach: { to: [0.6, -1.5, 0.4], durationMs: 800 } });
  const { room, watcher, run } = wearer;
  const seen = () => [...watcher.players.get(room.me.id).head.position];
  await press(wearer, 'trigger', 100);
  room.cancelUse();
  await run(800);
  expect(seen()).toEqual([2.3, 1.6, 2.6].map((value) => expect.closeTo(value, 1)));
  await press(wearer, 'trigger', 1000);
  expect([seen(), lever(wearer)]).toEqual([[2.6, 1.6, 2.2].map((value) => expect.closeTo(value, 2)), 'down']);
});

test('B locks and unlocks, and a flick switches targets while locked and turns otherwise', async () => {
  const drones = { ahead: { kind: 'drone', position: [2, 3, -3] }, aside: { kind: 'drone', position: [4, 3, -3] } };
  const wearer = await faceLever({}, drones);
  const { room, watcher, rig, right, run } = wearer;
  const seen = () => [watcher.players.get(room.me.id).lockTarget, rig[0] === 1 ? 'straight' : 'turned'];
  async function flick() {
    right.updateAxes('thumbstick', 1, 0);
    await run(100);
    right.updateAxes('thumbstick', 0, 0);
    await run(300);
  }
  await press(wearer, 'b-button');
  expect(seen()).toEqual(['ahead', 'straight']);
  await flick();
  expect(seen()).toEqual(['aside', 'straight']);
  await press(wearer, 'b-button');
  await flick();
  expect(seen()).toEqual([null, 'turned']);
});

test('in a world with no targets, B asks for nothing', async () => {
  const wearer = await wearHeadset();
  await press(wearer, 'b-button');
  expect(wearer.refusals).toEqual([]);
});
