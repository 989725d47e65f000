import { expect, test } from 'vitest';
import { RULE_NAMES } from '../../shared/api/rule-names.ts';
import { CHECKS } from '../../shared/mechanics/checks.ts';
import { KEYS, keysAt } from '../../shared/mechanics/keys.ts';
import { OBJECT_MEMBERS, PLAYER_MEMBERS } from '../../shared/mechanics/members.ts';
import { SCHEMAS } from '../../shared/mechanics/schemas.ts';
import { merge } from '../../shared/merge.ts';
import { cycles, isCore, largestCircle, mechanicOf, wrongDirections } from './import-rules.ts';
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

/** Words that the core has in a sense of its own. */
const CORE_WORDS = ['private', 'teleport'];
const PUBLIC_TYPES = /^shared\/api\/|^client-sdk\/core\/api(-events)?\.ts$/;

/** The settings, state, requests, records and rules that belong to any mechanic, as the core would have to write them. */
function mechanicsWords() {
  const keys = (mechanics, ...parts: string[]) =>
    parts.flatMap((part) => Object.keys(merge(mechanics, part))).filter((key) => !CORE_WORDS.includes(key));
  const coreText = Object.entries(source).flatMap(([path, text]) => (mechanicOf(path) ? [] : text));
  const told = (text: string) => [...text.matchAll(/\b(?:notify|notifyNow|ask)\('(\w+)'/g)].map(([, rule]) => rule);
  const rules = Object.keys(RULE_NAMES).filter((rule) => !CORE_RULES.includes(rule));
  expect(new Set(coreText.flatMap(told))).toEqual(new Set(CORE_RULES));
  const patterns = [
    `\\b(kind|world|start)\\??\\.(${[...keys(CHECKS, 'kind', 'object', 'world'), 'private', 'isBall', 'volume'].join('|')})\\b`,
    `\\.(${keys(Object.values(SCHEMAS), 'objectFields', 'playerFields').join('|')})\\b(?!\\()`,
    `(type:|case|===) '(${keys(Object.values(SCHEMAS), 'requests', 'notices', 'records').join('|')})'`,
    `\\b(${rules.join('|')})\\b`,
  ];
  return new RegExp(patterns.join('|'));
}

const CORE_RULES = [
  ...['onStart', 'onMigrate', 'onTick', 'onTimer', 'onTaskDone', 'canJoin', 'onJoin', 'onResume', 'onDrop', 'onLeave'],
  ...['onAttach', 'onDetach', 'onDestroy', 'onStateChange', 'onRest', 'onLand'],
  ...['onTransferDone', 'onReceive', 'onRecordingEnd', 'canReceive'],
];

function mechanicsNamed(files: Record<string, string>) {
  const words = mechanicsWords();
  return Object.entries(files).flatMap(([path, text]) => {
    const word = isCore(path) && !PUBLIC_TYPES.test(path) && words.exec(text)?.[0];
    return word ? [`${path}: ${word}`] : [];
  });
}

test.each(['kind', 'world'] as const)('a page knows of every key that a mechanic checks in a %s', (level) => {
  expect(keysAt(level).sort()).toEqual(Object.keys(merge(CHECKS, level)).sort());
});

test("every member of a view is listed, and the mechanics' numbers fit the wire", () => {
  const schemas = Object.values(SCHEMAS);
  expect(Object.keys(OBJECT_MEMBERS)).toEqual(expect.arrayContaining(Object.keys(merge(schemas, 'objectView'))));
  expect(Object.keys(PLAYER_MEMBERS)).toEqual(expect.arrayContaining(Object.keys(merge(schemas, 'playerView'))));
  expect(Object.keys(KEYS).length).toBeLessThanOrEqual(32);
  for (const part of ['objectFields', 'playerFields', 'records', 'requests', 'notices'])
    for (const schema of schemas) expect(Object.keys(schema[part] ?? {}).length).toBeLessThanOrEqual(8);
});

test('the core names no mechanic', () => {
  expect(mechanicsNamed(source)).toEqual([]);
});

test.each([
  'kind.handle',
  'kind.zone',
  'world.playerBody',
  'world.voice',
  '.flight',
  '.shownTo',
  "case 'ask'",
  'canHit',
])('%s is caught in the core, and allowed in a mechanic', (word) => {
  const files = { 'worker/room/a.ts': word, 'worker/room/mechanics/handles/a.ts': word };
  expect(mechanicsNamed(files)).toEqual([`worker/room/a.ts: ${word}`]);
});

const filesWith = (folder: string, pattern: RegExp) =>
  Object.keys(source).filter((path) => path.startsWith(folder) && pattern.test(source[path]));

test('no mechanic takes the whole room', () => {
  expect(filesWith('worker/room/mechanics/', /\b(Room|AssembledRoom|RoomState)\b/)).toEqual([
    'worker/room/mechanics/index.ts',
  ]);
});

test("only motion writes an object's pose, once the room has loaded", () => {
  expect(filesWith('worker/room/', /\bscene\.moved\(|\bfollowMount\(/).sort()).toEqual([
    'worker/room/loading/loading-objects.ts',
    'worker/room/loading/loading.ts',
    'worker/room/motion/move.ts',
    // It takes back the moves of a rule that throws.
    'worker/room/state/keeping.ts',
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
  ['worker/room/motion/a.ts', "import type { Room } from '../core.ts';", 'a lower part of the room'],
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
