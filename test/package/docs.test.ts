import { expect, test } from 'vitest';
import { blocksOf, compileBlocks } from './doc-blocks.ts';
import { readAll } from './project.ts';

const block = (code: string) => `\`\`\`ts\n${code}\n\`\`\`\n`;

test('every TypeScript block in the README and the docs compiles', () => {
  // The tutorial quotes parts of files, which tutorial.test.ts compiles whole.
  const { 'docs/tutorial.md': _, ...pages } = readAll('README.md', 'docs/**/*.md');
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
