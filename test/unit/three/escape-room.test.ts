import { expect, test } from 'vitest';
import { createKeypad, KEYS } from '../../../examples/escape-room/keypad.ts';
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
  ['top', [0, 1.5, -0.25]],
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

test.each(['mouse', 'finger', 'hand'])('a %s enters a code on the keys, and erases a slip', async (input) => {
  const { sim, sit, run } = await openDesks(40, 30, { world, rules } as never);
  const ann = await sit([1, -3], { hud: true, onButton: (button, down, hand) => keypad.onButton(button, down, hand) });
  const aim = { origin: [1, 1.3, -3.2], direction: [0, 0, -1] };
  const inHeadset = { xr: { poses: { left: { aim } } } };
  const keypad = createKeypad(
    ann.room as never,
    () => (input === 'hand' ? inHeadset : ann.view) as never,
    () => {},
  );
  sim.server.setSecret('code', '2719');
  await sim.settle(ann.room.use('keypad'));
  await run(300);
  async function press(key) {
    const { x, y } = KEYS.find(({ name }) => name === key);
    const point = [1 + x, 1.4 + y, -3.81];
    if (input === 'mouse') return ann.click(point);
    if (input === 'hand') {
      aim.origin = [point[0], point[1], -3.2];
      return keypad.onButton('grab', true, ann.room.hands.left as never);
    }
    // A finger lands with no move before it.
    ann.hover(point, { clientX: 0, clientY: 0 });
    await run(100);
    ann.finger('down');
    await run(60);
    ann.finger('up');
    await run(400);
  }

  for (const key of [...'2718', 'Backspace']) await press(key);
  expect(keypad.display()).toBe('2 7 1 _');
  for (const key of ['9', 'Enter']) await press(key);
  await run(300);
  expect([ann.room.objects.get('keypad').state, ann.room.data.score, keypad.text()]).toEqual(['open', 100, null]);
});
