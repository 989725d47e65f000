import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { describeInChromium, launchChromium } from './chromium.ts';

const IWER = join(dirname(createRequire(import.meta.url).resolve('iwer')), '../build/iwer.min.js');
const ORIGIN = 'http://127.0.0.1';
const HTML =
  '<!doctype html><link rel="icon" href="data:,"><body style="margin:0;overflow:hidden"><script type="module" src="page.js"></script>';
const { SCREENSHOTS } = process.env;

declare const room, view, scene, device, frameCount, host, play, replayRoom, enterVR;

/** The browser's requests are answered from memory, so there is no server. */
async function open() {
  const entryPoints = { page: join(import.meta.dirname, 'replay-page.ts') };
  const { outputFiles } = await build({
    entryPoints,
    outdir: '/',
    bundle: true,
    splitting: true,
    format: 'esm',
    write: false,
  });
  const files = new Map(outputFiles.map(({ path, contents }) => [path, Buffer.from(contents)]));
  files.set('/match.handhold', readFileSync(join(import.meta.dirname, '../fixtures/recording-1.handhold')));
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const viewport = SCREENSHOTS ? { width: 1000, height: 560 } : { width: 480, height: 270 };
  const page = await browser.newPage({ viewport, hasTouch: true });
  const [errors, fetched]: string[][] = [[], []];
  page.on('pageerror', (error) => errors.push(String(error)));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.route('**', (route) => {
    const { pathname } = new URL(route.request().url());
    fetched.push(pathname);
    return route.fulfill({
      body: files.get(pathname) ?? HTML,
      contentType: pathname === '/' ? 'text/html' : 'text/javascript',
    });
  });
  await page.addInitScript({ path: IWER });
  await page.addInitScript(
    'globalThis.device = new IWER.XRDevice(IWER.metaQuest3); device.installRuntime({ forceInstall: true }); device.stereoEnabled = true;',
  );
  await page.goto(ORIGIN);
  const until = (condition, argument?) => page.waitForFunction(condition, argument, { timeout: 20_000, polling: 20 });
  const frames = async (count) => until((last) => frameCount >= last, count + (await page.evaluate(() => frameCount)));
  async function photograph(name: string) {
    if (!SCREENSHOTS) return;
    await page.evaluate('drawing = true');
    await frames(3);
    await page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) });
    await page.evaluate('drawing = false');
  }
  await until(() => globalThis.frameCount > 0);
  return { page, errors, fetched, until, frames, photograph };
}

describeInChromium('recordings', () => {
  test('a player sees a badge, and a replay has a timeline, on the page and in a headset', async () => {
    const { page, errors, fetched, until, frames, photograph } = await open();
    const inScene = (name: string) => page.evaluate((wanted) => !!scene.getObjectByName(wanted), name);
    const leaveVR = () => page.evaluate(() => device.activeSession.end()).then(() => frames(3));

    await page.evaluate(() => host());
    const id = await page.evaluate(() => room.server.startRecording());
    expect(await page.textContent('.handhold-recording')).toBe('Recording');
    await photograph('badge');
    await page.evaluate(() => enterVR());
    await frames(3);
    expect([await inScene('handhold-recording'), await page.locator('.handhold-recording').count()]).toEqual([true, 0]);
    await photograph('badge-stereo');
    await page.evaluate(() => room.server.stopRecording());
    await frames(3);
    expect(await inScene('handhold-recording')).toBe(false);
    await leaveVR();
    expect(fetched.filter((path) => path.includes('timeline'))).toEqual([]);
    await page.evaluate((recorded) => play(room.replay(recorded)), id);
    await page.waitForSelector('.handhold-timeline input');
    expect(await page.evaluate(() => [room.players.size, !!view.meshOf('floor')])).toEqual([1, true]);

    await page.evaluate(() => play(replayRoom('/match.handhold')));
    await page.getByTitle('Play or pause').click();
    const { x, y, width, height } = await page.locator('.handhold-timeline input').boundingBox();
    await page.touchscreen.tap(x + width - 3, y + height / 2);
    await until(() => room.timeMs > 0.95 * room.durationMs && view.meshOf('statue'));
    expect(await page.evaluate(() => [room.paused, view.meshOf('lever')])).toEqual([true, null]);
    await page.mouse.click(x + 0.2 * width, y + height / 2);
    await until(() => room.timeMs < 0.25 * room.durationMs && view.meshOf('lever'));
    for (const key of ['f', '.']) await page.keyboard.press(key);
    await frames(2);
    expect(await page.locator('.handhold-timeline button').allTextContents()).toEqual([
      'Play',
      '−10 s',
      '+10 s',
      '2×',
      'Ann',
    ]);
    expect(await page.locator('.handhold-gaps i').count()).toBe(1);
    await photograph('timeline');

    await page.evaluate(() => enterVR());
    await frames(3);
    expect(await page.locator('.handhold-timeline').count()).toBe(0);
    await page.evaluate(() => device.quaternion.set(Math.sin(-0.12), 0, 0, Math.cos(-0.12)));
    async function press(pixels: number[]) {
      await page.evaluate(([across, down]) => {
        const { rig } = view;
        const panel = scene.getObjectByName('handhold-timeline');
        const to = rig.worldToLocal(panel.localToWorld(rig.position.clone().set(across, -down, 0)));
        const { position, quaternion } = device.controllers.right;
        const way = to.sub(position).normalize();
        quaternion.set(
          ...rig.quaternion
            .clone()
            .setFromUnitVectors(way.clone().set(0, 0, -1), way)
            .toArray(),
        );
      }, pixels);
      for (const value of [0, 1, 0]) {
        await page.evaluate((to) => device.controllers.right.updateButtonValue('trigger', to), value);
        await frames(2);
      }
    }
    await press([32 + 0.15 * 960, 90]);
    await until(() => Math.abs(room.timeMs / room.durationMs - 0.15) < 0.02);
    await photograph('timeline-stereo');
    await press([120, 180]);
    expect(await page.evaluate(() => room.paused)).toBe(false);
    await leaveVR();
    expect([await inScene('handhold-timeline'), await page.locator('.handhold-timeline').count()]).toEqual([false, 1]);
    expect(errors).toEqual([]);
  });
});
