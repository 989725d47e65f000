import { simulate } from 'handhold/testing';
import { expect, test } from 'vitest';
import { createDial } from '../../../examples/escape-room/dial.ts';
import { rules } from '../../../examples/escape-room/rules.ts';
import { world } from '../../../examples/escape-room/world.ts';
import { openDesks } from './desk.ts';

const FACING_BACK = [0, 1, 0, 0];

async function sitWithKey() {
  const desks = await openDesks(40, 30, { world, rules } as never);
  const ann = await desks.sit([-1, 2.2], { hud: true });
  await ann.click('key');
  expect(ann.room.hands.right.held).toBe('key');
  return { ...desks, ann, me: desks.sim.server.players.get(ann.room.me.id) };
}

test.each([
  ['front', [0.25, 1.2, -0.275]],
  ['top', [0.25, 1.26, -0.25]],
  ['very edge', [0.305, 1.2, -0.275]],
])('a drag that starts on the %s of the valve keeps the key in the hand', async (_, spot) => {
  const { ann, me, run } = await sitWithKey();
  me.teleport({ position: [0, 0, -1], rotation: FACING_BACK });
  await run(500);
  ann.hover(spot);
  await run(300);
  const { prompt } = ann.view.hud;
  ann.down();
  await run(600, () => ann.nudge(10, -3));
  ann.up();
  await run(600);
  expect([prompt, ann.room.hands.right.held, ann.view.hud.notices]).toEqual([
    expect.stringContaining('Put the key down to move the valve'),
    'key',
    [],
  ]);
});

test('a click on the note from too far says so, and keeps the key in the hand', async () => {
  const { ann } = await sitWithKey();
  await ann.click('note');
  expect([ann.view.hud.prompt, ann.room.hands.right.held]).toEqual(['Go closer to the note.', 'key']);
});

test('the note says to come closer from the far end of the cell too', async () => {
  const { sit } = await openDesks(40, 30, { world, rules } as never);
  const ann = await sit([-3, 3.6], { hud: true });
  await ann.click('note');
  expect(ann.view.hud.prompt).toBe('Go closer to the note.');
});

test.each([
  ['controllers', 'flickRight'],
  ['touch', 'grab'],
] as const)('with %s, the dial enters a code and erases a slip in its last digit', async (input, turn) => {
  const sim = await simulate(world, { rules });
  const room = await sim.join();
  const dial = createDial(room, () => input);
  sim.server.players.get(room.me.id).teleport([1, 0, -3]);
  sim.server.setSecret('code', '2719');
  await sim.run(300);
  await sim.settle(room.use('keypad'));
  await sim.run(300);
  function press(label) {
    for (let i = 0; i < 11 && !dial.text().includes(`Dial: [${label}]`); i++) dial.onButton(turn, true);
    dial.onButton('interact', true);
  }

  for (const label of [...'2718', 'Erase']) press(label);
  expect(dial.text()).toContain('Code: 2 7 1 _');
  for (const label of ['9', 'Try']) press(label);
  await sim.run(300);
  expect([room.objects.get('keypad').state, room.data.score, dial.text()]).toEqual(['open', 100, null]);
});
