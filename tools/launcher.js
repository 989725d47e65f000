// Runs the npm scripts. Plain JavaScript with no dependencies, because it starts on a bare clone and on Node 20.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { OFFLINE_ENV } from './scripts/offline.js';

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const windows = process.platform === 'win32';

function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Wrangler needs 22.19, and Vitest leaves out the odd-numbered releases before 26. */
function isSupported(version) {
  const [major, minor] = version.replace('v', '').split('.').map(Number);
  return (major === 22 && minor >= 19) || major === 24 || major >= 26;
}

function findNode() {
  if (isSupported(process.version)) return process.execPath;
  // Absolute, or micromamba takes it for the name of an environment and puts it elsewhere.
  const prefix = join(root, '.node');
  const node = windows ? join(prefix, 'node.exe') : join(prefix, 'bin', 'node');
  const works = () => isSupported(spawnSync(node, ['--version'], { encoding: 'utf8' }).stdout ?? '');
  if (works()) return node;
  console.error(
    `Wrangler and Vitest do not run on Node ${process.version}. Fetching Node 24 into .node/ with micromamba.`,
  );
  const create = ['create', '-qy', '-p', prefix, '--override-channels', '-c', 'conda-forge', 'nodejs=24'];
  const { error } = spawnSync('micromamba', create, { stdio: 'inherit' });
  if (works()) return node;
  fail(`micromamba ${error ? 'is not installed' : 'failed'}. Install Node 24 from https://nodejs.org and try again.`);
}

function packagesIn(lockfile) {
  const path = join(root, lockfile);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {};
}

/** npm writes the hidden lockfile last, so this also notices an install that was interrupted. */
function isInstalled() {
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(
    ([path, wanted]) => path === '' || wanted.optional || installed[path]?.version === wanted.version,
  );
}

function binOf(name, command) {
  const folder = join(root, 'node_modules', name);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return join(folder, typeof bin === 'string' ? bin : bin[command]);
}

const [command, ...args] = process.argv.slice(2);
if (!command) fail('Usage: node tools/launcher.js <wrangler | vitest | biome | script> [arguments]');

const node = findNode();
const env = { ...OFFLINE_ENV, ...process.env };
const pathName = Object.keys(env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
env[pathName] = dirname(node) + delimiter + env[pathName];

if (!isInstalled()) {
  console.error('Installing dependencies.');
  const options = { cwd: root, env, stdio: 'inherit', shell: windows };
  const { status } = spawnSync('npm', ['ci', '--include=dev', '--no-audit', '--no-fund'], options);
  if (status !== 0) fail('`npm ci` failed; its output is above.');
}

const packageName = { wrangler: 'wrangler', vitest: 'vitest', biome: '@biomejs/biome' }[command];
const script = packageName ? binOf(packageName, command) : command;
const child = spawn(node, [script, ...args], { cwd: root, env, stdio: 'inherit' });
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal));
child.on('exit', (code) => process.exit(code ?? 1));
