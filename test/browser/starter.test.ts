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

    expect(await ann.page.evaluate(() => room.hands.right.grab('ball'))).toMatchObject({ ok: true });
    await ann.frames(30);
    await ann.page.evaluate(() => {
      const [from, to] = ['ball', 'northTarget'].map((id) => room.objects.get(id).position);
      const seconds = 0.5;
      const linear = [0, 1, 2].map((i) => (to[i] - from[i]) / seconds + (i === 1 ? 4.9 * seconds : 0));
      return room.hands.right.release({ linear });
    });
    await bob.until(() => room.data.score === 1);
    await bob.reload();
    expect(await bob.page.evaluate(() => [room.me.id, room.players.size, room.data.score])).toEqual([bob.id, 2, 1]);

    await ann.page.evaluate(async () => {
      await room.hands.right.grab('leftBlock');
      room.leave();
    });
    await bob.page.getByText('Ann has left.').waitFor();
    expect(await bob.page.evaluate(() => room.objects.get('leftBlock').heldBy)).toBeNull();
    expect([ann.errors, bob.errors]).toEqual([[], []]);
  });
});
