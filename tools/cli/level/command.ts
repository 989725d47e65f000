import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Node } from '@gltf-transform/core';
import { mat4 } from 'gl-matrix';
import type { WorldDefinition } from '../../../shared/api/definition.ts';
import { newQuat, newVec3, type Vec3, yawOf } from '../../../shared/math/vectors.ts';
import { defineWorld } from '../../../shared/world/define.ts';
import { mesh, sphere } from '../../../shared/world/shapes.ts';
import { counted, InputError, numberOption, parseCommand } from '../arguments.ts';
import { findFloor, hasGround } from './floor.ts';
import { boundsOf, nameOf, newMatrix, rotationOf, rounded, triangleCount, trianglesOf, weld } from './geometry.ts';
import { FIRST_WORDS, moduleText } from './module.ts';
import { addObjects, type Furnishing } from './objects.ts';
import { readScene } from './read.ts';
import { type Survey, surveyScene } from './survey.ts';
import { checkUnits } from './warnings.ts';

const DEFAULT_MAX_TRIANGLES = defineWorld({ kinds: {}, objects: {} }).limits.maxTriangles;
const MAX_LISTED = 8;

export const help = `Usage: handhold level FILE [options]

Turns a .gltf or .glb file into a module that exports "level", for defineWorld. Meshes become solid
scenery. Textures are not read, and need not be there.

  --out FILE           Where to write it, as .ts or .js (default level.ts)
  --exclude NAME       Leave out a node or mesh, with its children. * matches anything. Can be repeated
  --scale N            Multiply every length, such as by 0.01 for centimetres (default 1)
  --spawn=X,Y,Z        A spawn point, in metres, in place of the file's own. Can be repeated
  --name NAME          The id and kind of the scenery (default scenery)
  --max-triangles N    Allow more triangles (default ${DEFAULT_MAX_TRIANGLES})
  --list               Print the scenery's meshes with their sizes, and write nothing

Custom properties on a node ("extras"):
  ignore               Leave it out
  spawn                Players arrive here, and face along its -Z if it is turned
  kind                 It is an object of this kind. With that: shape, mass, grab, interact, tags, data`;

export async function run(args: string[]): Promise<void> {
  const { operand: file, values } = parseCommand('level FILE', args, {
    out: { type: 'string', default: 'level.ts' },
    exclude: { type: 'string', multiple: true, default: [] },
    scale: { type: 'string', default: '1' },
    spawn: { type: 'string', multiple: true, default: [] },
    name: { type: 'string', default: 'scenery' },
    'max-triangles': { type: 'string', default: String(DEFAULT_MAX_TRIANGLES) },
    list: { type: 'boolean' },
  });
  const scale = numberOption('scale', values.scale, 0.0001, 10_000);
  const maxTriangles = numberOption('max-triangles', values['max-triangles'], 1, 10_000_000, true);
  const spawns = values.spawn.map(spawnOption);
  const toRoom = mat4.fromScaling(newMatrix(), [scale, scale, scale]);
  const survey = surveyScene(await readScene(file), values.exclude);
  if (values.list) return listMeshes(survey.scenery, toRoom);

  requireOurs(values.out);
  requireFewEnough(file, survey.scenery, maxTriangles);
  const { level, findings } = buildLevel(survey, toRoom, values.name, spawns);
  if (Object.keys(level.objects).length === 0) throw nothingToImport(file, survey);
  const whole = { ...level, ...(maxTriangles !== DEFAULT_MAX_TRIANGLES && { limits: { maxTriangles } }) };
  check(file, whole);
  const text = moduleText(whole, basename(file), values.out.endsWith('ts'));
  mkdirSync(dirname(values.out), { recursive: true });
  writeFileSync(values.out, text);
  console.log([...findings, `Wrote ${values.out} (${Math.ceil(text.length / 1000)} kB).`].join('\n'));
}

function spawnOption(text: string): number[] {
  const point = text.split(',').map((part) => (part.trim() === '' ? Number.NaN : Number(part)));
  if (point.length === 3 && point.every(Number.isFinite)) return point;
  throw new InputError(`--spawn: expected three numbers, such as --spawn=0,0,-2.5, got "${text}".`);
}

function nothingToImport(file: string, { leftOut, skinned }: Survey): InputError {
  const causes = [
    `${file} has no triangles and no objects to import.`,
    leftOut.length > 0 && `Left out: ${listed(leftOut)}.`,
    skinned > 0 && 'A skinned mesh moves with its skeleton, so it cannot be scenery. Export it without its skin.',
  ];
  return new InputError(causes.filter(Boolean).join(' '));
}

function matrixOf(node: Node, toRoom: mat4): mat4 {
  return mat4.multiply(newMatrix(), toRoom, node.getWorldMatrix());
}

function buildLevel(
  survey: Survey,
  toRoom: mat4,
  name: string,
  given: number[][],
): { level: WorldDefinition; findings: string[] } {
  const { scenery, leftOut, notes } = survey;
  const parts: Furnishing = { kinds: new Map(), objects: new Map() };
  const triangles = scenery.flatMap((node) => trianglesOf(node, matrixOf(node, toRoom)));
  const { vertices, indices } = weld(triangles);
  if (indices.length > 0) {
    parts.kinds.set(name, { shape: mesh(vertices, indices) });
    parts.objects.set(name, { kind: name, position: [0, 0, 0] });
  }
  const collapsed = triangles.length - indices.length / 3;
  if (collapsed > 0) leftOut.push(`${counted(collapsed, 'triangle')} with an edge under 0.1 mm`);
  addObjects(parts, survey.objects, toRoom, notes);

  const chosen = given.length > 0 ? given : survey.spawns.map((node) => placeOf(matrixOf(node, toRoom)));
  const guess = chosen.length > 0 ? null : findFloor(triangles);
  const spawns = chosen.length > 0 ? chosen : [(guess ?? newVec3()).map((value) => rounded(value))];
  const points = spawns.map((place) => ('position' in place ? place.position : place));
  const groundless: string[] = [];
  if (guess) notes.push('No node has the property "spawn", so the spawn point is a guess.');
  else if (chosen.length === 0) {
    groundless.push(
      'Found no level ground with 2 m of headroom, so players arrive at the origin. ' +
        'Check that +Y is up, and give a spawn point with --spawn=X,Y,Z.',
    );
  } else {
    // A floor may be marked as an object.
    const furniture = survey.objects.flatMap(({ meshes }) => meshes);
    const all = [...triangles, ...furniture.flatMap((node) => trianglesOf(node, matrixOf(node, toRoom)))];
    const floating = points.filter((point) => !hasGround(all, point)).map(pointText);
    if (floating.length > 0)
      groundless.push(
        `Found no ground under ${listed(floating)}. Move the spawn point, or give one with --spawn=X,Y,Z.`,
      );
  }

  const objects = [...parts.objects].filter(([, { kind }]) => indices.length === 0 || kind !== name);
  const { size } = boundsOf(triangles);
  const warnings = [checkUnits(size, toRoom[0]), ...groundless];
  const findings = [
    `Scenery   ${counted(indices.length / 3, 'triangle')} from ${counted(scenery.length, 'mesh', 'meshes')}, ${sizeText(size)}`,
    `Objects   ${listed(objects.map(([id, { kind }]) => `${id} (${kind})`))}`,
    `Spawns    ${listed(points.map(pointText))}`,
    `Left out  ${listed(leftOut)}`,
    ...notes.map((note) => `Note      ${note}`),
    ...warnings.flatMap((warning) => (warning ? [`Warning   ${warning}`] : [])),
  ];
  const level = { kinds: Object.fromEntries(parts.kinds), objects: Object.fromEntries(parts.objects), spawns };
  return { level, findings };
}

/** A node that is not turned about the vertical leaves players facing as they were. */
function placeOf(matrix: mat4): number[] | { position: number[]; rotation: number[] } {
  const position = (mat4.getTranslation(newVec3(), matrix) as Vec3).map((value) => rounded(value));
  const rotation = yawOf(newQuat(), rotationOf(matrix)).map((value) => rounded(value, 1e6));
  return rotation[1] === 0 ? position : { position, rotation };
}

function requireOurs(out: string): void {
  if (!/\.m?[jt]s$/.test(out)) throw new InputError(`--out: expected a .ts or .js file, got "${out}".`);
  if (!existsSync(out) || readFileSync(out, 'utf8').startsWith(FIRST_WORDS)) return;
  throw new InputError(`${out} exists, and this command did not write it. Name another file with --out.`);
}

function requireFewEnough(file: string, scenery: readonly Node[], most: number): void {
  const meshes = scenery.map((node) => ({ name: nameOf(node), count: triangleCount(node) }));
  const total = meshes.reduce((sum, { count }) => sum + count, 0);
  if (total <= most) return;
  const largest = meshes.sort((a, b) => b.count - a.count).map(({ name, count }) => `${name} (${count})`);
  throw new InputError(
    `${file} has ${counted(total, 'triangle')}, over the limit of ${most.toLocaleString('en')}. ` +
      `Simplify it, leave meshes out with --exclude, or raise --max-triangles. The largest: ${listed(largest)}.`,
  );
}

/** What is written must load, so it goes through the checks that it will meet. */
function check(file: string, level: WorldDefinition): void {
  const standIns = Object.values(level.objects).map(({ kind }) => [kind, { shape: sphere(1) }]);
  try {
    defineWorld({ ...level, kinds: { ...Object.fromEntries(standIns), ...level.kinds } });
  } catch (error) {
    throw new InputError(`${file} does not make a valid world: ${(error as Error).message}`);
  }
}

function listMeshes(scenery: readonly Node[], toRoom: mat4): void {
  for (const node of scenery) {
    const size = sizeText(boundsOf(trianglesOf(node, matrixOf(node, toRoom))).size);
    console.log(`${counted(triangleCount(node), 'triangle').padStart(18)}  ${size.padEnd(28)}  ${nameOf(node)}`);
  }
}

function pointText(point: readonly number[]): string {
  return `[${point.join(', ')}]`;
}

function sizeText(size: Vec3): string {
  return `${size.map((length) => length.toFixed(1)).join(' x ')} m`;
}

function listed(items: readonly string[]): string {
  const more = items.length > MAX_LISTED ? ` and ${items.length - MAX_LISTED} more` : '';
  return items.length === 0 ? 'none' : items.slice(0, MAX_LISTED).join(', ') + more;
}
