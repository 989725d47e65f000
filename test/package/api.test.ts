import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { listApi } from './api-listing.ts';
import { root } from './project.ts';

const folder = mkdtempSync(join(tmpdir(), 'handhold-api-'));
afterAll(() => rmSync(folder, { recursive: true }));

// What a release offered has to keep working. If a change is meant, accept it with `npm test -- package/api -u`.
test('the public types are those in api.txt', async () => {
  execFileSync(process.execPath, [join(root, 'tools/scripts/build.js'), join(folder, 'dist')]);
  const exported: Record<string, string> = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).exports;
  const entries = Object.entries(exported)
    .filter(([, path]) => /^\.\/dist\/.+\/.+\.js$/.test(path))
    .map(([name, path]) => [`handhold${name.slice(1)}`, join(folder, path.replace(/\.js$/, '.d.ts'))]);
  await expect(listApi(Object.fromEntries(entries))).toMatchFileSnapshot(join(root, 'api.txt'));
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
