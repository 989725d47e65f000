import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import { box, combineRules, defineWorld } from 'handhold';
import { expect, test } from 'vitest';
import { run } from '../../../tools/cli/level/command.ts';
import { open } from '../../scenarios/npcs/yard.ts';
import { printedBy, scratchFolder } from './command.ts';

const folder = scratchFolder();
const [file, out, baked] = ['floor.glb', 'level.ts', 'navmesh.ts'].map((name) => join(folder, name));
const [FROM, TO] = [
  [-28, 0, 0],
  [28, 0, 0],
];

async function bakeFloor() {
  const document = new Document();
  const corners = new Float32Array([-30, 0, -9, 30, 0, -9, 30, 0, 9, -30, 0, -9, 30, 0, 9, -30, 0, 9]);
  const positions = document.createAccessor().setBuffer(document.createBuffer()).setType('VEC3').setArray(corners);
  const mesh = document.createMesh().addPrimitive(document.createPrimitive().setAttribute('POSITION', positions));
  document.createScene().addChild(document.createNode('floor').setMesh(mesh));
  await new NodeIO().write(file, document);
  await printedBy(run, file, '--out', out, '--navmesh', baked);
  return { ...(await import(out)), ...(await import(baked)) };
}

async function walkIn(definition, rules) {
  const { sim } = await open(defineWorld(definition), rules);
  const npc = sim.server.addNpc('bot', { place: FROM });
  npc.walkTo(TO);
  let ticks = 0;
  await sim.run(1000, () => (ticks += Number(npc.head.position[0] === FROM[0])));
  return { ticks, path: sim.server.findPath(FROM, TO), warned: sim.logs.some(({ event }) => event === 'staleNavmesh') };
}

test('a baked navmesh is apart from the level, starts the same walk sooner, and never hides a change', async () => {
  const { level, navmesh } = await bakeFloor();
  expect(readFileSync(out, 'utf8')).not.toMatch(/navmesh|tiles/);
  const [plain, quick] = [await walkIn(level, {}), await walkIn(level, combineRules({}, { navmesh }))];
  expect([quick.path, quick.warned, quick.ticks < plain.ticks / 2]).toEqual([plain.path, false, true]);

  const walled = {
    kinds: { ...level.kinds, wall: { shape: box(0.2, 3, 20) } },
    objects: { ...level.objects, wall: { kind: 'wall', position: [0, 1.5, 0] } },
  };
  expect(await walkIn(walled, { navmesh })).toMatchObject({ path: null, warned: false });
  const moved = { ...level, objects: { scenery: { kind: 'scenery', position: [9, 0, 0] } } };
  expect(await walkIn(moved, { navmesh })).toMatchObject({ path: null, warned: true });
  expect(await walkIn(level, { navmesh: { ...navmesh, version: 0 } })).toMatchObject({
    path: plain.path,
    warned: true,
  });
  await expect(printedBy(run, file, '--out', out, '--navmesh', out)).rejects.toThrow('another file');
});
