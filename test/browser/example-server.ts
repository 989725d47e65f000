import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { onTestFinished } from 'vitest';
import { production } from '../../tools/scripts/production.js';
import { startWorkerd } from '../support/workerd.ts';

/** Serves an example with its own wrangler.toml until the test ends. `contents` stands in for its client.ts. */
export async function serveExample(game: string, contents: string, moreHtml = '') {
  const folder = mkdtempSync(join(tmpdir(), 'handhold-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, 'public'));
  if (existsSync(join(game, 'public'))) cpSync(join(game, 'public'), join(folder, 'public'), { recursive: true });
  cpSync(join(game, 'wrangler.toml'), join(folder, 'wrangler.toml'));
  writeFileSync(join(folder, 'public/index.html'), readFileSync(join(game, 'index.html'), 'utf8') + moreHtml);
  await build({
    stdin: { contents, loader: 'ts', resolveDir: game },
    outfile: join(folder, 'public/build/client.js'),
    plugins: [production],
    bundle: true,
    format: 'esm',
  });
  const server = await startWorkerd({ config: join(folder, 'wrangler.toml'), main: join(game, 'worker.ts') });
  onTestFinished(() => server.stop());
  return server;
}
