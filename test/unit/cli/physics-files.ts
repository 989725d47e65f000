import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineWorld } from 'handhold';
import { run } from '../../../tools/cli/level/command.ts';
import { start } from '../../scenarios/support.ts';
import { printedBy, scratchFolder } from './command.ts';
import { newLevel } from './gltf.ts';

const folder = scratchFolder();
let files = 0;

export async function importFile(file: string, ...options: string[]) {
  const out = join(folder, `level-${files++}.js`);
  const printed = await printedBy(run, file, '--out', out, ...options);
  const leftOut = [...printed.matchAll(/^Left out +(?!none$)(\S.*)/gm)].map((match) => match[1]);
  return { printed, leftOut, level: (await import(out)).level };
}

/** Imports a file with these nodes. Mesh 0 is a slab of 10 x 0.2 x 10 m, and mesh 1 is a cube of 1 m. */
export async function importNodes(nodes, rest = {}, ...options: string[]) {
  const source = newLevel();
  source.add('Cube', { size: [1, 1, 1] });
  const file = await source.save(join(folder, `source-${files++}.gltf`));
  const children = nodes.flatMap((node) => node.children ?? []);
  const scenes = [{ nodes: [...nodes.keys()].filter((index) => !children.includes(index)) }];
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), nodes, scenes, ...rest }));
  return importFile(file, ...options);
}

/** Plays a level, and gives each object's state on every frame. */
export async function play(level, ms: number, options = {}) {
  const sim = await start(defineWorld(level), { frameHz: 30, ...options });
  const ids = Object.keys(level.objects);
  const tracks = Object.fromEntries(ids.map((id) => [id, []]));
  await sim.join();
  await sim.run(ms, () => {
    for (const id of ids) {
      const { position, rotation, velocity } = sim.server.objects.get(id);
      const [linear, angular] = [[...velocity.linear], [...velocity.angular]];
      tracks[id].push({ position: [...position], rotation: [...rotation], linear, angular });
    }
  });
  return { sim, tracks, ends: Object.fromEntries(ids.map((id) => [id, tracks[id].at(-1)])) };
}
