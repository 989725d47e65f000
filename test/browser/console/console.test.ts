import { readFileSync } from 'node:fs';
import { replayRoom } from 'handhold/replay';
import { expect, onTestFinished, test, vi } from 'vitest';
import { joinBot } from '../../../tools/cli/bots/bot.ts';
import { startFrames } from '../../../tools/cli/bots/frames.ts';
import { motionsFor } from '../../../tools/cli/bots/motion.ts';
import { openConsole } from '../../../tools/cli/console/command.ts';
import { startWorkerd } from '../../support/workerd.ts';
import { openLine } from '../../workerd/sockets/line.ts';
import { describeInChromium, launchChromium } from '../chromium.ts';
import { MARKUP, world } from './world.ts';

const ADMIN_SECRET = 'the-admin-secret-of-the-console-test';
const ROOM = `${MARKUP}/#?%`;
const LAGGARD = `${MARKUP} 11`;

describeInChromium('the console', () => {
  test('finds the one bad link among 16 bots, kicks that player, and plays the moment back', async () => {
    const starting = startWorkerd({ config: 'test/browser/console/wrangler.toml', vars: { ADMIN_SECRET } });
    const [server, browser] = await Promise.all([starting, launchChromium()]);
    vi.stubEnv('ADMIN_SECRET', ADMIN_SECRET);
    const [line, served] = [await openLine(server.url, 350), await openConsole([server.url])];
    const bots = await Promise.all(
      motionsFor(16, [], 1).map((motion, i) => {
        const url = i === 11 ? line.roomUrl(encodeURIComponent(ROOM)) : server.roomUrl(ROOM);
        const stroll = [(i % 4) - 1.5, 0, (i >> 2) - 1.5];
        return joinBot(world, new URL(url), { name: `${MARKUP} ${i}`, motion, stroll });
      }),
    );
    const frames = startFrames(bots.map(({ frame }) => frame));
    onTestFinished(async () => {
      frames.stop();
      for (const { room } of bots) room.leave();
      for (const each of [line, served]) each.close();
      await Promise.all([browser.close(), server.stop()]);
    });
    // The 3D view is then off the screen, and costs no frames, until Play scrolls to it.
    const page = await browser.newPage({ viewport: { width: 480, height: 320 } });
    const errors = [];
    page.on('pageerror', (error) => errors.push(error));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    // The 3D view paints each name on a label, which shows who is in it.
    await page.addInitScript(() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      globalThis.labels = new Set();
      CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
        labels.add(text);
        fillText.call(this, text, ...rest);
      };
    });
    const click = (name: string, within = 'body') =>
      page.locator(within).getByRole('button', { name, exact: true }).dispatchEvent('click');
    const drawn = () => page.waitForFunction((name) => labels.delete(name), LAGGARD);

    await page.goto(served.url);
    await page.getByRole('link', { name: ROOM }).click();
    await click('Record');
    await drawn();
    const troubled = page.locator('#players .troubled .name');
    await expect.poll(() => troubled.allTextContents(), { timeout: 30_000 }).toEqual([LAGGARD]);
    const row = `#players tr:has(.name:text-is("${LAGGARD}"))`;
    expect(await page.textContent(`${row} .reason`)).toMatch(/slow round trip|sent fewer poses/);
    await click('Kick', row);
    expect([await page.textContent('dialog h2'), bots[11].room.status]).toEqual([`Kick ${LAGGARD}?`, 'connected']);
    await click('Kick', 'dialog');
    await page.locator('summary', { hasText: `Kicked · ${LAGGARD}` }).waitFor();
    expect(await page.locator('#players tbody tr').count()).toBe(15);
    await expect.poll(() => bots.filter(({ room }) => room.status === 'closed'), { timeout: 5000 }).toEqual([bots[11]]);
    await click('Stop recording');
    await page.getByRole('button', { name: 'Record', exact: true }).waitFor();
    frames.stop();

    await page.evaluate(() => labels.clear());
    await click('Play', '#recordings');
    await drawn();
    const [file] = await Promise.all([page.waitForEvent('download'), click('Download')]);
    const replay = await replayRoom(readFileSync(await file.path()));
    await replay.seek(replay.durationMs);
    const left = [...replay.players.values()].map(({ name }) => name);
    expect([left.length, left.includes(LAGGARD)]).toEqual([15, false]);

    expect(await page.locator('.cards td').allTextContents()).toEqual([
      MARKUP,
      `"${MARKUP}"`,
      MARKUP,
      expect.any(String),
    ]);
    expect([await page.locator('main img').count(), errors]).toEqual([0, []]);
  });
});
