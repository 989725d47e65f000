import { build } from 'esbuild';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { root } from '../package/project.ts';
import { describeInChromium, launchChromium } from './chromium.ts';

declare const parts, asked, headset;

describeInChromium('the parts of a three.js page', () => {
  let browser: Browser;
  let page: Page;
  beforeAll(async () => {
    const contents = `import { soundPlayer, textBoard, vrButton } from 'handhold/three';
      import { EventDispatcher, Object3D } from 'three';
      globalThis.parts = { soundPlayer, textBoard, vrButton, EventDispatcher, Object3D };`;
    const { outputFiles } = await build({
      stdin: { contents, resolveDir: root },
      tsconfig: `${root}/tsconfig.json`,
      bundle: true,
      write: false,
    });
    browser = await launchChromium();
    page = await browser.newPage({ viewport: { width: 390, height: 200 } });
    await page.addScriptTag({ content: outputFiles[0].text });
  });
  afterAll(() => browser?.close());

  /** `support` is what the browser answers, or null for one with no WebXR. */
  async function addButton(support: boolean | string | null, isSecure = true) {
    await page.evaluate(
      ([support, isSecure]) => {
        const session = { end: async () => present(false) };
        const xr = Object.assign(new parts.EventDispatcher(), {
          getSession: () => session,
          setSession: async () => present(true),
        });
        function present(isPresenting) {
          xr.isPresenting = isPresenting;
          xr.dispatchEvent({ type: isPresenting ? 'sessionstart' : 'sessionend' });
        }
        const headset = Object.assign(new EventTarget(), {
          support,
          isSessionSupported: async () =>
            typeof headset.support === 'string'
              ? Promise.reject(new DOMException('', headset.support))
              : headset.support,
          requestSession: async (_mode, features) =>
            asked.push(features) > 1 ? session : Promise.reject(new DOMException('', 'NotSupportedError')),
        });
        Object.assign(globalThis, { asked: [], headset });
        Object.defineProperty(navigator, 'xr', { value: support === null ? undefined : headset, configurable: true });
        Object.defineProperty(globalThis, 'isSecureContext', { value: isSecure, configurable: true });
        document.body.replaceChildren(parts.vrButton({ xr }, { words: { leave: 'Quitter' } }));
      },
      [support, isSecure],
    );
    return page.locator('button');
  }

  test.each([
    ['VR needs an HTTPS address', null, false],
    ['This browser has no VR', null, true],
    ['No VR headset found', false, true],
    ['VR is blocked on this page', 'SecurityError', true],
  ])('the VR button says "%s", above the notices', async (words, support, isSecure) => {
    const button = await addButton(support, isSecure);
    expect([await button.textContent(), await button.isDisabled()]).toEqual([words, true]);
    const { y, height } = await button.boundingBox();
    expect(height).toBeGreaterThanOrEqual(44);
    expect(y + height).toBeLessThanOrEqual(64);
  });

  test('the VR button notices a new headset, survives a refusal, and enters and leaves', async () => {
    const button = await addButton(false);
    await page.evaluate(() => Object.assign(headset, { support: true }).dispatchEvent(new Event('devicechange')));
    for (const words of ['VR was refused. Try again', 'Quitter', 'Enter VR']) {
      await button.click();
      expect(await button.textContent()).toBe(words);
    }
    expect(await page.evaluate(() => asked[1].optionalFeatures)).toEqual(['hand-tracking']);
  });

  test.each([
    ['markup', '<b>Ann</b> & $1'],
    ['a paragraph', 'The quick brown fox jumps over the lazy dog. '.repeat(8)],
    ['one long word', 'W'.repeat(300)],
    ['a script with no spaces', '漢字かな'.repeat(40)],
    ['many lines', 'Ann 3\n'.repeat(20)],
  ])('a board fits all of %s, and paints only when it changes', async (_name, text) => {
    const { rows, uploads } = await page.evaluate((text) => {
      const board = parts.textBoard({ width: 1, height: 0.5 });
      const { map } = board.material;
      const [pen, { version }, rows] = [map.image.getContext('2d'), map, []];
      pen.fillText = (row, _x, y) => {
        const half = Number.parseFloat(/[\d.]+px/.exec(pen.font)[0]) / 2;
        rows.push({ row, fits: pen.measureText(row).width < 1024 && y > half && y + half < 512 && half > 6 });
      };
      for (let i = 0; i < 3; i++) board.text = text;
      return { rows, uploads: map.version - version };
    }, text);
    expect(
      rows
        .map(({ row }) => row)
        .join('')
        .replace(/\s/g, ''),
    ).toBe(text.replace(/\s/g, ''));
    expect([rows.filter(({ fits }) => !fits), uploads]).toEqual([[], 1]);
  });

  test('a board and a sound name a bad number', async () => {
    await expect(page.evaluate(() => parts.textBoard({ width: 0, height: 1 }))).rejects.toThrow('width: expected');
    await expect(page.evaluate(() => parts.soundPlayer(null)({ durationMs: 1 }))).rejects.toThrow('pitchHz: expected');
  });

  test('a sound is louder on its own side of the camera, and quieter from afar', async () => {
    const [near, far] = await page.evaluate(async () => {
      const levels = [];
      for (const z of [-1, -10]) {
        const audio = new OfflineAudioContext(2, 4410, 44_100);
        Object.defineProperties(audio, { state: { value: 'running' }, resume: { value() {} } });
        globalThis.AudioContext = new Proxy(AudioContext, { construct: () => audio });
        // It faces +X, so -Z is on its left.
        const play = parts.soundPlayer(new parts.Object3D().rotateY(-Math.PI / 2));
        dispatchEvent(new Event('keydown'));
        play({ pitchHz: 440, durationMs: 100 }, [0, 0, z]);
        const heard = await audio.startRendering();
        levels.push([0, 1].map((ear) => Math.max(...heard.getChannelData(ear))));
      }
      return levels;
    });
    expect(near[0]).toBeGreaterThan(Math.max(0.1, 3 * near[1], 3 * far[0]));
    expect(far[0]).toBeGreaterThan(0.01);
  });
});
