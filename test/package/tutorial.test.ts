import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import '../../examples/escape-room/game.test.ts';
import { run } from '../../tools/cli/level/command.ts';
import { printedBy, scratchFolder } from '../unit/cli/command.ts';
import { blocksOf, compileBlocks } from './doc-blocks.ts';
import { read, readAll, root } from './project.ts';

// The game's own tests, imported above, are written for Node's runner, as those of a new game are.
vi.mock('node:test', () => import('vitest'));

const GAME = 'examples/escape-room';
const folder = scratchFolder();

test('each block of the tutorial is quoted from the file that it names', () => {
  const blocks = blocksOf('docs/tutorial.md', read('docs/tutorial.md'));
  expect(blocks).not.toEqual([]);
  for (const { name, code } of blocks) expect(read(`${GAME}/${name}`)).toContain(code.replace(/.*\n/, ''));
});

test('the game compiles', () => {
  const files = Object.entries(readAll(`${GAME}/*.ts`));
  const page = files.map(([path, code]) => `\`\`\`ts\n// ${basename(path)}\n${code}\`\`\`\n`).join('');
  expect(compileBlocks({ 'docs/tutorial.md': page })).toEqual([]);
});

test('its level.ts is what the command writes from its glTF file', async () => {
  const out = join(folder, 'level.ts');
  await printedBy(run, join(root, GAME, 'public/cells.gltf'), '--out', out);
  expect(read(`${GAME}/level.ts`)).toBe(readFileSync(out, 'utf8'));
});
