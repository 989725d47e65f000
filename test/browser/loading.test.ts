import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { buildPages } from '../../tools/cli/build/pages.ts';
import { loadWorlds } from '../../tools/cli/world-file.ts';
import { production } from '../../tools/scripts/production.js';
import { root } from '../package/project.ts';
import { describeInChromium, launchChromium } from './chromium.ts';

/** Longer than a page takes to run what it has been given. */
const QUIET_MS = 1500;

async function buildStarter(block: string, preloadsMechanics: boolean) {
  const game = mkdtempSync(join(tmpdir(), 'handhold-'));
  onTestFinished(() => rmSync(game, { recursive: true }));
  cpSync(join(root, 'tools/cli/init/template'), game, { recursive: true });
  symlinkSync(join(root, 'node_modules'), join(game, 'node_modules'), 'junction');
  writeFileSync(join(game, 'tsconfig.json'), JSON.stringify({ extends: join(root, 'tsconfig.json') }));
  const worldFile = join(game, 'world.ts');
  writeFileSync(worldFile, readFileSync(worldFile, 'utf8').replace(/(?<=block: ).*/, `${block},`));
  const page = { script: join(game, 'client.ts'), html: join(game, 'index.html') };
  await buildPages([page], join(game, 'public'), preloadsMechanics ? await loadWorlds(worldFile) : [], [production]);
  return join(game, 'public');
}

/** Answers the page's requests for scripts in rounds, each once it has stopped asking, and counts those. */
async function roundsOf(folder: string) {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 160, height: 90 } });
  const held = [];
  let rounds = 0;
  const seen = { dial: null, hello: null };
  await page.route('http://127.0.0.1/**', (route) => {
    const { pathname } = new URL(route.request().url());
    const answer = () => route.fulfill({ path: join(folder, pathname === '/' ? 'index.html' : pathname) });
    return pathname.endsWith('.js') ? held.push(answer) : answer();
  });
  await page.routeWebSocket(/rooms/, (socket) => {
    seen.dial ??= rounds;
    socket.onMessage(() => (seen.hello ??= rounds));
  });
  await page.goto('http://127.0.0.1/', { waitUntil: 'commit' });
  while (seen.hello === null) {
    await setTimeout(QUIET_MS);
    if (held.length > 0) rounds++;
    await Promise.all(held.splice(0).map((answer) => answer()));
  }
  return seen;
}

describeInChromium("the starter's page", () => {
  const usable = "{ shape: box(0.1, 0.1, 0.1), use: { state: 'still' } }";

  test.each([
    ['with no mechanic to load', '{ shape: box(0.1, 0.1, 0.1) }'],
    ['with some', usable],
  ])('dials and says hello after one round of fetches, %s', async (_name, block) => {
    expect(await roundsOf(await buildStarter(block, true))).toEqual({ dial: 1, hello: 1 });
  });

  test('dials while mechanics that were not preloaded are on their way', async () => {
    expect(await roundsOf(await buildStarter(usable, false))).toEqual({ dial: 1, hello: 2 });
  });
});
