import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Document, NodeIO } from '@gltf-transform/core';
import type { Vec3, WorldDefinition } from '../../../../shared/index.ts';

/** Half the floor's width. Its top is at a height of 0. */
export const FLOOR_HALF = 16;

const COMMAND = fileURLToPath(new URL('../../../../tools/cli/main.ts', import.meta.url));
const CORNERS = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((i) => [i & 1, (i >> 1) & 1, i >> 2].map((side) => side - 0.5));
const FACES = ['0231', '4576', '0154', '2673', '0462', '1375'];
const TRIANGLES = FACES.flatMap(([a, b, c, d]) => [a, b, c, a, c, d].map(Number));
const TILES = 4;

/** A floor of closed blocks side by side, some mirrored, with a pillar and a marked barrel in one corner. */
function model(): Document {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = () => document.createAccessor().setBuffer(buffer);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor().setType('VEC3').setArray(new Float32Array(CORNERS)))
    .setIndices(accessor().setType('SCALAR').setArray(new Uint16Array(TRIANGLES)));
  const [cube, scene] = [document.createMesh().addPrimitive(primitive), document.createScene()];
  const add = (name: string, at: Vec3, size: Vec3, extras = {}): unknown =>
    scene.addChild(document.createNode(name).setMesh(cube).setTranslation(at).setScale(size).setExtras(extras));
  const width = (2 * FLOOR_HALF) / TILES;
  for (let i = 0; i < TILES ** 2; i++) {
    const [x, z] = [i % TILES, Math.floor(i / TILES)].map((step) => (step + 0.5) * width - FLOOR_HALF) as Vec3;
    add(`tile${i}`, [x, -0.1, z], [i % 3 === 0 ? -width : width, 0.2, width]);
  }
  add('pillar', [-14, 1.5, 0], [0.5, 3, 0.5]);
  add('barrel', [-13, 0.2, 0], [0.3, 0.4, 0.3], { kind: 'barrel', mass: 2, grab: true });
  return document;
}

async function runImporter(): Promise<WorldDefinition> {
  const folder = mkdtempSync(join(tmpdir(), 'handhold-soak-'));
  try {
    const [file, out] = [join(folder, 'floor.glb'), join(folder, 'floor.mjs')];
    await new NodeIO().write(file, model());
    execFileSync(process.execPath, [COMMAND, 'level', file, '--name', 'floor', '--out', out]);
    return createRequire(import.meta.url)(out).level;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

let imported: Promise<WorldDefinition> | undefined;

/** What `handhold level` makes of the model. It runs once in each thread. */
export function importedLevel(): Promise<WorldDefinition> {
  imported ??= runImporter();
  return imported;
}
