import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { KEYS } from '../../examples/escape-room/keypad.ts';
import { describeInChromium } from './chromium.ts';
import { overlaps, serveGame } from './games.ts';
import { openDemo } from './pages.ts';

declare const room, view;

/** A folder to save a picture of each moment in. */
const { SCREENSHOTS } = process.env;
const SIZE = { width: 800, height: 500 };

/** A player with a mouse, a keyboard and no name, who knows only what the page says. */
async function play(url, name) {
  const visit = await openDemo(url, SIZE);
  const { page, until, hover, frames } = visit;
  const placeOf = (id) => page.evaluate((object) => [...room.objects.get(object).position], id);
  const text = () => page.textContent('.handhold-hud');

  /** Turns as the arrow keys would, only at once. */
  async function face([x, y, z]) {
    await page.evaluate(
      ([toX, toY, toZ]) => {
        const [dx, dy, dz] = [toX, toY, toZ].map((at, i) => at - room.me.head.position[i]);
        view.rig.rotation.y = Math.atan2(-dx, -dz);
        globalThis.stage.camera.rotation.x = Math.atan2(dy, Math.hypot(dx, dz));
      },
      [x, y, z],
    );
    await frames(2);
  }

  async function lookAt(target) {
    const point = typeof target === 'string' ? await placeOf(target) : target;
    await face(point);
    await hover(point);
  }

  return {
    ...visit,
    text,
    lookAt,
    async click(id) {
      await lookAt(id);
      await page.mouse.click(SIZE.width / 2, SIZE.height / 2);
    },
    /** Holds W, and steers. The page itself lets go of the key, so a busy machine does not overshoot. */
    async walk(...route) {
      await page.evaluate(
        (stops) =>
          new Promise<void>((arrived) => {
            dispatchEvent(new KeyboardEvent('keydown', { code: 'KeyW' }));
            globalThis.onFrame = () => {
              const [x, , z] = room.me.head.position;
              const [dx, dz] = [stops[0][0] - x, stops[0][1] - z];
              if (Math.hypot(dx, dz) > 0.25) view.rig.rotation.y = Math.atan2(-dx, -dz);
              else stops.shift();
              if (stops.length > 0) return;
              globalThis.onFrame = null;
              dispatchEvent(new KeyboardEvent('keyup', { code: 'KeyW' }));
              arrived();
            };
          }),
        route,
      );
      await until(() => {
        const { before } = globalThis;
        globalThis.before = String(room.me.head.position);
        return before === globalThis.before;
      });
    },
    /** A picture can stall the page for longer than a grip lasts, so none is taken of a full hand. */
    async reads(words) {
      await expect.poll(text, { timeout: 20_000 }).toContain(words);
      if (!SCREENSHOTS || (await page.evaluate(() => room.hands.right.held))) return;
      await visit.draw();
      await page.screenshot({ path: join(SCREENSHOTS, `${name} ${words.replace(/\W+/g, ' ').trim()}.png`) });
    },
  };
}

describeInChromium('the escape room, served by workerd', () => {
  test('two players escape through a reload, play again, lose the server, and give a seat to a third', async () => {
    const { server, close } = await serveGame('examples/escape-room');
    onTestFinished(close);
    const ann = await play(server.url, 'Ann');
    await ann.reads('Waiting for a second player');
    const bob = await play(server.url, 'Bob');

    await ann.click('note');
    await ann.reads('Go closer to the note.');
    await ann.walk([-1, 1.6]);
    await ann.click('note');
    await ann.reads('The note says');
    const [, code] = (await ann.text()).match(/says (\d{4})/);
    await ann.reload();
    await ann.reads(`The note says ${code}`);

    await ann.click('key');
    await ann.until(() => room.hands.right.held);
    await ann.walk([-0.4, 2.1]);
    await ann.lookAt([1, 1.5, 2]);
    await ann.page.keyboard.press('g');
    await ann.reads('You are offering the key');
    await bob.until(() => room.objects.get('key').offeredTo);
    await bob.lookAt('key');
    await bob.reads('Guest offers you the key');
    await bob.click('key');
    await ann.reads('Guest took the key.');

    await bob.walk([2, 1.2]);
    await bob.click('door');
    await bob.reads('Score 100');
    await bob.walk([2, -1], [0, -1.2]);
    const end = (angle) => [0.25 * Math.cos(angle), 1.2 + 0.25 * Math.sin(angle), -0.275];
    async function turnValve() {
      await bob.hover(end(0));
      await bob.page.mouse.down();
      for (let step = 1; step <= 8; step++) await bob.hover(end((step * Math.PI) / 8));
      await bob.page.mouse.up();
    }
    await bob.lookAt('valve');
    await bob.reads('Put the key down to move the valve');
    await turnValve();
    expect(await bob.page.evaluate(() => room.hands.right.held)).toBe('key');
    await bob.page.keyboard.press('x');
    await bob.lookAt('valve');
    await bob.reads('Drag the rim of the valve half a turn clockwise');
    await turnValve();
    await ann.reads('Score 200');

    await Promise.all([ann.walk([-2, 2], [-2, -1], [-0.5, -2.5]), bob.walk([1, -2.8])]);
    await bob.click('keypad');
    await bob.reads('Code: _ _ _ _');
    const [x, y, z] = await bob.page.evaluate(() => [...room.objects.get('keypad').position]);
    const zero = KEYS.find(({ name }) => name === '0');
    await bob.hover([x + zero.x, y + zero.y, z + 0.04]);
    await bob.page.mouse.down();
    await bob.page.mouse.up();
    await bob.reads('Code: 0 _ _ _');
    await bob.page.keyboard.type('000\n');
    await bob.reads('Wrong code. That cost 10 points.');
    await bob.page.keyboard.type(`${code.slice(0, 3)}${(Number(code[3]) + 1) % 10}`);
    await bob.page.keyboard.press('Backspace');
    await bob.reads(`Code: ${[...code.slice(0, 3)].join(' ')} _`);
    await bob.page.keyboard.type(`${code[3]}\n`);
    await ann.until(() => room.objects.get('exit').travel > 1.1);

    await bob.walk([0, -3.3], [0, -4.8], [0.6, -6.4]);
    await bob.lookAt('bell');
    await bob.reads('The bell rings once you are both out.');
    await ann.walk([0, -3.3], [0, -4.8]);
    for (const player of [ann, bob]) await player.reads('You both escaped, with 290 points!');

    await bob.click('bell');
    for (const player of [ann, bob]) await player.reads('Score 0');
    await bob.until(() => room.me.head.position[0] < 0 && room.me.head.position[2] > 0);
    expect([ann.errors, bob.errors]).toEqual([[], []]);

    await Promise.all([server.crash(1000), ann.reads('The connection was lost.')]);
    await ann.reads('You are back.');

    for (const [width, height] of [
      [390, 700],
      [640, 320],
    ]) {
      await ann.page.setViewportSize({ width, height });
      await ann.frames(2);
      expect(await ann.page.isVisible('header')).toBe(true);
      expect(await overlaps(ann.page, 'header')).toEqual([]);
    }

    const cy = await ann.page
      .context()
      .browser()
      .newPage({ viewport: { width: 160, height: 90 } });
    await cy.goto(server.url);
    await cy.getByText('Two players are in this room').waitFor();
    expect(await cy.getAttribute('#own-room:visible', 'href')).toMatch(/room=\w+/);
    await bob.page.evaluate(() => room.leave());
    await bob.page.close();
    await cy.getByText('Score 0').waitFor();
  });
});
