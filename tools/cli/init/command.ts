import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InputError, parseCommand } from '../arguments.ts';
import { ownPackage } from '../own-package.ts';
import { dependOnThisCopy } from './origin.ts';

export const help = `Usage: handhold init DIR

Writes a small working game into DIR: a world, rules, a Worker, a three.js page and a test.
DIR must be new or empty. The game depends on the copy of Handhold that wrote it.`;

const TEMPLATE = fileURLToPath(new URL('template', import.meta.url));
const TEMPLATE_NAME = 'my-game';
/** These do not make a folder someone's work. */
const HARMLESS = ['.git', '.DS_Store', 'Thumbs.db'];
const TOOLS = ['@cloudflare/workers-types', '@types/node', '@types/three', 'typescript', 'wrangler'];

export function run(args: string[]): void {
  const { operand: folder } = parseCommand('init DIR', args, {});
  requireEmpty(folder);
  mkdirSync(folder, { recursive: true });
  const name = workerName(basename(resolve(folder)));
  const handhold = dependOnThisCopy(realpathSync(folder));

  const write = (path: string, text: string): void => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { flag: 'wx' });
  };
  for (const path of readdirSync(TEMPLATE, { recursive: true, encoding: 'utf8' })) {
    if (statSync(join(TEMPLATE, path)).isDirectory()) continue;
    // A leading underscore hides a file from npm, git and the compiler while it is part of this package.
    write(path.replace(/^_/, ''), readFileSync(join(TEMPLATE, path), 'utf8').replaceAll(TEMPLATE_NAME, name));
  }
  write('package.json', `${JSON.stringify(gameManifest(name, handhold), null, 2)}\n`);

  console.log(`Wrote ${name}, with Handhold from ${handhold}. Next:

  cd ${/^[\w./-]+$/.test(folder) ? folder : `"${folder}"`}
  npm install
  npm test
  npm start      then open http://localhost:8787 in two windows`);
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major < 22 || (major === 22 && minor < 19)) {
    console.log(`\n"npm start" runs Wrangler, which needs Node 22.19 or later. This is Node ${process.versions.node}.`);
  }
}

function requireEmpty(folder: string): void {
  if (!existsSync(folder)) return;
  if (!statSync(folder).isDirectory()) throw new InputError(`${folder} is a file. Name a new or empty folder.`);
  const [first, ...more] = readdirSync(folder).filter((name) => !HARMLESS.includes(name));
  if (!first) return;
  const found = more.length > 0 ? `${first} and ${more.length} more` : first;
  throw new InputError(`${folder} is not empty: it has ${found}. Nothing was written. Name a new or empty folder.`);
}

/** A name that both npm and Cloudflare accept. */
function workerName(folderName: string): string {
  const plain = folderName.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const name = (plain.match(/[a-z0-9]+/g) ?? []).join('-').slice(0, 54);
  // A package cannot depend on another of its own name.
  return name === '' || name === 'handhold' ? TEMPLATE_NAME : name.replace(/-$/, '');
}

function gameManifest(name: string, handhold: string): object {
  const { dependencies, devDependencies } = ownPackage().manifest;
  const versions: Record<string, string> = { tsx: '^4.20.0', ...devDependencies, ...dependencies };
  return {
    name,
    private: true,
    type: 'module',
    engines: { node: '>=22.19' },
    scripts: {
      start: 'wrangler dev',
      build: 'handhold build client.ts',
      test: 'tsx --test game.test.ts',
      typecheck: 'tsc && tsc -p tsconfig.worker.json',
      bots: 'handhold bots http://localhost:8787/rooms/lobby',
      level: 'handhold level',
      deploy: 'wrangler deploy',
    },
    allowScripts: { esbuild: true, workerd: true },
    dependencies: { handhold, three: versions.three },
    devDependencies: Object.fromEntries([...TOOLS, 'tsx'].sort().map((tool) => [tool, versions[tool]])),
  };
}
