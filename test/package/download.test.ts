import { expect, test } from 'vitest';
import { bundlePage, loadedToGrab, readmePage } from '../support/download.ts';

const files = await bundlePage(readmePage(), { splitting: true });
const sourceOf = (name: string) => `client-sdk/core/${name === 'riding' ? name : `mechanics/${name}/index`}.ts`;
const has = (some, name: string) => some.some(({ sources }) => sources.includes(sourceOf(name)));

test("the README's page loads the mechanics that its world uses, and no others", async () => {
  const loaded = await loadedToGrab(files);
  const optional = ['use', 'lock', 'handles', 'riding', 'strikes'];
  expect(optional.filter((name) => has(files, name))).toEqual(optional);
  expect(optional.filter((name) => has(loaded, name))).toEqual(['use']);
});

test('a page that is bundled as one file works too', async () => {
  expect(await loadedToGrab(await bundlePage(readmePage()))).toHaveLength(1);
});

test('a mechanic that cannot be downloaded fails the join, and says what to do', async () => {
  const lost = files.filter((file) => has([file], 'use'));
  await expect(loadedToGrab(files, lost)).rejects.toMatchObject({
    reason: 'Unreachable',
    message: expect.stringMatching(/could not be loaded, so reload the page: .*use-/),
  });
});
