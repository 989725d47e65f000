// Bundles the pages in examples/. Wrangler runs this before `dev`.
import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { buildAFrameScript } from './build-aframe.js';
import { root } from './tsc.js';

export const examplesBuild = join(root, 'examples/public/build');

export async function buildExamples() {
  rmSync(examplesBuild, { recursive: true, force: true });
  await buildAFrameScript(examplesBuild);
  copyFileSync(join(root, 'node_modules/aframe/dist/aframe-master.min.js'), join(examplesBuild, 'aframe.min.js'));
  await build({
    absWorkingDir: root,
    entryPoints: ['examples/three.ts', 'examples/babylon.ts', 'examples/react-three.tsx'],
    outdir: examplesBuild,
    bundle: true,
    format: 'esm',
    splitting: true,
    minify: true,
    target: 'es2022',
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildExamples();
