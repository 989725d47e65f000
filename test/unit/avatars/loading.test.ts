import type { ServerResponse } from 'node:http';
import { humanoidAvatars } from 'handhold/avatars';
import type { Mesh } from 'three';
import { expect, test, vi } from 'vitest';
import { modelUrl } from '../../../client-sdk/avatars/urls.ts';
import { personGlb } from '../../support/person.ts';
import { openStage, type Served } from './stage.ts';

const person = personGlb();
const edited = (edit: (json) => unknown) => personGlb({ edit });
const isPlain = ({ avatar }) => avatar().head.visible && avatar().body.children.every(({ visible }) => visible);

/** The person as a `.gltf`, whose buffer is in another file. */
function apart(uri: string) {
  const length = new DataView(person.buffer).getUint32(12, true);
  const json = JSON.parse(new TextDecoder().decode(person.subarray(20, 20 + length)));
  json.buffers[0].uri = uri;
  return { model: JSON.stringify(json), 'body.bin': person.subarray(28 + length) };
}

test.each<[string, Served, RegExp, object?]>([
  ['missing', undefined, /answered 404/],
  ['a page', '<!doctype html>', /not glTF or VRM/],
  ['cut short', person.subarray(0, 30_000), /cut short/],
  ['cut off', (response) => response.destroy(), /could not be fetched/],
  ['broken inside', edited((json) => Object.assign(json.accessors[0], { bufferView: 99 })), /broken/],
  ['slow', (response) => response.write('glTF'), /download took over 100 ms \(timeoutMs\)/, { timeoutMs: 100 }],
  ['too large', person, /over 10000 bytes \(maxBytes\)/, { maxBytes: 10_000 }],
  ['too large, with no length and no end', (response) => response.write(person), /maxBytes/, { maxBytes: 10_000 }],
  ['too detailed', person, /\d+ triangles, and the limit is 500 \(maxTriangles\)/, { maxTriangles: 500 }],
  ['huge when unpacked', edited((json) => json.accessors.push({ count: 1e9, type: 'VEC3' })), /numbers in its arrays/],
  ['a loop of nodes', edited((json) => json.nodes[1].children.push(0)), /no tree/],
  ['no humanoid', edited((json) => Object.assign(json.nodes[5], { name: 'Top' })), /no bone.* for head$/],
  ['a way to call another site', apart('//127.0.0.1:1/body.bin').model, /outside its own folder/],
])('a model that is %s leaves the default avatar, with one warning', async (_, model, cause, options) => {
  const { join, until, warnings, run } = await openStage({ model }, options);
  const players = [await join('model'), await join('model')];
  await until(() => warnings.length > 0);
  await run(1000);
  expect(warnings).toEqual([expect.stringMatching(cause)]);
  expect(warnings[0]).toContain('"/models/model"');
  expect(players.map(isPlain)).toEqual([true, true]);
});

test("a model's other files are fetched, and count towards its bytes", async () => {
  const files = apart('body.bin');
  const { join, until, warnings } = await openStage(
    { ...files, large: files.model + ' '.repeat(20_000) },
    { maxBytes: person.length + 10_000 },
  );
  await until((await join('model')).model);
  await join('large');
  await until(() => warnings.length > 0);
  expect(warnings).toEqual([expect.stringContaining('maxBytes')]);
});

test('players share one download and one geometry, which goes when the last of them does', async () => {
  const { join, until, run, requests, renderer } = await openStage({ person });
  const [ann, bob] = [await join('person'), await join('person')];
  await until(() => ann.model() && bob.model());
  const { geometry, skeleton } = ann.model();
  expect([requests.length, renderer.compileAsync.mock.calls.length, isPlain(ann)]).toEqual([1, 1, false]);
  expect([bob.model().geometry === geometry, bob.model().skeleton.bones[0] === skeleton.bones[0]]).toEqual([
    true,
    false,
  ]);
  const freed = [geometry, (ann.model() as Mesh).material, skeleton].map((part) => vi.spyOn(part as never, 'dispose'));
  const counts = () => freed.map(({ mock }) => mock.calls.length);
  ann.room.leave();
  await run(300);
  expect(counts()).toEqual([0, 0, 1]);
  bob.wear('');
  await run(300);
  expect([counts(), isPlain(bob), bob.model()]).toEqual([[1, 1, 1], true, undefined]);
});

test('a new look replaces the last, whose download is given up and cannot win', async () => {
  const slow: ServerResponse[] = [];
  const files = { slow: (response) => slow.push(response), person, unreal: personGlb({ names: 'unreal' }) };
  const { join, until, warnings } = await openStage(files);
  const ann = await join('slow');
  await until(() => slow[0]);
  ann.wear('person');
  await until(() => ann.model() && slow[0].destroyed);
  ann.wear('unreal');
  await until(() => ann.avatar().root.getObjectByName('pelvis'));
  expect([ann.avatar().root.children.length, warnings]).toEqual([1, []]);
});

test('models are prepared one at a time, and one that is no longer wanted is not worn', async () => {
  const { join, until, renderer, requests } = await openStage({ a: person, b: person, c: person });
  const waiting: (() => void)[] = [];
  renderer.compileAsync.mockImplementation(() => new Promise((resolve) => waiting.push(resolve)));
  const ann = await join('a');
  await until(() => waiting.length === 1);
  const bob = await join('b');
  let frames = 0;
  await until(() => requests.length === 2 && frames++ > 20);
  expect(waiting).toHaveLength(1);
  ann.wear('');
  await until(() => waiting.length === 2);
  for (const finish of waiting) finish();
  await until(bob.model);
  expect(ann.model()).toBeUndefined();
});

test("a player's text cannot lead a viewer out of the game's folder", async () => {
  const { join, until, warnings, requests } = await openStage({});
  const looks = ['../logout?', '%2e%2E/admin', '..\\admin', '.\t./admin', 'a/..%2f..%2fadmin', 'x'.repeat(2100)];
  for (const look of looks) await join(look);
  await until(() => warnings.length === looks.length);
  expect(requests).toEqual([]);
  for (const url of ['//127.0.0.1/a', '/\\127.0.0.1/a', 'file:///a', 'javascript:0'])
    expect(() => modelUrl(url)).toThrow('its URL');
  expect(modelUrl('../models/a..b.vrm').pathname).toBe('/models/a..b.vrm');
});

test('a mistake in the call is named', () => {
  expect(() => humanoidAvatars('/a.vrm' as never)).toThrow(/humanoidAvatars: expected a function/);
  expect(() => humanoidAvatars(() => null, { maxBytes: Number.NaN })).toThrow(/maxBytes: expected a number above 0/);
});

test('a texture that is too large is refused, and the loader can be given decoders', async () => {
  const textured = edited((json) => {
    Object.assign(json, { images: [{ bufferView: 0, mimeType: 'image/png' }], textures: [{ source: 0 }] });
    json.materials[0].pbrMetallicRoughness.baseColorTexture = { index: 0 };
  });
  const [configure, close] = [vi.fn(), vi.fn()];
  const { join, until, warnings } = await openStage({ textured }, { configure });
  vi.stubGlobal('self', globalThis);
  vi.stubGlobal('createImageBitmap', async () => ({ width: 8192, height: 16, close }));
  await join('textured');
  await until(() => warnings.length > 0);
  expect(warnings).toEqual([expect.stringContaining('a texture of 8192 by 16')]);
  expect([configure.mock.calls[0][0].setDRACOLoader, close.mock.calls.length]).toEqual([expect.any(Function), 1]);
});

test('a mistake in the function that gives the URL is warned of once, and stops no frame', async () => {
  const { viewer, warnings } = await openStage({});
  const avatar = humanoidAvatars((player) => (player.data.outfit as { url: string }).url)(viewer.me, () => ({}));
  for (let i = 0; i < 3; i++) avatar.update({ room: viewer, player: viewer.me, seconds: 1 } as never);
  expect(warnings).toEqual([expect.stringContaining("reading 'url'")]);
});
