import * as handhold from 'handhold';
import { expect, test } from 'vitest';
import { findWorld, registerWorld } from '../../client-sdk/aframe/worlds.ts';
import { blocksOf, compileBlocks } from './doc-blocks.ts';
import { brokenLinks } from './doc-links.ts';
import { read, readAll } from './project.ts';

const block = (code: string) => `\`\`\`ts\n${code}\n\`\`\`\n`;

test('every TypeScript block in the README and the docs compiles', () => {
  // The tutorial quotes parts of files, which tutorial.test.ts compiles whole. The reference is compiler output.
  const { 'docs/tutorial.md': _, ...pages } = readAll('README.md', 'docs/*.md');
  expect(Object.entries(pages).flatMap(([page, text]) => blocksOf(page, text))).not.toEqual([]);
  expect(compileBlocks(pages)).toEqual([]);
});

test('planted mistakes are reported by page and line', () => {
  const problems = compileBlocks({
    'README.md': block("// world.ts\nexport const world = 'a world';"),
    'docs/good.md': block("// a.ts\nimport { world } from './world.ts';\ndocument.title = world;"),
    'docs/own.md':
      block('// world.ts\nexport const world = 1;') +
      block("// a.ts\nimport { world } from './world.ts';\nworld.trim();"),
    'docs/unnamed.md': block('export {};'),
    'docs/worker.md': block("// worker.ts\nimport { roomApp } from 'handhold/worker';\nroomApp({ guest: true });"),
  });
  expect(problems.filter((problem) => problem.startsWith('docs/'))).toEqual([
    expect.stringMatching(/^docs\/unnamed.md:1: no/),
    expect.stringMatching(/^docs\/own.md:8: .*'trim'/),
    expect.stringMatching(/^docs\/worker.md:4: .*'guest'/),
  ]);
});

test('the limits page and the reference give the real default of every limit', () => {
  const [page, reference] = [read('docs/limits.md'), read('docs/reference/handhold.md')];
  for (const [name, value] of Object.entries(handhold.defineWorld({ kinds: {}, objects: {} }).limits)) {
    const written = `${String(value)
      .replace('.', '\\.')
      .replace(/\B(?=\d{3}$)/, ',?')}(?![.,]?\\d)`;
    expect(page, name).toMatch(new RegExp(`^\\| \`${name}\` \\| ${written}`, 'm'));
    expect(reference, name).toMatch(new RegExp(`^\\| \`${name}\` .* Default ${written}`, 'm'));
  }
});

test("the A-Frame page's script registers the world that its scene names", () => {
  const page = read('docs/aframe.md');
  new Function('Handhold', /<script>([\s\S]*?)<\/script>/.exec(page)[1])({ ...handhold, registerWorld });
  const { world } = findWorld(/handhold="world: (\w+)/.exec(page)[1]);
  expect(world.definition.objects).toHaveProperty(/handhold-object="(\w+)"/.exec(page)[1]);
});

test('every link leads to a file and a heading that exist, and the README lists every page', () => {
  const pages = readAll('README.md', 'docs/**/*.md');
  expect(brokenLinks(pages)).toEqual([]);
  const listed = Object.keys(readAll('docs/*.md', 'docs/reference/README.md'));
  expect(listed.filter((page) => !pages['README.md'].includes(`(${page})`))).toEqual([]);
  expect(brokenLinks({ 'a.md': '# A b\n[1](#a-b) [2](#c) [3](gone.md)' })).toEqual(['a.md: (#c)', 'a.md: (gone.md)']);
});
