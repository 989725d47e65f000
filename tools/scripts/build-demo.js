// Bundles the demo's page. Wrangler runs this before `dev` and `deploy`.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildPages } from '../cli/build/pages.ts';
import { loadWorlds } from '../cli/world-file.ts';
import { production } from './production.js';
import { root } from './tsc.js';

const demo = (path) => join(root, 'demo', path);

export async function buildDemo(publicDir) {
  const page = { script: demo('client/main.ts'), html: demo('index.html') };
  await buildPages([page], publicDir, await loadWorlds(demo('world.ts')), [production]);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildDemo(demo('public'));
