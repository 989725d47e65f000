import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { noteError } from '../support/room-errors.ts';
import { root } from './project.ts';

// Each route installs a game from the registry, so `npm test` takes one. `npm run test:installs` takes them all.
const ALL_ROUTES = process.env.npm_lifecycle_event === 'test:installs';
const SLOW = 300_000;
const folder = mkdtempSync(join(tmpdir(), 'handhold-install-'));
const source = join(folder, 'source');
let tarball: string;

// What npm tells its own scripts would point these installs back at this project.
const inherited = Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache)$)/.test(name));
const env = { ...Object.fromEntries(inherited), npm_config_prefer_offline: 'true', npm_config_audit: 'false' };

function attempt(cwd: string, command: string, ...args: string[]) {
  return new Promise<{ failed: boolean; stdout: string; output: string }>((resolve) => {
    execFile(command, args, { cwd, env, timeout: SLOW }, (error, stdout, stderr) =>
      resolve({ failed: error !== null, stdout, output: stdout + stderr }),
    );
  });
}

async function run(cwd: string, command: string, ...args: string[]) {
  const { failed, stdout, output } = await attempt(cwd, command, ...args);
  if (failed) throw new Error(`${command} ${args.join(' ')} failed:\n${output}`);
  return stdout;
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

async function installThenInit(spec: string, game: string) {
  const tools = `${game}-tools`;
  mkdirSync(tools);
  writeFileSync(join(tools, 'package.json'), '{}');
  await run(tools, 'npm', 'install', spec);
  await run(tools, 'npm', 'exec', '--no', '--', 'handhold', 'init', game);
  rmSync(tools, { recursive: true });
}

// Packing builds, so it happens in a copy and leaves this project's own dist/ alone.
beforeAll(async () => {
  const { files, name, version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const wanted = [...files, 'shared', 'worker', 'client-sdk', 'tools', 'README.md', 'LICENSE', '.gitignore'];
  const configs = ['package.json', 'package-lock.json', 'tsconfig.json', 'tsconfig.build.json'];
  for (const path of [...wanted, ...configs].filter((path) => path !== 'dist' && existsSync(join(root, path)))) {
    cpSync(join(root, path), join(source, path), { recursive: true });
  }
  await run(source, 'git', 'init');
  await run(source, 'git', 'add', '.');
  await run(source, 'git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Copy');
  symlinkSync(join(root, 'node_modules'), join(source, 'node_modules'), 'junction');
  await run(source, 'npm', 'pack', '--pack-destination', folder);
  tarball = join(folder, `${name}-${version}.tgz`);
}, SLOW);

afterAll(() => rmSync(folder, { recursive: true, force: true }), SLOW);

test('publint and attw find nothing wrong with the tarball', async () => {
  const bin = (name: string) => join(root, 'node_modules/.bin', name);
  const [publint, attw] = await Promise.all([
    run(folder, bin('publint'), 'run', tarball, '--strict'),
    run(folder, bin('attw'), tarball, '--profile', 'esm-only', '--no-definitely-typed'),
  ]);
  expect(publint).toContain('All good');
  expect(attw).toContain('handhold/client');
});

const ROUTES = {
  'a tarball': {
    dependency: /^file:vendor\/handhold-[\d.]+\.tgz$/,
    init: (game) => installThenInit(tarball, game),
  },
  'a git URL': {
    dependency: /^git\+file:.*\/source#[0-9a-f]{40}$/,
    init: (game) => installThenInit(`git+${pathToFileURL(source)}`, game),
  },
  'a global install': {
    dependency: /^file:vendor\/handhold$/,
    async init(game) {
      await run(folder, 'npm', 'install', '--global', '--prefix', join(folder, 'global'), tarball);
      await run(folder, join(folder, 'global/bin/handhold'), 'init', game);
      rmSync(join(folder, 'global'), { recursive: true });
    },
  },
  'a checkout': {
    dependency: /^file:\.\.\/source$/,
    init: (game) => run(source, process.execPath, 'tools/cli/main.ts', 'init', game),
  },
};

const CONTEST = `
  import { setTimeout } from 'node:timers/promises';
  import { joinRoom } from 'handhold/client';
  import { world } from './world.ts';
  const players = [await joinRoom(world, process.argv[2]), await joinRoom(world, process.argv[2])];
  const rotation = [0, 0, 0, 1];
  for (const player of players) {
    player.setPose({ head: { position: [...player.me.head.position], rotation }, right: { position: [0, 1.2, player.me.head.position[2] / 2], rotation } });
  }
  const frames = setInterval(() => players.forEach((player) => player.update()), 11);
  const answers = await Promise.all(players.map((player) => player.hands.right.grab('ball')));
  const holders = () => players.map((player) => player.objects.get('ball').heldBy);
  for (let tries = 0; tries < 200 && holders()[0] !== holders()[1]; tries++) await setTimeout(10);
  console.log(JSON.stringify({ answers, holders: holders(), ids: players.map(({ me }) => me.id) }));
  clearInterval(frames);
  for (const player of players) player.leave();`;

describe.each(Object.keys(ROUTES).slice(0, ALL_ROUTES ? undefined : 1))('a game made from %s', (route) => {
  const game = join(folder, route.replaceAll(' ', '-'));
  let server: ReturnType<typeof spawn> | undefined;
  let url: string;

  beforeAll(async () => {
    await ROUTES[route].init(game);
    await run(game, 'npm', 'install');
    const port = await freePort();
    url = `http://127.0.0.1:${port}`;
    const flags = ['--ip', '127.0.0.1', '--port', String(port), '--inspector-port', '0'];
    // In a group of its own, so that npm, Wrangler and workerd can be ended together.
    server = spawn('npm', ['start', '--', ...flags], { cwd: game, env, detached: true });
    let log = '';
    for (const input of [server.stdout, server.stderr]) {
      createInterface({ input }).on('line', (line) => {
        log += line;
        noteError(/\{"level":.*\}/.exec(line)?.[0]);
      });
    }
    await vi.waitFor(() => expect(log).toContain('Ready on'), { timeout: 90_000, interval: 200 });
  }, SLOW);

  afterAll(async () => {
    if (server?.exitCode !== null) return;
    process.kill(-server.pid);
    await once(server, 'close');
  });

  test('depends on the Handhold that made it', () => {
    const { dependencies } = JSON.parse(readFileSync(join(game, 'package.json'), 'utf8'));
    expect(dependencies.handhold).toMatch(ROUTES[route].dependency);
  });

  test('passes its own test and its type check', async () => {
    const [tests] = await Promise.all([run(game, 'npm', 'test'), run(game, 'npm', 'run', 'typecheck')]);
    expect(tests).toMatch(/pass 2\b/);
  });

  test("serves its page, with one three.js and none of the command's libraries", async () => {
    expect(await (await fetch(url)).text()).toContain('/build/client.js');
    const maps = readdirSync(join(game, 'public/build')).filter((name) => name.endsWith('.map'));
    const served = await Promise.all(maps.map(async (name) => (await fetch(`${url}/build/${name}`)).json()));
    const sources = served.flatMap((map) => map.sources);
    expect(sources.filter((path) => path.endsWith('/three.module.js'))).toHaveLength(1);
    expect(sources.filter((path) => /gltf-transform|draco|meshopt|csv-parse|rapier/.test(path))).toEqual([]);
  });

  test('gives the ball to one of two clients who contest it on the dev server', async () => {
    writeFileSync(join(game, 'contest.js'), CONTEST);
    const { answers, holders, ids } = JSON.parse(
      await run(game, process.execPath, 'contest.js', `${url}/rooms/contest`),
    );
    const winners = ids.filter((_, i) => answers[i].ok);
    expect(winners).toHaveLength(1);
    expect(holders).toEqual([winners[0], winners[0]]);
  });

  const bots = (...args: string[]) => attempt(game, 'npm', 'exec', '--no', '--', 'handhold', 'bots', ...args);

  test('takes bots, which stop by themselves and report', async () => {
    const { failed, stdout, output } = await bots(url, '--count', '3', '--seconds', '2', '--json');
    expect(failed, output).toBe(false);
    const figures = JSON.parse(stdout);
    expect(figures).toMatchObject({ bots: 3, drops: 0 });
    expect(figures.latencyMs.samples).toBeGreaterThan(0);
    expect(figures.bytesUpPerSecond).toBeGreaterThan(0);
    expect(figures.bytesDownPerSecond).toBeGreaterThan(0);
  });

  test('tells spectators that the game does not let them watch', async () => {
    const { failed, output } = await bots(url, '--count', '0', '--spectators', '2');
    expect(failed).toBe(true);
    expect(output).toMatch(/spectator 1 of 2 could not watch.*spectators: true/);
  });

  test('tells bots that bring another world', async () => {
    const other = "import { defineWorld } from 'handhold'; export default defineWorld({ kinds: {}, objects: {} });";
    writeFileSync(join(game, 'other.js'), other);
    const { failed, output } = await bots(url, '--world', 'other.js');
    expect(output).toMatch(/bot 1 of 8 could not join. WorldMismatch.*--world/);
    expect(failed).toBe(true);
  });
});
