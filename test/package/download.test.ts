import { expect, test } from 'vitest';
import { KEYS } from '../../shared/mechanics/keys.ts';
import { bundlePage, loadedToGrab, readmePage } from '../support/download.ts';

const files = await bundlePage(readmePage(), { splitting: true });
const sourcesOf = (some) => some.flatMap(({ sources }) => sources);
const has = (some, name: string) => sourcesOf(some).includes(`client-sdk/core/mechanics/${name}/index.ts`);
const bytesOf = (some) => some.reduce((sum, { bytes }) => sum + bytes, 0);

test("the README's page loads the mechanics that its world uses and no others, within its budget", async () => {
  const loaded = await loadedToGrab(files);
  expect(Object.keys(KEYS).filter((name) => has(loaded, name))).toEqual(['grab', 'impacts', 'teleport', 'use']);
  expect(sourcesOf(loaded).filter((path) => /\/(checks|rows|world-fields|triangles)\.ts$/.test(path))).toEqual([]);
  expect(loaded).toHaveLength(3);
  expect(bytesOf(loaded)).toBeLessThanOrEqual(57_000);
});

test('without the lever it keeps to a smaller budget, and still answers for what it has not loaded', async () => {
  async function afterwards(room) {
    expect(room.objects.get('ball')).toMatchObject({ usable: false, usedBy: null, targetable: false, private: null });
    expect(room.me).toMatchObject({ using: null, lockTarget: null, voice: 'off', muted: false });
    const answers = await Promise.all([room.use('floor'), room.lock(), room.unlock()]);
    expect(answers.map(({ reason }) => reason)).toEqual(['NotUsable', 'NoTarget', undefined]);
    room.update();
  }
  const loaded = await loadedToGrab(await bundlePage(readmePage({ lever: false }), { splitting: true }), {
    afterwards,
  });
  expect(has(loaded, 'use')).toBe(false);
  expect(bytesOf(loaded)).toBeLessThanOrEqual(52_000);
});

test.each(['hands: 2', "mode: 'physics'", 'points: { top: { position: [0, 0.05, 0] } }'])(
  'a ball with `%s` brings the code for such grips',
  async (setting) => {
    const page = readmePage().replace('grab: {}', `grab: { ${setting} }`);
    expect(has(await loadedToGrab(await bundlePage(page, { splitting: true })), 'grips')).toBe(true);
  },
);

test('a page that is bundled as one file works too', async () => {
  expect(await loadedToGrab(await bundlePage(readmePage()))).toHaveLength(1);
});

test('a mechanic that cannot be downloaded fails the join, and says what to do', async () => {
  const lost = files.filter((file) => has([file], 'use'));
  await expect(loadedToGrab(files, { lost })).rejects.toMatchObject({
    reason: 'Unreachable',
    message: expect.stringMatching(/could not be loaded, so reload the page: .*use-/),
  });
});
