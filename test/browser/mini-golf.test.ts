import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { joinRoom } from 'handhold/client';
import { expect, onTestFinished, test } from 'vitest';
import { clubhouse, holes } from '../../examples/mini-golf/world.ts';
import { describeInChromium } from './chromium.ts';
import { serveExample } from './example-server.ts';
import { openDemo } from './pages.ts';

declare const room, view;

const GAME = resolve(import.meta.dirname, '../../examples/mini-golf');

/** The page also shows the test its view, and draws only its first frames, which cost the most in software. */
async function serve() {
  const contents = `${readFileSync(join(GAME, 'client.ts'), 'utf8')}
    Object.defineProperties(globalThis, { view: { get: () => view }, stage: { get: () => view && stage } });
    if (sessionStorage.reloaded) renderer.render = () => scene.updateMatrixWorld();`;
  return serveExample(GAME, contents);
}

describeInChromium('mini golf, served by workerd', () => {
  test('a party travels to the first hole, and plays on through a reload and a leaver', async () => {
    const server = await serve();
    const { page, until, hover, errors } = await openDemo(`${server.url}/?name=Ann`, { width: 320, height: 240 });
    const reads = (words) => expect.poll(() => page.textContent('.handhold-hud'), { timeout: 20_000 }).toContain(words);
    const click = () => page.mouse.down().then(() => page.mouse.up());

    const waiting = await joinRoom(clubhouse, server.roomUrl('clubhouse'), { name: 'Bob' });
    const arriving = new Promise((arrived) => waiting.on('transferred', ({ join }) => arrived(join(holes[0].world))));
    waiting.setPose({ head: waiting.me.head });
    waiting.update();
    expect(await waiting.teleport([0.6, -0.14, -0.8])).toMatchObject({ ok: true });
    await until(() => room.inside('mat').players.length === 1);
    await hover([-0.4, 0.75, -2.03]);
    await reads('to tee off');
    await click();
    const bob = (await arriving) as typeof waiting;
    onTestFinished(() => bob.leave());

    await reads('Stroke 1');
    await until(() => room.hands.right.held && view.desktop.fade === 0);
    await hover([0, 0, -0.7]);
    await click();
    await reads('Bob to play');
    const lie = await page.evaluate(() => room.me.data.lie);
    expect(lie[2]).toBeLessThan(-0.3);

    await page.evaluate(() => sessionStorage.setItem('reloaded', 'yes'));
    await page.reload();
    await until(() => globalThis.room?.data.turn);
    await reads('Bob to play');
    bob.leave();
    await reads('Stroke 2');
    await until(() => room.hands.right.held);
    expect(await page.evaluate(() => [room.players.size, room.me.data.lie])).toEqual([1, lie]);
    expect(errors).toEqual([]);
  });
});
