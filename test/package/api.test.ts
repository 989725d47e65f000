import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { listApi } from './api-listing.ts';
import { writeReference } from './api-reference.ts';
import { read, root } from './project.ts';

const folder = mkdtempSync(join(tmpdir(), 'handhold-api-'));
afterAll(() => rmSync(folder, { recursive: true }));

const exported: Record<string, string | { default: string }> = JSON.parse(read('package.json')).exports;
const entries = Object.fromEntries(
  Object.entries(exported)
    .map(([name, target]) => [name, typeof target === 'string' ? target : target.default] as const)
    .filter(([, path]) => /^\.\/dist\/.+\/.+\.js$/.test(path))
    .map(([name, path]) => [`handhold${name.slice(1)}`, join(folder, path.replace(/\.js$/, '.d.ts'))]),
);
beforeAll(
  () => void execFileSync(process.execPath, [join(root, 'tools/scripts/build.js'), join(folder, 'dist')]),
  120_000,
);

// What a release offered has to keep working. If a change is meant, accept it with `npm test -- package/api -u`.
test('the public types are those in api.txt', async () => {
  await expect(listApi(entries)).toMatchFileSnapshot(join(root, 'api.txt'));
});

// The same command writes the reference.
test('docs/reference says what the doc comments do', async () => {
  const pages = writeReference(entries);
  for (const [name, text] of Object.entries(pages)) {
    await expect(text).toMatchFileSnapshot(join(root, 'docs/reference', name));
  }
  expect(readdirSync(join(root, 'docs/reference')).filter((name) => !(name in pages))).toEqual([]);
});

test('a page has the comments of overloads, members and nested members, and links to types that are not exported', () => {
  const lines = [
    '/** About the file. */',
    '/** How to open. */',
    'interface How {',
    '    /**',
    '     * Over two',
    '     * lines.',
    '     */',
    "    readonly side?: 'in' | 'out';",
    '    readonly hinge: {',
    '        /** Default 1. */',
    '        readonly speed?: number;',
    '    };',
    '    wide: boolean;',
    '    shut(): void;',
    '}',
    '/** Plainly. */',
    'export declare function open(): void;',
    '/** With options. */',
    'export declare function open(how: How): void;',
  ];
  writeFileSync(join(folder, 'gate.d.ts'), `${lines.join('\n')}\n`);
  const page = writeReference({ 'handhold/gate': join(folder, 'gate.d.ts') })['gate.md'];
  expect(page).toMatch(/Plainly\.[^#]*open\(\)[^#]*With options\.[^#]*open\(how: How\)[^#]*See \[`How`\]\(#how\)/);
  expect(page).toContain('### How\n\nHow to open.\n');
  expect(page.split('\n').filter((line) => line.startsWith('| `'))).toEqual([
    "| `side?` | `'in' \\| 'out'` | Over two lines. |",
    '| `hinge` | An object |  |',
    '| `hinge.speed?` | `number` | Default 1. |',
    '| `wide` | `boolean` | Can be set. |',
    '| `shut` | `(): void` |  |',
  ]);
});

test('the listing follows types that are not exported, and leaves out what nothing leads to', () => {
  writeFileSync(join(folder, 'index.d.ts'), "export { open } from './door.ts';\n");
  const listWith = (inner: string, unused: string) => {
    const lines = [`interface Inner {\n    ${inner};\n}`, `export type Unused = ${unused};`];
    writeFileSync(join(folder, 'door.d.ts'), [...lines, 'export declare function open(how: Inner): void;'].join('\n'));
    return listApi({ door: join(folder, 'index.d.ts') });
  };
  expect(listWith('wide: boolean', '1')).not.toBe(listWith('wide: number', '1'));
  expect(listWith('wide: boolean', '1')).toBe(listWith('wide: boolean', '2'));
});
