import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { launchChromium } from './chromium.ts';

const IWER = join(dirname(createRequire(import.meta.url).resolve('iwer')), '../build/iwer.min.js');

declare const room, device;

/** Runs in the page. Software rendering would starve it of frames, so in any engine draw calls are only counted. */
function prepare(roomName) {
  const { prototype } = WebGL2RenderingContext;
  globalThis.draws = 0;
  for (const name of ['drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced', 'clear']) {
    const draw = prototype[name];
    prototype[name] = function (...args) {
      globalThis.draws++;
      if (globalThis.drawing) draw.apply(this, args);
    };
  }
  // Every example joins the lobby, and each test needs a room of its own.
  globalThis.WebSocket = class extends WebSocket {
    constructor(url, protocols) {
      super(String(url).replace('/rooms/lobby', `/rooms/${roomName}`), protocols);
      if (String(url).includes('/rooms/')) globalThis.dials = (globalThis.dials ?? 0) + 1;
    }
  };
  document.addEventListener('handhold-joined', ({ detail }: CustomEvent) => Object.assign(globalThis, detail));
}

/** Opens a page with an emulated headset. The test fails if it asks another host, or leaves anything in `errors`. */
export async function openExample(url, roomName, { width = 480, height = 270 } = {}) {
  const browser = await launchChromium();
  const hosts = new Set<string>();
  const errors: string[] = [];
  onTestFinished(async () => {
    const unexpected = [...errors];
    await browser.close();
    expect(unexpected).toEqual([]);
    expect([...hosts]).toEqual([new URL(url).host]);
  });
  const page = await browser.newPage({ viewport: { width, height } });
  page.on('request', (request) => /^http/.test(request.url()) && hosts.add(new URL(request.url()).host));
  page.on('pageerror', (error) => errors.push(String(error)));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.addInitScript({ path: IWER });
  await page.addInitScript(
    'globalThis.device = new IWER.XRDevice(IWER.metaQuest3); device.installRuntime({ forceInstall: true });',
  );
  await page.addInitScript(prepare, roomName);
  await page.goto(url);

  const until = (condition, argument?) =>
    page.waitForFunction(condition, argument, { timeout: 30_000 }).catch((error) => {
      throw new Error(`${error.message}\n${condition}\n${errors.join('\n')}`);
    });
  const frames = (count) =>
    page.evaluate(async (left) => {
      while (left-- > 0) await new Promise((next) => device.activeSession.requestAnimationFrame(next));
    }, count);
  await until(() => globalThis.room && globalThis.draws > 0);

  return {
    page,
    errors,
    until,
    frames,
    id: await page.evaluate(() => room.me.id),
    positionOf: (id) => page.evaluate((name) => [...room.objects.get(name).position], id),
    async enterVR(button) {
      await page.click(button);
      await until(() => device.activeSession);
      await frames(3);
      await until(() => room.hands.right.valid);
    },
    /** Puts the right controller's grip at a point in the room. */
    async reach(point) {
      await page.evaluate((to) => {
        const { position } = device.controllers.right;
        const [x, y, z] = to.map((at, i) => at - room.me.right.position[i]);
        position.set(position.x + x, position.y + y, position.z + z);
      }, point);
      await frames(3);
    },
    async press(button, value) {
      await page.evaluate(([name, to]) => device.controllers.right.updateButtonValue(name, to), [button, value]);
      await frames(3);
    },
  };
}
