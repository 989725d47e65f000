import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../../../tools/cli/init/command.ts';
import { printedBy, scratchFolder } from './command.ts';

const folder = scratchFolder();
const root = resolve(import.meta.dirname, '../../..');

function handhold(...args: string[]) {
  return spawnSync(process.execPath, [join(root, 'tools/cli/main.ts'), ...args], { cwd: folder, encoding: 'utf8' });
}

test('a game made from a checkout depends on that folder, under a name that Cloudflare accepts', async () => {
  const game = join(folder, 'games', 'Café Toss!');
  mkdirSync(join(game, '.git'), { recursive: true });
  expect(await printedBy(run, game)).toContain('npm install');
  const { name, dependencies } = JSON.parse(readFileSync(join(game, 'package.json'), 'utf8'));
  expect(name).toBe('cafe-toss');
  expect(readFileSync(join(game, 'wrangler.toml'), 'utf8')).toContain('name = "cafe-toss"');
  expect(resolve(realpathSync(game), dependencies.handhold.replace(/^file:/, ''))).toBe(root);
  expect(existsSync(join(game, '.gitignore'))).toBe(true);
});

test('init overwrites nothing', async () => {
  const taken = join(folder, 'taken');
  mkdirSync(taken);
  writeFileSync(join(taken, 'world.ts'), 'mine');
  await expect(printedBy(run, taken)).rejects.toThrow('is not empty: it has world.ts');
  await expect(printedBy(run, join(taken, 'world.ts'))).rejects.toThrow('is a file');
  expect(readdirSync(taken)).toEqual(['world.ts']);
  expect(readFileSync(join(taken, 'world.ts'), 'utf8')).toBe('mine');
});

test.each([[['--help']], [['init', '-h']], [['help', 'level']], [['bots', '--help']]])('%j prints help', (args) => {
  expect(handhold(...args)).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Usage: handhold/) });
});

test.each([
  [['serve'], 'there is no command "serve"'],
  [['init'], 'DIR is missing'],
  [['level', 'a.glb', '--outt', 'b.ts'], "Unknown option '--outt'"],
  [['bots', 'localhost:8787', '--count', 'many'], '--count: expected a whole number from 1 to 1000, got "many"'],
  [['bots', 'ftp://localhost'], 'expected a URL such as'],
  [['bots', 'localhost:8787'], 'Name its file with --world'],
])('%j fails with a message and no stack', (args, message) => {
  const { status, stderr } = handhold(...args);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(status).toBe(1);
});
