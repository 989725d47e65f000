import { afterAll, beforeAll, expect, test } from 'vitest';
import { startWorkerd } from '../support/workerd.ts';
import { describeInChromium } from './chromium.ts';
import { openDemo } from './pages.ts';

declare const room, view, stage;

/** The pairs of these elements that overlap, and any that is not wholly on the page. */
const clashes = (page, selectors) =>
  page.evaluate((names) => {
    const boxes = names.map((name) => [name, document.querySelector(name).getBoundingClientRect()]);
    return boxes.flatMap(([name, a], i) => [
      ...(a.width > 0 && a.left >= 0 && a.top >= 0 && a.right <= innerWidth && a.bottom <= innerHeight ? [] : [name]),
      ...boxes
        .slice(i + 1)
        .filter(([, b]) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
        .map(([other]) => `${name} ${other}`),
    ]);
  }, selectors);

const DENY = `navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('No', 'NotAllowedError'));`;

describeInChromium('the demo, as a newcomer meets it', () => {
  let server: Awaited<ReturnType<typeof startWorkerd>>;
  beforeAll(async () => {
    server = await startWorkerd();
  });
  afterAll(() => server?.stop());

  test('a phone takes a ball, looks round, walks and drops it, and nothing covers anything', async () => {
    const [width, height] = [640, 320];
    const url = `${server.url}/?room=phone&quality=low`;
    const { page, until, frames, errors } = await openDemo(url, { touch: true, width, height, prepare: DENY });
    const session = await page.context().newCDPSession(page);
    const touch = (type, ...points) =>
      session.send('Input.dispatchTouchEvent', { type, touchPoints: points.map(([x, y]) => ({ x, y })) });

    const [x, y] = await page.evaluate(() => view.meshOf('ball').position.clone().project(stage.camera).toArray());
    await page.touchscreen.tap(((x + 1) * width) / 2, ((1 - y) * height) / 2);
    await until(() => room.hands.right.held === 'ball');
    await touch('touchStart', [300, 150]);
    await touch('touchMove', [400, 150]);
    await touch('touchEnd');
    await until(() => view.rig.rotation.y < -0.2);

    const z = await page.evaluate(() => room.me.head.position[2]);
    const stick = await page.locator('.handhold-stick').boundingBox();
    await touch('touchStart', [stick.x + stick.width / 2, stick.y + stick.height - 10]);
    await until((from) => room.me.head.position[2] > from + 0.4, z);
    await touch('touchEnd');
    expect(await page.evaluate(() => room.hands.right.held)).toBe('ball');

    await page.tap('#help summary');
    expect(await page.isVisible('#help >> text=Double tap')).toBe(true);
    const hud = ['.handhold-prompt', '.handhold-notices p', '.handhold-stick', '.handhold-buttons'];
    for (const size of [
      { width, height },
      { width: 390, height: 700 },
    ]) {
      await page.setViewportSize(size);
      await page.tap('#microphone');
      await page.getByText("Allow it in this site's settings.").waitFor();
      await frames(3);
      expect(await clashes(page, ['header', '#controls', '#enter-vr', ...hud])).toEqual([]);
      const seen = await page.evaluate(() => ({
        ballY: ((1 - view.meshOf('ball').position.clone().project(stage.camera).y) * innerHeight) / 2,
        promptY: document.querySelector('.handhold-prompt').getBoundingClientRect().bottom,
        sides: [...document.querySelectorAll('header :is(button, select, summary, a)')]
          .filter((button) => button.checkVisibility())
          .flatMap((button: HTMLElement) => [button.offsetWidth, button.offsetHeight]),
      }));
      expect(seen.promptY).toBeLessThan(seen.ballY - 80);
      expect(Math.min(...seen.sides)).toBeGreaterThanOrEqual(44);
    }
    await page.selectOption('#stops', 'Cards');
    await until(() => room.me.head.position[0] > 1.8 && room.hands.right.held === 'ball');
    await page.getByRole('button', { name: 'Drop' }).tap();
    await until(() => !room.hands.right.held);

    // A spectator flies with one finger on the stick while another rests on the picture, and rises by a button.
    await page.goto(`${url}&watch`);
    const pad = await page.locator('.handhold-stick').boundingBox();
    const from = await page.evaluate(() => {
      stage.renderer.render = () => {};
      return { position: view.rig.position.toArray(), yaw: view.rig.rotation.y };
    });
    await touch('touchStart', [200, 300], [pad.x + pad.width / 2, pad.y + 40]);
    await touch('touchMove', [200, 300], [pad.x + pad.width / 2, pad.y + 10]);
    await until(([, , z]) => view.rig.position.z < z - 0.5, from.position);
    await touch('touchEnd');
    const up = await page.getByRole('button', { name: 'Up' }).boundingBox();
    await touch('touchStart', [up.x + 20, up.y + 20]);
    await until(([, y]) => view.rig.position.y > y + 0.3, from.position);
    expect(await page.evaluate(() => view.rig.rotation.y)).toBe(from.yaw);
    expect(errors).toEqual([]);
  });

  test('a reload and a new name keep the player and the holster, a bad room is explained, and the overlay fits', async () => {
    const url = `${server.url}/?room=home&name=Ann&quality=low&debug`;
    const { page, until, frames, hover, id } = await openDemo(url, { width: 800, height: 500 });
    await page.waitForSelector('.handhold-overlay');
    await frames(3);
    expect(await clashes(page, ['header', '.handhold-prompt', '.handhold-overlay'])).toEqual([]);
    // A duplicate of this tab would get nothing to take the player's place with.
    expect(await page.evaluate(() => Object.values(sessionStorage).includes(room.resumeToken))).toBe(false);

    await page.keyboard.press('KeyI');
    await hover(await page.evaluate(() => [...room.objects.get('mallet').position]));
    await until(() => view.desktop.focus === 'mallet');
    await page.mouse.down();
    await page.mouse.up();
    await page.keyboard.press('KeyH');
    await until(() => room.objects.get('mallet').attachedTo === room.me.id);

    await page.click('text=Change name or room');
    for (const name of ['  ', '..']) {
      await page.fill('#room-field', name);
      expect(await page.$eval('form', (form) => form.checkValidity())).toBe(false);
    }
    await page.fill('#room-field', ' home ');
    await page.fill('#name-field', 'Anne');
    await page.click('button:text-is("Join")');
    await until(() => globalThis.room?.me.name === 'Anne');
    expect(await page.evaluate(() => [room.me.id, room.objects.get('mallet').attachedTo, room.players.size])).toEqual([
      id,
      id,
      2,
    ]);

    await page.goto(`${server.url}/?room=..`);
    expect(await page.textContent('#failure:visible p')).toMatch(/^A room can’t be called/);
    await page.goto(`${server.url}/?room=a%01&quality=low`);
    expect(await page.textContent('#failure:visible p')).toBe('That name can’t be used. Choose another.');
  });
});
