import { existsSync, globSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { EXTMeshGPUInstancing, EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import { defineWorld, sphere } from 'handhold';
import { simulate } from 'handhold/testing';
import { MeshoptEncoder } from 'meshoptimizer';
import { BoxGeometry, PlaneGeometry } from 'three';
import { describe, expect, test, vi } from 'vitest';
import { run } from '../../../tools/cli/level/command.ts';
import { printedBy, scratchFolder } from './command.ts';
import { newLevel, trianglesByThree } from './gltf.ts';

const folder = scratchFolder();
const at = (name: string) => join(folder, name);
const QUARTER_TURN = [0, Math.SQRT1_2, 0, Math.SQRT1_2];
const TILT = [0, 0, Math.sin(0.3), Math.cos(0.3)];
let imports = 0;

async function importLevel(file: string, ...options: string[]) {
  const out = at(`level-${imports++}.ts`);
  const printed = await printedBy(run, file, '--out', out, ...options);
  return { printed, level: (await import(out)).level };
}

async function expectSameAsThree(file: string) {
  const { level } = await importLevel(file);
  const { vertices, indices } = level.kinds.scenery.shape;
  const ours = (i: number) => indices.slice(3 * i, 3 * i + 3).map((index) => vertices.slice(3 * index, 3 * index + 3));
  const near = (a, b) => a.every((value, axis) => Math.abs(value - b[axis]) <= 1e-4);
  let matched = 0;
  const unmatched = (await trianglesByThree(file)).filter((theirs) => {
    const next = ours(matched);
    const same = next.length > 0 && [0, 1, 2].some((shift) => theirs.every((p, i) => near(p, next[(i + shift) % 3])));
    if (same) matched++;
    return !same && !theirs.some((corner, i) => near(corner, theirs[(i + 1) % 3]));
  });
  expect(unmatched.slice(0, 3)).toEqual([]);
  expect(matched).toBe(indices.length / 3);
  return level;
}

async function expectBallToRest(level) {
  const [x, y, z] = level.spawns[0];
  const kinds = { ...level.kinds, ball: { shape: sphere(0.1), body: { mass: 0.2 } } };
  const objects = { ...level.objects, ball: { kind: 'ball', position: [x, y + 1, z] } };
  const sim = await simulate(defineWorld({ ...level, kinds, objects }));
  const player = await sim.join();
  // On ground that is not quite level it rolls for a while.
  do await sim.run(2000);
  while (!sim.asleep && sim.nowMs < 60_000);
  const { position } = player.objects.get('ball');
  expect(sim.asleep).toBe(true);
  expect(Math.abs(position[1] - 0.1 - y)).toBeLessThan(0.2);
  expect(player.castRay(position, [0, -1, 0], { solid: true }).distance).toBeCloseTo(0.1, 1);
  sim.dispose();
}

function awkwardLevel() {
  const level = newLevel();
  const parent = level.add('Stretched', { at: [3, 1, 0], turn: QUARTER_TURN, scale: [2, 0.5, 1] });
  const child = level.add('Sheared', { size: [1, 1, 1], at: [0, 1, 1], turn: TILT, scale: [1, 3, 0.5], parent });
  level.add('Mirrored', { size: [0.5, 1, 2], at: [1, 0, 0], scale: [-1, 1, 1], parent: child });
  level.add('Unindexed', { geometry: new BoxGeometry().toNonIndexed(), at: [-3, 0.5, 0] });
  return level;
}

describe('triangles agree with three.js, and a dropped ball rests on the floor', () => {
  const forms = {
    'nested.glb': () => {},
    'outside buffer.gltf': () => {},
    'draco.glb': ({ document }) => document.createExtension(KHRDracoMeshCompression).setRequired(true),
    'meshopt.glb': ({ document }) => document.createExtension(EXTMeshoptCompression).setRequired(true),
    'strip-and-fan.glb'({ add }) {
      for (const mode of [5, 6]) {
        const geometry = new PlaneGeometry(1, 1, 2, 1).setIndex(null);
        add(`Mode ${mode}`, { geometry, at: [mode, 1, 3] })
          .getMesh()
          .listPrimitives()[0]
          .setMode(mode);
      }
    },
    'morphed.glb'({ document, accessor, add }) {
      const shifts = accessor('VEC3', new Float32Array([0, 1, 0, 0, 2, 0, 0, 0, 0, 0, 0, 1]));
      const mesh = add('Blind', { geometry: new PlaneGeometry(), at: [5, 1, 3] }).getMesh();
      mesh
        .setWeights([0.5])
        .listPrimitives()[0]
        .addTarget(document.createPrimitiveTarget().setAttribute('POSITION', shifts));
      add('Raised blind', { at: [7, 1, 3] })
        .setMesh(mesh)
        .setWeights([1]);
    },
    'instanced.glb'({ document, accessor, add }) {
      const batch = document.createExtension(EXTMeshGPUInstancing).createInstancedMesh();
      batch.setAttribute('TRANSLATION', accessor('VEC3', new Float32Array([2, 0, 0, 4, 0, 1])));
      batch.setAttribute('SCALE', accessor('VEC3', new Float32Array([1, 1, 1, 1, 2, 1])));
      add('Posts', { size: [0.2, 1, 0.2], turn: QUARTER_TURN }).setExtension('EXT_mesh_gpu_instancing', batch);
    },
  };

  test.each(Object.keys(forms))('%s', async (name) => {
    const source = awkwardLevel();
    forms[name](source);
    const level = await expectSameAsThree(await source.save(at(name)));
    expect(level.spawns).toEqual([[0, expect.closeTo(0, 2), 0]]);
    await expectBallToRest(level);
  });

  const scenes = process.env.HANDHOLD_SCENES;
  test.runIf(scenes)('every level under HANDHOLD_SCENES', { timeout: 300_000 }, async () => {
    const files = globSync('**/*.{gltf,glb}', { cwd: scenes });
    expect(files).not.toEqual([]);
    for (const file of files) {
      await expectBallToRest(await expectSameAsThree(join(scenes, file))).catch((error) => {
        throw new Error(basename(file), { cause: error });
      });
    }
  });
});

test('a later minor version of glTF is read', async () => {
  const file = await newLevel().save(at('later.gltf'));
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file)), asset: { version: '2.1' } }));
  expect((await importLevel(file)).level.kinds.scenery.shape.indices).toHaveLength(36);
});

test('meshopt is read under its Khronos name, with the newer form of its bytes', async () => {
  const source = awkwardLevel();
  source.document.createExtension(EXTMeshoptCompression).setRequired(true);
  const encode = MeshoptEncoder.encodeGltfBuffer.bind(MeshoptEncoder);
  const newer = vi.spyOn(MeshoptEncoder, 'encodeGltfBuffer');
  newer.mockImplementation((bytes, count, size, mode) => encode(bytes, count, size, mode, 1));
  const file = await source.save(at('khronos.gltf'));
  expect(newer.mock.results.map(({ value }) => value[0])).toContain(0xa1);
  newer.mockRestore();
  writeFileSync(file, readFileSync(file, 'utf8').replaceAll('EXT_meshopt', 'KHR_meshopt'));
  const plain = await importLevel(await awkwardLevel().save(at('uncompressed.glb')));
  const corners = ({ level }) => level.kinds.scenery.shape.vertices.toSorted();
  expect(corners(await importLevel(file))).toEqual(corners(plain));
});

test.each([
  [1, [], null],
  [100, [], /1000 m across. If its units are centimetres, use --scale 0.01;/],
  [1000, [], /units are millimetres, use --scale 0.001;/],
  [1000, ['--scale', '0.1'], /units are centimetres, use --scale 0.001;/],
  [1000, ['--scale', '0.001'], null],
  [0.01, [], /only 0.10 m across. With --scale 100 it would be 10.0 m/],
])('a 10 m floor at %f times its size, with %j, is warned of: %s', async (times, options, warning) => {
  const source = newLevel();
  source.document.getRoot().listNodes()[0].setScale([times, times, times]);
  const { printed } = await importLevel(await source.save(at('units.glb')), ...options);
  expect(printed.match(/^Warning.*/gm)).toEqual(warning && [expect.stringMatching(warning)]);
});

test('a level with no ground is warned of, until a spawn point is put on some', async () => {
  const source = newLevel();
  source.document.getRoot().listNodes()[0].setRotation(TILT);
  const file = await source.save(at('tilted.glb'));
  expect((await importLevel(file)).printed).toMatch(/Warning +Found no level ground.*--spawn=X,Y,Z/);
  const { printed, level } = await importLevel(file, '--spawn=-1,0,2', '--spawn', '9,0,0');
  expect(level.spawns).toEqual([
    [-1, 0, 2],
    [9, 0, 0],
  ]);
  expect(printed.match(/^Warning.*/gm)).toEqual([expect.stringContaining('no ground under [9, 0, 0].')]);
  await expect(importLevel(file, '--spawn', '1,,2')).rejects.toThrow('--spawn: expected three numbers');
});

test('textures need not be there', async () => {
  const source = newLevel();
  const texture = source.document.createTexture().setImage(new Uint8Array(8)).setMimeType('image/png').setURI('a.png');
  const material = source.document.createMaterial().setBaseColorTexture(texture);
  source
    .add('Wall', { size: [1, 1, 1], at: [3, 0, 0] })
    .getMesh()
    .listPrimitives()[0]
    .setMaterial(material);
  await source.save(at('textured.gltf'));
  rmSync(at('a.png'));
  expect((await importLevel(at('textured.gltf'))).printed).toContain('24 triangles from 2 meshes');
});

test('meshes are left out by name or by a property, with their children', async () => {
  const { add, save } = newLevel();
  add('Bird', { size: [1, 1, 1], parent: add('Sky.001', { size: [99, 99, 99] }) });
  add('Fog', { size: [50, 1, 50], extras: { ignore: 1 } });
  const { printed } = await importLevel(await save(at('sky.glb')), '--exclude', 'sky*');
  expect(printed).toContain('12 triangles from 1 mesh, 10.0 x 0.2 x 10.0 m');
  expect(printed).toContain('Left out  Sky.001, Fog');
  await expect(importLevel(at('sky.glb'), '--exclude', 'skye')).rejects.toThrow('"skye" matches nothing');
  expect(await printedBy(run, at('sky.glb'), '--list')).toMatch(/12 triangles +99.0 x 99.0 x 99.0 m +Sky.001/);
});

test('the guessed spawn point is not inside what stands at the origin', async () => {
  const { add, save } = newLevel();
  add('Tower', { size: [1, 4, 1], at: [0, 2, 0] });
  add('Roof', { size: [2, 2, 2], at: [0, 5, 0], turn: TILT });
  const [[x, y, z]] = (await importLevel(await save(at('tower.glb')))).level.spawns;
  expect(y).toBe(0);
  expect(Math.hypot(x, z)).toBeGreaterThan(1);
});

test('custom properties make objects, kinds and spawn points that can be played with', async () => {
  const { add, save } = newLevel();
  const shelf = add('Shelf', { at: [0, 0, -100], scale: [100, 100, 100] });
  const crate = { size: [0.2, 0.2, 0.2], parent: shelf };
  add('Crate', { ...crate, at: [0, 0.1, 0], extras: { kind: 'crate', mass: 2, grab: true, tags: 'wood, loot' } });
  add('Crate', { ...crate, at: [1, 0.2, 0], turn: QUARTER_TURN, scale: [-2, 2, 2], extras: { kind: 'crate' } });
  add('Orb', { ...crate, at: [2, 0.1, 0], extras: { kind: 'orb', shape: 'sphere', data: '{"worth":5}' } });
  add('Torch', { at: [0, 200, 0], extras: { kind: 'torch' } });
  add('Start', { size: [50, 50, 50], at: [0, 0, 20], extras: { spawn: 'True' } });
  add('Turned start', { at: [0, 0, 40], turn: QUARTER_TURN, extras: { spawn: 1 } });
  const { level, printed } = await importLevel(await save(at('marked.glb')), '--scale', '0.01');

  expect(printed).toContain('Your world must define these kinds, which have no mesh: torch.');
  expect(level.spawns).toEqual([
    [0, 0, 0.2],
    { position: [0, 0, 0.4], rotation: QUARTER_TURN.map((part) => expect.closeTo(part)) },
  ]);
  expect(level.kinds.crate).toMatchObject({ shape: { type: 'hull' }, body: { mass: 2 }, tags: ['wood', 'loot'] });
  expect(level.kinds.orb).toEqual({ shape: sphere(0.1) });
  expect(level.objects).toEqual({
    scenery: { kind: 'scenery', position: [0, 0, 0] },
    Crate: { kind: 'crate', position: [0, 0.1, -1] },
    'Crate-2': {
      kind: 'crate',
      position: [1, 0.2, -1],
      rotation: [0, Math.SQRT1_2, 0, Math.SQRT1_2].map((v) => expect.closeTo(v)),
      scale: 2,
    },
    Orb: { kind: 'orb', position: [2, 0.1, -1], data: { worth: 5 } },
    Torch: { kind: 'torch', position: [0, 2, 0] },
  });

  const kinds = { ...level.kinds, torch: { shape: sphere(0.1) } };
  const sim = await simulate(defineWorld({ ...level, kinds, gravity: [0, 0, 0] }));
  const ann = await sim.join();
  const pose = (position) => ({ position, rotation: [0, 0, 0, 1] });
  ann.setPose({ head: pose([0, 1.6, 0.2]), right: pose([0, 1, -0.2]) });
  expect(await sim.settle(ann.hands.right.grab('Crate'))).toMatchObject({ ok: true });
});

test.each([
  [[{ kind: 'a', mass: 'heavy' }], 'the property "mass" of "Thing": expected kilograms above 0, got "heavy"'],
  [[{ kind: 'a', shape: 'cone' }], 'expected one of hull, box, sphere, mesh'],
  [[{ kind: 'a', shape: 'mesh', mass: 1 }], 'kinds.a.shape: expected no mesh in a kind with a body'],
  [[{ kind: 'scenery' }], 'the kind "scenery" is the scenery\'s'],
  [[1, 2].map((mass) => ({ kind: 'a', mass })), '"mass" is 1 on one and 2 on the other'],
])('the properties %j are refused by name', async (marks, message) => {
  const { add, save } = newLevel();
  for (const extras of marks) add('Thing', { size: [1, 1, 1], extras });
  await expect(importLevel(await save(at('mismarked.glb')))).rejects.toThrow(message);
});

describe('a bad file gets a message that names the cause, and nothing is written', () => {
  const edit = (name, change) => writeFileSync(at(name), change(readFileSync(at(name))));
  const editJson = (change) => edit('bad.gltf', (bytes) => JSON.stringify(change(JSON.parse(bytes))));
  const editNode = (changes, rest = {}) =>
    editJson((json) => ({ ...json, ...rest, nodes: [{ ...json.nodes[0], ...changes }] }));
  const half = (bytes) => bytes.subarray(0, bytes.length / 2);

  test.each([
    ['bad.glb', /bad.glb is truncated: it has [\d,]+ bytes of/, () => edit('bad.glb', half)],
    ['bad.glb', /truncated: it ends inside its header/, () => edit('bad.glb', (bytes) => bytes.subarray(0, 9))],
    ['bad.gltf', /bad.gltf is truncated/, () => edit('bad.gltf', half)],
    ['bad.gltf', /buffer "bad.bin" is truncated/, () => edit('bad.bin', half)],
    ['bad.gltf', /buffer "bad.bin" is missing/, () => rmSync(at('bad.bin'))],
    ['bad.glb', /not a glTF file. It is neither/, () => edit('bad.glb', () => 'v 0 0 0\nf 1 1 1')],
    ['bad.glb', /Git LFS pointer/, () => edit('bad.glb', () => 'version https://git-lfs.github.com/spec/v1')],
    ['bad.glb', /is empty/, () => edit('bad.glb', () => '')],
    ['bad.gltf', /not a glTF file. It is JSON/, () => editJson(() => ({ name: 'package' }))],
    ['bad.gltf', /is glTF 1.0/, () => editJson((json) => ({ ...json, asset: { version: '1.0' } }))],
    ['bad.gltf', /is glTF 2.1/, () => editJson((json) => ({ ...json, asset: { version: '2.1', minVersion: '2.1' } }))],
    ['bad.gltf', /extension EXT_odd/, () => editJson((json) => ({ ...json, extensionsRequired: ['EXT_odd'] }))],
    ['bad.gltf', /is damaged/, () => editJson((json) => ({ ...json, bufferViews: [] }))],
    ['bad.gltf', /no triangles/, () => editJson((json) => ({ ...json, scenes: [{ nodes: [] }] }))],
    ['bad.gltf', /Floor \(skinned\). A skinned mesh moves/, () => editNode({ skin: 0 }, { skins: [{ joints: [0] }] })],
    [
      'bad.gltf',
      /translation of node "Floor": expected 3 numbers, got \[0,null,0]/,
      () => editNode({ translation: [0, null, 0] }),
    ],
    ['bad.gltf', /matrix of node "Floor": expected 16 numbers/, () => editNode({ matrix: Array(16).fill(null) })],
    ['bad.gltf', /scale of node "Floor": expected 3 numbers, got null/, () => editNode({ scale: null })],
    ['bad.glb', /no such file/, () => rmSync(at('bad.glb'))],
  ])('%s: %s', async (name, message, spoil) => {
    await newLevel().save(at(name));
    spoil();
    await expect(printedBy(run, at(name), '--out', at('never.ts'))).rejects.toThrow(message);
    expect(existsSync(at('never.ts'))).toBe(false);
  });

  test('over the triangle limit', async () => {
    const { add, save } = newLevel();
    add('Terrain', { geometry: new PlaneGeometry(100, 100, 400, 250) });
    await expect(importLevel(await save(at('dense.glb')))).rejects.toThrow(
      /has 200,012 triangles, over the limit of 200,000.*Terrain \(200000\)/,
    );
    const { level } = await importLevel(at('dense.glb'), '--exclude', 'Terrain', '--max-triangles', '12');
    expect(defineWorld(level).limits.maxTriangles).toBe(12);
  });
});

test('it replaces its own output, and no other file', async () => {
  const file = await newLevel().save(at('plain.glb'));
  await printedBy(run, file, '--out', at('again.js'));
  await printedBy(run, file, '--out', at('again.js'), '--name', 'hall');
  expect(Object.keys((await import(at('again.js'))).level.kinds)).toEqual(['hall']);

  writeFileSync(at('world.ts'), 'my work');
  await expect(printedBy(run, file, '--out', at('world.ts'))).rejects.toThrow('this command did not write it');
  expect(readFileSync(at('world.ts'), 'utf8')).toBe('my work');
});
