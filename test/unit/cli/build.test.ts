import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../../../tools/cli/build/command.ts';
import { root } from '../../package/project.ts';
import { scratchFolder } from './command.ts';

const PAGE = '<!-- </head> --><title>Café $& co</title><script type=module src=/build/client.js></script>';
const folder = scratchFolder();
let games = 0;

function game({ kind = '{ shape }', html = PAGE as string | Buffer } = {}) {
  const dir = join(folder, `game ${games++}`);
  mkdirSync(join(dir, 'public'), { recursive: true });
  symlinkSync(join(root, 'node_modules'), join(dir, 'node_modules'), 'junction');
  const write = (name: string, text: string | Buffer) => writeFileSync(join(dir, name), text);
  write('tsconfig.json', JSON.stringify({ extends: join(root, 'tsconfig.json') }));
  write('index.html', html);
  write(
    'client.ts',
    "import { joinRoom } from 'handhold/client'; import { world } from './world.ts'; joinRoom(world, '/r');",
  );
  write(
    'world.ts',
    `import { box, defineWorld } from 'handhold'; const shape = box(1, 1, 1);
    export const world = defineWorld({ kinds: { thing: ${kind} }, objects: {} });`,
  );
  const at = (name: string) => join(dir, name);
  return {
    write,
    build: () =>
      run([at('client.ts'), '--html', at('index.html'), '--public', at('public'), '--world', at('world.ts')]),
    page: (encoding: BufferEncoding = 'utf8') => readFileSync(at('public/index.html'), encoding),
    built: () => readdirSync(at('public/build')),
  };
}

test("the page preloads its world's mechanics and no others, and keeps its own text", async () => {
  const { build, page, built } = game({ kind: '{ shape, zone: {} }' });
  await build();
  const preloaded = [...page().matchAll(/modulepreload" href="\/build\/([^"]+)"/g)].map(([, name]) => name);
  expect(preloaded.filter((name) => !name.startsWith('chunk-'))).toEqual([expect.stringMatching(/^zones-/)]);
  expect(built()).toEqual(expect.arrayContaining(preloaded));
  expect(page().startsWith(PAGE)).toBe(true);
});

test('a page keeps its encoding, unless links cannot be added to that', async () => {
  const { build, page } = game({ html: Buffer.from(PAGE, 'latin1') });
  await build();
  expect(page('latin1').startsWith(PAGE)).toBe(true);
  await expect(game({ html: Buffer.from(`\ufeff${PAGE}`, 'utf16le') }).build()).rejects.toThrow('Save it as UTF-8');
});

test('a page that does not load the built script is refused', async () => {
  await expect(game({ html: '<script type="module" src="./client.ts"></script>' }).build()).rejects.toThrow(
    '/build/client.js',
  );
});

test("building again removes old chunks, and leaves the game's own files", async () => {
  const { build, write, built } = game();
  await build();
  write('public/build/use-AAAAAAAA.js', '');
  write('public/build/engine.js', '');
  await build();
  expect(built()).toContain('engine.js');
  expect(built()).not.toContain('use-AAAAAAAA.js');
});

test('a page that was written by hand is not overwritten', async () => {
  const { build, write, page } = game();
  write('public/index.html', 'mine');
  await expect(build()).rejects.toThrow(/index.html would be overwritten/);
  expect(page()).toBe('mine');
});

test('a mistake in the world fails the build, and gives its path', async () => {
  await expect(game({ kind: '{ shape, use: { stat: "up" } }' }).build()).rejects.toThrow(
    /kinds.thing.use.stat: unknown key/,
  );
});
