import { expect, test } from 'vitest';
import { cycles, isCore, largestCircle, wrongDirections } from './import-rules.ts';
import { readAll } from './project.ts';

const source = readAll('{shared,worker,client-sdk,tools,demo,examples}/**/*.{ts,tsx}');

test('imports run one way, and the mechanics keep apart', () => {
  expect(Object.keys(source)).toContain('worker/room/room.ts');
  expect(wrongDirections(source)).toEqual([]);
});

test('no values are imported in a cycle', () => {
  expect(cycles(source)).toEqual([]);
});

test('no circle of imports has more than six files, counting types', () => {
  const circle = largestCircle(source);
  expect(circle.length, circle.join(' ')).toBeLessThanOrEqual(6);
});

/** The settings, state, requests, records and rules that belong to a mechanic. */
const MECHANICS_WORDS =
  /\b(kind|world)\??\.(grab|interact|handle|embed|damage|use|target|lock)\b|\.use\b|\b(grabbable|closedPoints|health|usable|usedMs|lastUseKey|teleportedMs|targetable|lock[A-Z]\w*|softTarget)\b|'(grab|release|interact|offer|hold|use|step|tell|lock|unlock|impact|pressed)'|\b(on|can)(Grab|Release|Interact|Press|Travel|Impact|Use\w*|Tell|Lock|Unlock)\b|\bcanTeleport\b/;
const PUBLIC_TYPES = /^shared\/api\/|^client-sdk\/core\/api(-events)?\.ts$/;

function mechanicsNamed(files: Record<string, string>) {
  return Object.entries(files).flatMap(([path, text]) => {
    const word = isCore(path) && !PUBLIC_TYPES.test(path) && MECHANICS_WORDS.exec(text)?.[0];
    return word ? [`${path}: ${word}`] : [];
  });
}

test('the core names no mechanic', () => {
  expect(mechanicsNamed(source)).toEqual([]);
  const planted = 'if (object.kind.handle) return;';
  expect(mechanicsNamed({ 'worker/room/a.ts': planted, 'worker/room/mechanics/handles/a.ts': planted })).toEqual([
    'worker/room/a.ts: kind.handle',
  ]);
});

test.each([
  ['shared/a.ts', "import type { A } from '../worker/room/a.ts';", 'shared does not import worker/room'],
  ['client-sdk/a.ts', "export * from 'handhold/worker';", 'client-sdk does not import worker/cloudflare'],
  ['client-sdk/core/a.ts', "import '../three/a.ts';", 'client-sdk/core does not import client-sdk'],
  ['worker/room/a.ts', "await import('../cloudflare/a.ts');", 'worker/room does not import worker/cloudflare'],
  ['worker/local/a.ts', "import {\n  a,\n} from 'handhold/client';", 'worker/local does not import client-sdk'],
  ['shared/mechanics/use/a.ts', "import { a } from '../grab/a.ts';", 'use does not import grab'],
  [
    'worker/room/mechanics/lock/a.ts',
    "import { a } from '../../../../shared/mechanics/use/a.ts';",
    'lock does not import use',
  ],
  ['client-sdk/core/a.ts', "import type { A } from './mechanics/lock/a.ts';", 'the core does not import lock'],
  ['demo/a.ts', "import { box } from '../shared/index.ts';", 'the demo uses only public entry points'],
  ['examples/a.tsx', "import { a } from '../client-sdk/join.ts';", 'the examples use only public entry points'],
])('a wrong import planted in %s is caught', (path, text, rule) => {
  expect(wrongDirections({ [path]: text })).toEqual([expect.stringContaining(rule)]);
});

test('a planted cycle is caught, unless only types go round it', () => {
  const files = { 'shared/a.ts': "import { b } from './b.ts';", 'shared/b.ts': "export { a } from './a.ts';" };
  expect(cycles(files)).toEqual(['shared/a.ts -> shared/b.ts -> shared/a.ts']);
  expect(cycles({ ...files, 'shared/b.ts': "import type { A } from './a.ts';" })).toEqual([]);
  expect(largestCircle({ ...files, 'shared/b.ts': "import type { A } from './a.ts';" })).toHaveLength(2);
});
