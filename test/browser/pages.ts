import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { noteError } from '../support/room-errors.ts';
import { launchChromium } from './chromium.ts';

const IWER = join(dirname(createRequire(import.meta.url).resolve('iwer')), '../build/iwer.min.js');

// The demo puts `room`, `view` and `stage` on its window, and a headset page also has `device`.
declare const room, view, stage, device, frameCount;

/** Opens the demo, and waits until it draws. Every address that it asks for and every error is kept. */
export async function openDemo(
  url,
  { headset = false, touch = false, width = 480, height = 270, args = [], prepare = '' } = {},
) {
  // One browser each: pages that share a software renderer stall one another for longer than a grip lasts.
  const browser = await launchChromium(args);
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width, height }, hasTouch: touch, isMobile: touch });
  const requests: string[] = [];
  const errors: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  page.on('websocket', (socket) => requests.push(socket.url()));
  page.on('pageerror', (error) => errors.push(String(error)));
  // iwer only logs what a frame callback throws.
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  // The demo can run its room in the page.
  page.on(
    'console',
    (message) =>
      message.type() === 'error' &&
      message
        .args()[0]
        ?.jsonValue()
        .then(noteError, () => {}),
  );
  if (headset) {
    await page.addInitScript({ path: IWER });
    await page.addInitScript(
      'globalThis.device = new IWER.XRDevice(IWER.metaQuest3); device.installRuntime({ forceInstall: true });',
    );
  }
  if (prepare) await page.addInitScript(prepare);
  await page.goto(url);
  await takeOverFrames(page);

  const until = (condition, argument?) => page.waitForFunction(condition, argument, { timeout: 20_000 });
  const frames = async (count) => until((last) => frameCount >= last, count + (await page.evaluate(() => frameCount)));

  return {
    page,
    requests,
    errors,
    until,
    frames,
    id: await page.evaluate(() => room.me?.id),
    async reload() {
      await page.reload();
      await takeOverFrames(page);
    },
    async draw() {
      if (page.isClosed() || !(await page.evaluate(() => 'frameCount' in globalThis))) return;
      await page.evaluate(() => {
        globalThis.drawNext = true;
      });
      await until(() => !globalThis.drawNext);
    },
    async enterVR() {
      await page.click('#enter-vr');
      await until(() => view.xr?.poses.right);
    },
    /** Puts the right controller's grip at a point in the room. */
    async reach(point) {
      await page.evaluate(([x, y, z]) => {
        const { rig, xr } = view;
        const local = (position) => rig.worldToLocal(rig.position.clone().fromArray(position));
        const shift = local([x, y, z]).sub(local(xr.poses.right.position));
        const { position } = device.controllers.right;
        position.set(position.x + shift.x, position.y + shift.y, position.z + shift.z);
      }, point);
      await frames(4);
    },
    async squeeze(value) {
      await page.evaluate((to) => device.controllers.right.updateButtonValue('squeeze', to), value);
      await frames(3);
    },
    /** Moves the mouse over a point in the room. */
    async hover(point) {
      const [x, y] = await page.evaluate(
        (at) => view.rig.position.clone().fromArray(at).project(stage.camera).toArray(),
        point,
      );
      await page.mouse.move(((x + 1) * width) / 2, ((1 - y) * height) / 2);
      await frames(3);
    },
  };
}

async function takeOverFrames(page) {
  await page.waitForFunction(() => globalThis.stage?.renderer.info.render.frame > 2);
  await page.evaluate(() => {
    globalThis.refusals = [];
    room.on('rejected', ({ reason }) => globalThis.refusals.push(reason));
    // On a busy machine, one frame drawn in software can outlast a grip. So frames are drawn only when asked for.
    const { renderer } = stage;
    const render = renderer.render.bind(renderer);
    globalThis.frameCount = 0;
    renderer.render = (scene, camera) => {
      globalThis.frameCount++;
      globalThis.onFrame?.();
      if (globalThis.drawNext) render(scene, camera);
      else scene.updateMatrixWorld();
      globalThis.drawNext = false;
    };
  });
}
