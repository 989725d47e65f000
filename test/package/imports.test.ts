import { expect, test } from 'vitest';
import { cycles, wrongDirections } from './import-rules.ts';
import { readAll } from './project.ts';

const source = readAll('{shared,worker,client-sdk,tools,demo,examples}/**/*.{ts,tsx}');

test('imports run one way, and the mechanics keep apart', () => {
  expect(Object.keys(source)).toContain('worker/room/room.ts');
  expect(wrongDirections(source)).toEqual([]);
});

test('no values are imported in a cycle', () => {
  expect(cycles(source)).toEqual([]);
});

test.each([
  ['shared/a.ts', "import type { A } from '../worker/room/a.ts';", 'shared does not import worker/room'],
  ['client-sdk/a.ts', "export * from 'handhold/worker';", 'client-sdk does not import worker/cloudflare'],
  ['client-sdk/core/a.ts', "import '../three/a.ts';", 'client-sdk/core does not import client-sdk'],
  ['worker/room/a.ts', "await import('../cloudflare/a.ts');", 'worker/room does not import worker/cloudflare'],
  ['worker/local/a.ts', "import {\n  a,\n} from 'handhold/client';", 'worker/local does not import client-sdk'],
  ['shared/use/a.ts', "import { a } from '../grab/a.ts';", 'use does not import grab'],
  ['worker/room/lock/a.ts', "import { a } from '../../../shared/use/a.ts';", 'lock does not import use'],
  ['client-sdk/core/grab.ts', "import { a } from './lock.ts';", 'grab does not import lock'],
  ['demo/a.ts', "import { box } from '../shared/index.ts';", 'the demo uses only public entry points'],
  ['examples/a.tsx', "import { a } from '../client-sdk/join.ts';", 'the examples use only public entry points'],
])('a wrong import planted in %s is caught', (path, text, rule) => {
  expect(wrongDirections({ [path]: text })).toEqual([expect.stringContaining(rule)]);
});

test('a planted cycle is caught, unless only types go round it', () => {
  const files = { 'shared/a.ts': "import { b } from './b.ts';", 'shared/b.ts': "export { a } from './a.ts';" };
  expect(cycles(files)).toEqual(['shared/a.ts -> shared/b.ts -> shared/a.ts']);
  expect(cycles({ ...files, 'shared/b.ts': "import type { A } from './a.ts';" })).toEqual([]);
});
