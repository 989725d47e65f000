import { expect, onTestFinished, test } from 'vitest';
import { describeInChromium } from './chromium.ts';
import { overlaps, serveGame } from './games.ts';
import { openDemo } from './pages.ts';

declare const room, view, stage;

describeInChromium('the starter, served by workerd', () => {
  test('on phones, two players see each other, nothing is covered, and the score outlasts a reload and a leaver', async () => {
    const { server, close } = await serveGame('tools/cli/init/template');
    onTestFinished(close);
    const ann = await openDemo(`${server.url}/?name=Ann`, { touch: true, width: 390, height: 700 });
    const bob = await openDemo(`${server.url}/?name=Bob`, { touch: true, width: 640, height: 320 });

    for (const { page, frames } of [ann, bob]) {
      await page.evaluate(() =>
        view.hud.notify('A notice that is long enough to reach from one side to the other', 1e5),
      );
      await frames(2);
      expect(await overlaps(page, '#microphone')).toEqual([]);
      const inView = await page.evaluate(() => {
        const other = [...room.players.values()].find(({ id }) => id !== room.me.id).head;
        return [other, ...['ball', 'northTarget', 'southTarget'].map((id) => room.objects.get(id))].map(
          ({ position }) =>
            view.rig.position
              .clone()
              .fromArray(position)
              .project(stage.camera)
              .toArray()
              .every((at) => Math.abs(at) < 1),
        );
      });
      expect(inView).toEqual([true, true, page === ann.page, page === bob.page]);
    }

    async function press(id, holdMs) {
      await ann.hover(await ann.page.evaluate((object) => [...room.objects.get(object).position], id));
      await ann.page.mouse.down();
      await ann.page.waitForTimeout(holdMs);
      await ann.page.mouse.up();
    }
    await press('ball', 0);
    await ann.until(() => room.hands.right.held === 'ball');
    await press('northTarget', 1200);
    await bob.until(() => room.data.score === 1);
    await bob.reload();
    expect(await bob.page.evaluate(() => [room.me.id, room.players.size, room.data.score])).toEqual([bob.id, 2, 1]);

    await press('leftBlock', 0);
    await bob.until(() => room.objects.get('leftBlock').heldBy);
    await ann.page.evaluate(() => room.leave());
    await bob.page.getByText('Ann has left.').waitFor();
    expect(await bob.page.evaluate(() => room.objects.get('leftBlock').heldBy)).toBeNull();
    expect([ann.errors, bob.errors]).toEqual([[], []]);
  });
});
