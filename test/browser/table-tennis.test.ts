import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Route } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { describeInChromium, launchChromium } from './chromium.ts';
import { serveExample } from './example-server.ts';

declare const room, view, camera, painted;

const GAME = resolve(import.meta.dirname, '../../examples/table-tennis');
const SIZE = { width: 420, height: 280 };

/** Serves the game with its own wrangler.toml and migration. The page shows the test its room, and draws nothing. */
async function serve() {
  const source = readFileSync(join(GAME, 'client.ts'), 'utf8');
  const contents = source
    .replaceAll('const view = ', 'Object.assign(globalThis, { room, camera }); const view = globalThis.view = ')
    .replace('renderer.render(scene, camera)', 'scene.updateMatrixWorld()');
  // Even an empty canvas is costly to composite in software.
  const server = await serveExample(GAME, contents, '<style>canvas { opacity: 0 }</style>');
  const db = await server.database('DB');
  await db.exec(readFileSync(join(GAME, 'migrations/0001_matches.sql'), 'utf8'));
  await db.exec("INSERT INTO matches VALUES ('earlier', 'Zoe', 'Yan')");
  return server;
}

describeInChromium('table tennis, served by workerd', () => {
  test('a match goes on after a reload, ends when a player leaves, and a watcher takes the seat', async () => {
    const [server, browser] = await Promise.all([serve(), launchChromium()]);
    onTestFinished(() => browser.close());
    const errors: string[] = [];
    const patience = { timeout: 20_000 };

    async function visit(query, frameMs = 0) {
      const page = await browser.newPage({ viewport: SIZE });
      page.on('pageerror', (error) => errors.push(String(error)));
      await page.addInitScript(`globalThis.painted = [];
        CanvasRenderingContext2D.prototype.fillText = (text) => painted.push(text);`);
      // Those who never swing can do with few frames.
      if (frameMs)
        await page.addInitScript(
          `requestAnimationFrame = (run) => setTimeout(() => run(performance.now()), ${frameMs})`,
        );
      await page.goto(`${server.url}/?${query}`);
      const reads = (words) => expect.poll(() => page.innerText('body'), patience).toContain(words);
      async function point(at) {
        const [x, y] = await page.evaluate(
          (to) => view.rig.position.clone().fromArray(to).project(camera).toArray(),
          at,
        );
        await page.mouse.move(((x + 1) * SIZE.width) / 2, ((1 - y) * SIZE.height) / 2);
      }
      async function takePaddle(end) {
        await reads(`takes the ${end} paddle`);
        await point(await page.evaluate((id) => [...room.objects.get(id).position], end));
        await page.waitForFunction((id) => view.desktop.focus === id, end);
        await page.mouse.down();
        await page.mouse.up();
        await page.waitForFunction(() => room.hands.right.held);
      }
      return { page, reads, point, takePaddle };
    }

    const cy = await visit('name=Cy&watch', 100);
    const boardsRead = (words) => expect.poll(() => cy.page.evaluate(() => painted), patience).toContain(words);
    await boardsRead('Zoe · 1');
    const ann = await visit('name=Ann');
    await ann.takePaddle('red');
    const bob = await visit('name=Bob', 80);
    await bob.takePaddle('blue');
    expect(await cy.page.isHidden('#seat')).toBe(true);

    /** On a busy machine a stroke can be late or wild. So Ann tosses until there is a point, whoever wins it. */
    async function playPoint(nth) {
      await ann.reads('tosses the ball for your serve');
      await ann.point([0, 0.76, -0.7]);
      await ann.page.mouse.down();
      async function toss() {
        const { tossed, rally, score } = await ann.page.evaluate(() => room.data);
        if (!tossed && !rally && score.red + score.blue < nth) await ann.page.keyboard.press('e');
        return score.red + score.blue;
      }
      await expect.poll(toss, { ...patience, interval: 200 }).toBe(nth);
      await ann.page.mouse.up();
      return ann.page.evaluate(() => room.data.score);
    }
    const first = await playPoint(1);

    // Bob's script is held back until the others have seen the pause.
    const script = new Promise<Route>((held) => bob.page.route('**/client.js', held, { times: 1 }));
    await bob.page.reload({ waitUntil: 'commit' });
    for (const { reads } of [ann, cy]) await reads('Paused until Bob is back');
    await (await script).continue();
    await bob.reads(`Ann ${first.red} : ${first.blue} Bob`);
    await bob.takePaddle('blue');
    const { red, blue } = await playPoint(2);

    await bob.page.evaluate(() => room.leave());
    for (const { reads } of [ann, cy]) await reads(`Ann won: Bob left at ${red}–${blue}`);
    await boardsRead('Ann · 1');

    await cy.page.click('#seat');
    await cy.takePaddle('blue');
    await ann.reads('Ann 0 : 0 Cy');
    expect(cy.page.url()).not.toContain('watch');
    expect(errors).toEqual([]);
  });
});
