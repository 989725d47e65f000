// The console's page ships bundled, with its own three.js, so that it works in a game that has none.
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { root } from './tsc.js';

const PAGE = 'tools/cli/console/page';

/** Gives each file's bytes by its name. */
export async function bundleConsole() {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: ['index.html', 'icon.svg', 'style.css', 'main.ts'].map((name) => join(root, PAGE, name)),
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir: PAGE,
    write: false,
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    logLevel: 'warning',
  });
  return new Map(outputFiles.map(({ path, contents }) => [basename(path), contents]));
}

export async function buildConsole(outDir) {
  mkdirSync(join(outDir, PAGE), { recursive: true });
  for (const [name, bytes] of await bundleConsole()) writeFileSync(join(outDir, PAGE, name), bytes);
}
