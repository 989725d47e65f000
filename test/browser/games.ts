import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { production } from '../../tools/scripts/production.js';
import { startWorkerd } from '../support/workerd.ts';

const root = resolve(import.meta.dirname, '../..');

/** Serves a game with the starter's wrangler.toml, as the tutorial does. The page also shows the test its room. */
export async function serveGame(path: string) {
  const game = join(root, path);
  const folder = mkdtempSync(join(tmpdir(), 'handhold-'));
  cpSync(join(game, 'public'), join(folder, 'public'), { recursive: true });
  cpSync(join(game, 'index.html'), join(folder, 'public/index.html'));
  cpSync(join(root, 'tools/cli/init/template/_wrangler.toml'), join(folder, 'wrangler.toml'));
  const contents = `${readFileSync(join(game, 'client.ts'), 'utf8')}
    Object.assign(globalThis, { room, view, stage: { renderer, camera } });`;
  await build({
    stdin: { contents, loader: 'ts', resolveDir: game },
    outfile: join(folder, 'public/build/client.js'),
    plugins: [production],
    bundle: true,
    format: 'esm',
  });
  const server = await startWorkerd({
    config: join(folder, 'wrangler.toml'),
    main: join(game, 'worker.ts'),
    vars: { TICKET_SECRET: 'a secret that only this test has ever used' },
  });
  async function close() {
    await server.stop();
    rmSync(folder, { recursive: true });
  }
  return { server, close };
}

/** The pairs of things over the canvas that cover one another, and those that leave the window. */
export function overlaps(page, own: string): Promise<string[]> {
  return page.evaluate((selector) => {
    const shown = [...document.querySelectorAll(selector)]
      .map((element) => ({ name: element.textContent || element.className, box: element.getBoundingClientRect() }))
      .filter(({ box }) => box.width > 0);
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return shown.flatMap(({ name, box }, i) => [
      ...(box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight ? [name] : []),
      ...shown.slice(0, i).flatMap((other) => (meet(box, other.box) ? [`${other.name} / ${name}`] : [])),
    ]);
  }, `${own}, .handhold-vr, .handhold-hud p, .handhold-stick, .handhold-buttons > *`);
}
