// Bundles the pages in examples/. Wrangler runs this before `dev`.
import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildPages } from '../cli/build/pages.ts';
import { loadWorlds } from '../cli/world-file.ts';
import { buildAFrameScript } from './build-aframe.js';
import { production } from './production.js';
import { root } from './tsc.js';

export const examplesBuild = join(root, 'examples/public/build');

export async function buildExamples() {
  rmSync(examplesBuild, { recursive: true, force: true });
  await buildAFrameScript(examplesBuild);
  copyFileSync(join(root, 'node_modules/aframe/dist/aframe-master.min.js'), join(examplesBuild, 'aframe.min.js'));
  const example = (path) => join(root, 'examples', path);
  const pages = ['three.ts', 'babylon.ts', 'react-three.tsx'].map((name) => ({
    script: example(name),
    html: example(name.replace(/\.tsx?$/, '.html')),
  }));
  await buildPages(pages, example('public'), await loadWorlds(example('world.ts')), [production]);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildExamples();
