import { existsSync } from 'node:fs';
import { InputError, parseCommand, readInput } from '../arguments.ts';
import { findWorld, loadWorlds } from '../world-file.ts';
import { buildPages } from './pages.ts';

export const help = `Usage: handhold build SCRIPT [options]

Bundles a page's script into public/build, and copies index.html into public with a preload for each file that the
page will need.

  --html FILE    The page. Default: index.html, if there is one
  --public DIR   The folder that is served. Default: public
  --world FILE   The module that exports the world. Default: world.ts, if there is one`;

export async function run(args: string[]): Promise<void> {
  const { operand: script, values } = parseCommand('build SCRIPT', args, {
    html: { type: 'string' },
    public: { type: 'string', default: 'public' },
    world: { type: 'string' },
  });
  const html = values.html ?? (existsSync('index.html') ? 'index.html' : null);
  for (const path of [script, html]) if (path !== null) readInput(path);
  const worldFile = values.world ?? findWorld();
  if (worldFile === undefined)
    console.warn('There is no world.ts, so no world is checked or preloaded. Name it with --world.');
  const worlds = worldFile === undefined ? [] : await loadWorlds(worldFile);
  await buildPages([{ script, html }], values.public, worlds).catch((error: Error) => {
    // esbuild has printed each one, with its line.
    throw 'errors' in error ? new InputError(`${script} could not be bundled.`) : error;
  });
}
