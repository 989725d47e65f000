// Bundles the demo's page. Wrangler runs this before `dev` and `deploy`.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('../..', import.meta.url));

/** Writes the bundle into `build/` under a folder of static files. */
export async function buildDemo(publicDir) {
  const outdir = join(publicDir, 'build');
  rmSync(outdir, { recursive: true, force: true });
  await build({
    absWorkingDir: root,
    entryPoints: ['demo/client/main.ts'],
    outdir,
    bundle: true,
    format: 'esm',
    splitting: true,
    minify: true,
    sourcemap: true,
    target: 'es2022',
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildDemo(join(root, 'demo/public'));
