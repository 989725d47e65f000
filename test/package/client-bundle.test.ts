import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { entryPoints, root } from './project.ts';

const SERVER_CODE = /^(worker|tools)\/|^demo\/(rules|worker)\.ts|node_modules\/(@dimforge|hono|itty-)/;

/** Every file that a page loads at once. What it asks for later with `import()` is its own choice. */
async function loadedBy(contents: string) {
  const { metafile } = await build({
    absWorkingDir: root,
    stdin: { contents, resolveDir: root, loader: 'ts' },
    tsconfig: 'tsconfig.json',
    bundle: true,
    format: 'esm',
    write: false,
    metafile: true,
    external: ['three', 'iwer'],
    logLevel: 'silent',
  });
  const loaded = new Set(['<stdin>']);
  for (const path of loaded) {
    for (const next of metafile.inputs[path]?.imports ?? []) if (next.kind !== 'dynamic-import') loaded.add(next.path);
  }
  return [...loaded];
}

const clientEntries = Object.keys(entryPoints).filter((name) => /^(shared|client-sdk)\//.test(entryPoints[name]));

test.each([...clientEntries, './demo/client/main.ts'])('%s bundles with no server code and no Rapier', async (name) => {
  const loaded = await loadedBy(`export * from '${name}';`);
  expect(loaded).toContain(entryPoints[name] ?? name.slice(2));
  expect(loaded.filter((path) => SERVER_CODE.test(path))).toEqual([]);
});

test('server code planted in a client bundle is caught', async () => {
  const loaded = await loadedBy("export * from 'handhold/client'; export * from 'handhold/testing';");
  const caught = loaded.filter((path) => SERVER_CODE.test(path));
  expect(caught).toContain('worker/room/room.ts');
  expect(caught).toContainEqual(expect.stringContaining('rapier'));
});
