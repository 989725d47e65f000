import { expect, test } from 'vitest';
import { demoWords } from '../../../demo/client/words.ts';
import { openDesks } from './desk.ts';

test("the bow's instruction stays after a change of hands, wherever the cursor is, and X drops the bow", async () => {
  const { sit, run, server } = await openDesks(40, 30);
  const words = {};
  const ann = await sit([4.6, -1.1], { hud: { words } });
  Object.assign(words, demoWords(ann.room));
  await ann.click('bow');
  await ann.key('KeyQ');
  for (const target of ['bow', 'string', [4.6, 1.8, -6]]) {
    ann.hover(target);
    await run(100);
    expect(ann.view.hud.prompt).toBe('[Drag] the orange knot back and let go · [X] lets go of the bow');
  }
  await ann.key('KeyX');
  expect(server('bow').heldBy).toBe(null);
});
