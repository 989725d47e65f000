import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { buildSync } from 'esbuild';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { tscPath } from '../../tools/scripts/tsc.js';
import { readmePage } from '../support/download.ts';
import { personGlb } from '../support/person.ts';
import { entryPoints, read, root } from './project.ts';

const manifest = JSON.parse(read('package.json'));
const wrangler = join(root, 'node_modules/wrangler/bin/wrangler.js');
const game = mkdtempSync(join(tmpdir(), 'handhold-game-'));
const GAME_TOOLS = [
  'three',
  '@cloudflare/workers-types',
  '@types/node',
  '@types/three',
  '@types/webxr',
  '@types/react',
];
const PEERS = ['react', 'react-dom', '@react-three/fiber', '@pixiv/three-vrm'];
/** Every name that a game can import code from. */
const EXPORTED = Object.keys(manifest.exports)
  .filter((name) => !name.endsWith('.json'))
  .map((name) => `handhold${name.slice(1)}`);
const installed = join(game, 'node_modules/handhold');

function node(cwd: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
  return { status, output: stdout + stderr };
}

function write(files: Record<string, string>) {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(game, name), text);
}

// A game's folder as npm would leave it: the built package, and beside it only what that declares.
beforeAll(() => {
  expect(node(root, 'tools/scripts/build.js', join(installed, 'dist'))).toEqual({ status: 0, output: '' });
  cpSync(join(root, 'package.json'), join(installed, 'package.json'));
  for (const name of [...Object.keys(manifest.dependencies), ...GAME_TOOLS, ...PEERS]) {
    const link = join(game, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(root, 'node_modules', name), link, 'junction');
  }
  write({
    'package.json': '{ "type": "module" }',
    'world.ts': `import { defineWorld, sphere } from 'handhold';
      export const world = defineWorld({
        kinds: { ball: { shape: sphere(0.05), body: { mass: 0.2 }, grab: {} } },
        objects: { ball: { kind: 'ball', position: [0, 1, -1] } },
      });`,
    'worker.ts': `import { defineDirectory, defineRoom, roomApp } from 'handhold/worker';
      import { world } from './world.ts';
      export class Room extends defineRoom(world, { onStart: (room) => room.objects.get('ball')?.destroy() }) {}
      export class Directory extends defineDirectory() {}
      export default roomApp({ guests: true }).get('/health', (c) => c.text('ok'));`,
    // The manual's own, so that its samples are known to deploy.
    'wrangler.toml': read('docs/deploying.md')
      .match(/(?<=^```toml\n)[^`]*/gm)
      .join('\n'),
  });
  mkdirSync(join(game, 'public'));
});

afterAll(() => rmSync(game, { recursive: true }));

test('every public name is exported, with its code and its declarations', () => {
  for (const [name, source] of Object.entries(entryPoints)) {
    const built = `./dist/${source.replace(/\.ts$/, '.js')}`;
    const target = manifest.exports[name.replace('handhold', '.')];
    expect(target.default ?? target).toBe(built);
    expect([built, built.replace(/\.js$/, '.d.ts')].filter((path) => !existsSync(join(installed, path)))).toEqual([]);
  }
});

test('plain Node runs the simulator, the client and ticket signing from the built package', () => {
  write({
    'play.js': `import { defineWorld } from 'handhold';
      import { joinRoom } from 'handhold/client';
      import { simulate } from 'handhold/testing';
      import { signTicket } from 'handhold/tickets';
      const sim = await simulate(defineWorld({ kinds: {}, objects: {} }), { seed: 1 });
      const ann = await sim.join();
      const ticket = await signTicket({ room: 'a', account: 'ann' }, 'x'.repeat(32));
      console.log(ann.status, typeof joinRoom, ticket.split('.').length);`,
  });
  const { status, output } = node(game, 'play.js');
  expect(output).toContain('connected function 3');
  expect(status).toBe(0);
});

test("the console's page comes bundled, and imports nothing but its own files", () => {
  const script = `const { pageFiles } = await import('./dist/tools/cli/console/files.js');
    console.log(JSON.stringify([...(await pageFiles()).keys()]));`;
  const names = JSON.parse(node(installed, '--input-type=module', '--eval', script).output);
  expect(names).toEqual(expect.arrayContaining(['index.html', 'style.css', 'main.js']));
  const code = names.map((name) => readFileSync(join(installed, 'dist/tools/cli/console/page', name), 'utf8')).join('');
  const imported = Array.from(code.matchAll(/(?:\}from|\bimport\(?)"([^"]+)"/g), ([, path]) => path);
  expect(code).toContain('WebGLRenderer');
  expect(names.map((name) => `./${name}`)).toEqual(expect.arrayContaining(imported));
});

test('plain Node imports every entry point but the Worker, and renders the React hooks', () => {
  write({
    'serve.js': `import { createElement } from 'react';
      import { renderToString } from 'react-dom/server';
      for (const name of ${JSON.stringify(EXPORTED.filter((name) => name !== 'handhold/worker'))})
        if (Object.keys(await import(name)).length === 0) throw new Error(name + ' exports nothing');
      const { defineWorld } = await import('handhold');
      const { useObjects, usePlayers, useRoom, useRoomData } = await import('handhold/react');
      globalThis.WebSocket = class { constructor() { console.log('dialled'); } };
      function Page() {
        const { room, status } = useRoom(defineWorld({ kinds: {}, objects: {} }), '/rooms/a');
        return createElement('p', null, [status, usePlayers(room).length, useObjects(room).length, typeof useRoomData(room)].join());
      }
      console.log(renderToString(createElement(Page)));`,
  });
  expect(node(game, '--no-deprecation', 'serve.js')).toEqual({ status: 0, output: '<p>joining,0,0,undefined</p>\n' });
});

test('the hooks load with neither three.js nor react-three-fiber', () => {
  write({
    'hooks.js': `import { registerHooks } from 'node:module';
      registerHooks({ resolve(name, context, next) {
        if (/^(three|@react-three)/.test(name)) throw new Error(name + ' is not installed');
        return next(name, context);
      } });
      await import(process.argv[2]);`,
  });
  expect(node(game, 'hooks.js', 'handhold/react/hooks')).toEqual({ status: 0, output: '' });
  expect(node(game, 'hooks.js', 'handhold/react').output).toContain('is not installed');
});

test.each([
  ['a page', EXPORTED.filter((name) => name !== 'handhold/worker'), { lib: ['es2023', 'dom'], types: [] }],
  [
    'a Worker',
    ['handhold', 'handhold/worker', 'handhold/tickets'],
    { lib: ['es2023'], types: ['@cloudflare/workers-types'] },
  ],
])('the declarations of every entry point for %s compile without skipLibCheck', (_where, names, environment) => {
  const folder = mkdtempSync(join(game, 'types-'));
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: false, module: 'nodenext', ...environment };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  writeFileSync(join(folder, 'all.ts'), names.map((name, i) => `export * as entry${i} from '${name}';`).join('\n'));
  expect(node(folder, tscPath, '--pretty', 'false')).toEqual({ status: 0, output: '' });
});

/** The README's game as Vite builds it, in a folder of its own so that its files are not type-checked. */
function buildWithVite(source: string, nodeEnv: string) {
  const folder = mkdtempSync(join(game, 'vite-'));
  writeFileSync(join(folder, 'index.html'), '<script type="module" src="/main.ts"></script>');
  writeFileSync(join(folder, 'main.ts'), source);
  writeFileSync(join(folder, 'vite.config.js'), 'export default { build: { modulePreload: false } };');
  const env = { ...process.env, NODE_ENV: nodeEnv };
  const vite = join(root, 'node_modules/vite/bin/vite.js');
  expect(spawnSync(process.execPath, [vite, 'build'], { cwd: folder, env }).status).toBe(0);
  const assets = join(folder, 'dist/assets');
  const [entry] = /index-[\w-]+\.js/.exec(readFileSync(join(folder, 'dist/index.html'), 'utf8'));
  return { assets, entry };
}

test("Vite's production build keeps to the budget with no set-up, and can await a join at the top level", () => {
  const page = readmePage().replace(/export \{ joinRoom.*/s, '');
  const { assets, entry } = buildWithVite(
    `${page}
    import { joinRoom } from 'handhold/client';
    import * as xr from 'handhold/webxr';
    await globalThis.play(world, joinRoom, xr);`,
    'production',
  );
  write({
    'channel-socket.js': read('test/support/channel-socket.js'),
    'vite-play.js': `import { registerHooks } from 'node:module';
      import { readFileSync } from 'node:fs';
      import { gzipSync } from 'node:zlib';
      import { defineWorld } from 'handhold';
      import { hostRoom } from 'handhold/local';
      import { dialChannel } from './node_modules/handhold/dist/client-sdk/channel.js';
      import { socketClassOver } from './channel-socket.js';
      let bytes = 0;
      registerHooks({ load(url, context, next) {
        if (url.includes('/assets/')) bytes += gzipSync(readFileSync(new URL(url)), { level: 9 }).length;
        return next(url, context);
      } });
      globalThis.play = async (world, joinRoom) => {
        const { port1, port2 } = new MessageChannel();
        (await hostRoom(defineWorld(world.definition))).accept(port1);
        globalThis.WebSocket = socketClassOver(dialChannel(port2, 'the page'));
        console.log(JSON.stringify({ status: (await joinRoom(world, 'ws://127.0.0.1/rooms/a')).status, bytes }));
        process.exit(0);
      };
      await import(process.argv[2]);`,
  });
  const { status, bytes } = JSON.parse(node(game, 'vite-play.js', join(assets, entry)).output);
  expect(status).toBe('connected');
  expect(bytes).toBeLessThanOrEqual(57_000);
});

test("Vite's development build gives a world's mistake at once", () => {
  const source =
    "import { defineWorld } from 'handhold'; defineWorld({ kinds: {}, objects: {}, voice: { range: 0 } });";
  const { assets, entry } = buildWithVite(source, 'development');
  expect(node(game, join(assets, entry)).output).toContain('TypeError: voice.range: expected a number from 1');
});

test.each(['Vite', 'esbuild'])(
  'without three-vrm, %s builds a page that wears a glTF and says what a VRM needs',
  (bundler) => {
    const link = join(game, 'node_modules/@pixiv');
    renameSync(link, `${link}-aside`);
    onTestFinished(() => renameSync(`${link}-aside`, link));
    const looks = [personGlb(), personGlb({ vrm: 1 })].map(
      (bytes) => `data:;base64,${Buffer.from(bytes).toString('base64')}`,
    );
    const source = `import { humanoidAvatars } from 'handhold/avatars';
    import { Group } from 'three';
    const avatars = ${JSON.stringify(looks)}.map((url) => {
      const player = { id: 'p1', data: {}, head: {} };
      const avatar = humanoidAvatars(() => url)(player, () => ({}));
      avatar.update({ room: {}, player, seconds: 0, renderer: {}, scene: new Group() });
      return avatar;
    });
    process.on('exit', () => console.log('worn', avatars.map(({ root }) => root.children.length).join()));`;
    let page = join(game, 'avatars.js');
    if (bundler === 'Vite') {
      const { assets, entry } = buildWithVite(source, 'production');
      page = join(assets, entry);
    } else buildSync({ stdin: { contents: source, resolveDir: game }, bundle: true, format: 'esm', outfile: page });
    const { output } = node(game, page);
    expect(output).toContain('a VRM needs the package @pixiv/three-vrm');
    expect(output).toContain('worn 1,0');
  },
);

test("the built declarations infer a game's ids, so a typo fails to compile", () => {
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, allowImportingTsExtensions: true };
  const environment = { module: 'nodenext', lib: ['es2023'], types: ['@cloudflare/workers-types'] };
  write({
    'tsconfig.json': JSON.stringify({ compilerOptions: { ...compilerOptions, ...environment }, include: ['*.ts'] }),
    'typo.ts': `import { joinRoom } from 'handhold/client';
      import { world } from './world.ts';
      const room = await joinRoom(world, 'wss://example.com/rooms/a');
      room.hands.right.grab('ball');
      room.hands.right.grab('bal');`,
  });
  const errors = node(game, tscPath, '--pretty', 'false').output.match(/^\S.*/gm);
  expect(errors).toEqual([expect.stringMatching(/^typo.ts\(5,.*"bal"/)]);
});

test.each([
  ['the demo', root],
  ['a game that installed the package', game],
])('wrangler can deploy %s, with Rapier as a WebAssembly module', (_name, folder) => {
  const outdir = mkdtempSync(join(game, 'out-'));
  expect(node(folder, wrangler, 'deploy', '--dry-run', '--outdir', outdir)).toMatchObject({ status: 0 });
  expect(readdirSync(outdir).filter((file) => file.endsWith('.wasm'))).toHaveLength(1);
});

test('the dry run fails when the Worker does not export its room class', () => {
  write({ 'empty.ts': 'export default {};' });
  const { status, output } = node(game, wrangler, 'deploy', 'empty.ts', '--dry-run');
  expect(output).toContain('not exported');
  expect(status).toBe(1);
});
