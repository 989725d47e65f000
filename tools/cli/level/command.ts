import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { mat4 } from 'gl-matrix';
import type { World, WorldDefinition } from '../../../shared/api/definition.ts';
import type { Navmesh } from '../../../shared/api/npc.ts';
import { newVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import { completeForRoom, defineWorld } from '../../../shared/world/define.ts';
import { mesh, sphere } from '../../../shared/world/shapes.ts';
import { bake, MAX_BAKED_TILES } from '../../../worker/room/mechanics/navigation/baking.ts';
import { counted, InputError, numberOption, parseCommand } from '../arguments.ts';
import type { Extensions } from './extensions.ts';
import { findFloor, hasGround } from './floor.ts';
import { meshTrianglesIn } from './forms.ts';
import { boundsOf, nameOf, newMatrix, rounded, triangleCount, weld } from './geometry.ts';
import { jointsOf } from './joints.ts';
import { checkMaterials, surfaceSettings } from './materials.ts';
import { FIRST_WORDS, moduleText, navmeshText } from './module.ts';
import { addObjects, type Furnishing, surfacesOf } from './objects.ts';
import { readScene } from './read.ts';
import { placeOf } from './spawns.ts';
import { type Found, type Survey, surveyScene } from './survey.ts';
import { checkUnits } from './warnings.ts';

const DEFAULT_MAX_TRIANGLES = defineWorld({ kinds: {}, objects: {} }).limits.maxTriangles;
const MAX_LISTED = 8;

export const help = `Usage: handhold level FILE [options]

Turns a .gltf or .glb file into a module that exports "level", for defineWorld. Meshes become solid
scenery. Textures are not read, and need not be there. Physics from KHR_physics_rigid_bodies and
OMI's extensions is read, and so are the spawn points of Hubs, Spoke and OMI.

  --out FILE           Where to write it, as .ts or .js (default level.ts)
  --exclude NAME       Leave out a node or mesh, with its children. * matches anything. Can be repeated
  --solid NAME         Make a mesh scenery, in a file whose colliders would leave it out. As --exclude
  --scale N            Multiply every length, such as by 0.01 for centimetres (default 1)
  --spawn=X,Y,Z        A spawn point, in metres, in place of the file's own. Can be repeated
  --name NAME          The id and kind of the scenery (default scenery)
  --max-triangles N    Allow more triangles (default ${DEFAULT_MAX_TRIANGLES})
  --navmesh FILE       Also write the level's navmesh there, for the rules of a game whose NPCs walk
  --list               Print the scenery's meshes with their sizes, and write nothing

Custom properties on a node ("extras"):
  ignore               Leave it out
  spawn                Players arrive here, and face along its -Z if it is turned
  kind                 It is an object of this kind. With that: shape, mass, grab, interact, tags, data`;

export async function run(args: string[]): Promise<void> {
  const { operand: file, values } = parseCommand('level FILE', args, {
    out: { type: 'string', default: 'level.ts' },
    exclude: { type: 'string', multiple: true, default: [] },
    solid: { type: 'string', multiple: true, default: [] },
    scale: { type: 'string', default: '1' },
    spawn: { type: 'string', multiple: true, default: [] },
    name: { type: 'string', default: 'scenery' },
    'max-triangles': { type: 'string', default: String(DEFAULT_MAX_TRIANGLES) },
    navmesh: { type: 'string' },
    list: { type: 'boolean' },
  });
  const scale = numberOption('scale', values.scale, 0.0001, 10_000);
  const maxTriangles = numberOption('max-triangles', values['max-triangles'], 1, 10_000_000, true);
  const spawns = values.spawn.map(spawnOption);
  const toRoom = mat4.fromScaling(newMatrix(), [scale, scale, scale]);
  const { scene, extensions } = await readScene(file);
  const survey = surveyScene(scene, extensions, values);
  if (values.list) return listMeshes(survey, toRoom);

  requireOurs('out', values.out);
  if (values.navmesh !== undefined) requireOurs('navmesh', values.navmesh);
  if (values.navmesh && resolve(values.navmesh) === resolve(values.out))
    throw new InputError('--navmesh: name another file than --out, since pages load that one.');
  requireFewEnough(file, survey, maxTriangles);
  const { level, findings } = buildLevel(survey, extensions, toRoom, values.name, spawns);
  if (Object.keys(level.objects).length === 0) throw nothingToImport(file, survey, extensions);
  const whole = { ...level, ...(maxTriangles !== DEFAULT_MAX_TRIANGLES && { limits: { maxTriangles } }) };
  const world = check(file, whole);
  const texts = new Map([[values.out, moduleText(whole, basename(file), values.out.endsWith('ts'))]]);
  if (values.navmesh)
    texts.set(values.navmesh, navmeshText(navmeshOf(world, file), basename(file), values.navmesh.endsWith('ts')));
  for (const [path, text] of texts) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    findings.push(`Wrote ${path} (${Math.ceil(text.length / 1000)} kB).`);
  }
  console.log(findings.join('\n'));
}

function navmeshOf(world: World, file: string): Navmesh {
  const navmesh = bake(completeForRoom(world));
  if (navmesh) return navmesh;
  throw new InputError(
    `--navmesh: ${file} covers more than ${counted(MAX_BAKED_TILES, 'tile')} of 4 by 4 m. Leave out a sky with --exclude, or check --scale.`,
  );
}

function spawnOption(text: string): number[] {
  const point = text.split(',').map((part) => (part.trim() === '' ? Number.NaN : Number(part)));
  if (point.length === 3 && point.every(Number.isFinite)) return point;
  throw new InputError(`--spawn: expected three numbers, such as --spawn=0,0,-2.5, got "${text}".`);
}

function nothingToImport(file: string, { leftOut, skinned }: Survey, extensions: Extensions): InputError {
  const causes = [
    `${file} has no triangles and no objects to import.`,
    leftOut.length > 0 && `Left out: ${listed(leftOut)}.`,
    ...omissionsOf(extensions).map((omission) => `Left out: ${omission}.`),
    skinned > 0 && 'A skinned mesh moves with its skeleton, so it cannot be scenery. Export it without its skin.',
  ];
  return new InputError(causes.filter(Boolean).join(' '));
}

function buildLevel(
  survey: Survey,
  extensions: Extensions,
  toRoom: mat4,
  name: string,
  given: number[][],
): { level: WorldDefinition; findings: string[] } {
  const { scenery, sceneryVolumes, leftOut, notes } = survey;
  const parts: Furnishing = { kinds: new Map(), objects: new Map() };
  const triangles = [
    ...surfacesOf({ meshes: scenery, volumes: [] }, toRoom),
    ...surfacesOf({ meshes: [], volumes: sceneryVolumes }, toRoom),
  ];
  const { vertices, indices } = weld(triangles);
  if (indices.length > 0) {
    const hasBodies = survey.objects.some(({ motion }) => motion?.type === 'dynamic');
    parts.kinds.set(name, {
      shape: mesh(vertices, indices),
      ...(hasBodies && { surface: surfaceSettings({ volumes: [] }) }),
    });
    parts.objects.set(name, { kind: name, position: [0, 0, 0] });
  }
  const collapsed = triangles.length - indices.length / 3;
  if (collapsed > 0) leftOut.push(`${counted(collapsed, 'triangle')} with an edge under 0.1 mm`);
  const placed = addObjects(parts, survey, extensions, toRoom, name);
  const joints = jointsOf(survey, extensions, placed, toRoom);
  checkMaterials(extensions, survey.objects);
  const fixed = [...placed.values()].filter(({ isScenery }) => isScenery);
  const ground = [...triangles, ...fixed.flatMap((each) => surfacesOf(each, toRoom))];

  const chosen = given.length > 0 ? given : survey.spawns.map((spawn) => placeOf(spawn, toRoom));
  const guess = chosen.length > 0 ? null : findFloor(ground);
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
    const furniture = survey.objects.filter(({ isScenery, zone }) => !isScenery && !zone);
    const all = [...ground, ...furniture.flatMap((each) => surfacesOf(each, toRoom))];
    const floating = points.filter((point) => !hasGround(all, point)).map(pointText);
    if (floating.length > 0)
      groundless.push(
        `Found no ground under ${listed(floating)}. Move the spawn point, or give one with --spawn=X,Y,Z.`,
      );
  }

  const objects = [...placed.values()].filter(({ isScenery }) => !isScenery);
  const { size } = boundsOf(ground);
  const colliders = fixed.length > 0 ? ` and ${counted(fixed.length, 'collider')}` : '';
  const omissions = [...(leftOut.length > 0 ? [listed(leftOut)] : []), ...omissionsOf(extensions)];
  const warnings = [checkUnits(size, toRoom[0]), ...groundless];
  const findings = [
    `Scenery   ${counted(indices.length / 3, 'triangle')} from ${counted(scenery.length + sceneryVolumes.length, 'mesh', 'meshes')}${colliders}, ${sizeText(size)}`,
    `Objects   ${listed(objects.map(({ id, kind }) => `${id} (${kind})`))}`,
    ...(joints.size > 0 ? [`Joints    ${listed([...joints].map(([id, { type }]) => `${id} (${type})`))}`] : []),
    `Spawns    ${listed(points.map(pointText))}`,
    ...(omissions.length > 0 ? omissions : ['none']).map((omission) => `Left out  ${omission}`),
    ...notes.map((note) => `Note      ${note}`),
    ...warnings.flatMap((warning) => (warning ? [`Warning   ${warning}`] : [])),
  ];
  const level = {
    kinds: Object.fromEntries(parts.kinds),
    objects: Object.fromEntries(parts.objects),
    ...(joints.size > 0 && { joints: Object.fromEntries(joints) }),
    spawns,
  };
  return { level, findings };
}

function omissionsOf(extensions: Extensions): string[] {
  return extensions.omissions().map(([what, names]) => (names.length > 0 ? `${what}: ${listed(names)}` : what));
}

/** Each mesh and each fixed collider of the scenery, with the triangles that it adds to the world. */
function piecesOf({
  scenery,
  sceneryVolumes,
  objects,
}: Survey): (Pick<Found, 'meshes' | 'volumes'> & { name: string; count: number })[] {
  const fixed = [...sceneryVolumes, ...objects.flatMap(({ isScenery, volumes }) => (isScenery ? volumes : []))];
  return [
    ...scenery.map((node) => ({ name: nameOf(node), count: triangleCount(node), meshes: [node], volumes: [] })),
    ...fixed.map((each) => ({
      name: nameOf(each.node),
      count: meshTrianglesIn(each.form),
      meshes: [],
      volumes: [each],
    })),
  ];
}

function requireOurs(option: string, out: string): void {
  if (!/\.m?[jt]s$/.test(out)) throw new InputError(`--${option}: expected a .ts or .js file, got "${out}".`);
  if (!existsSync(out) || readFileSync(out, 'utf8').startsWith(FIRST_WORDS)) return;
  throw new InputError(`${out} exists, and this command did not write it. Name another file with --${option}.`);
}

function requireFewEnough(file: string, survey: Survey, most: number): void {
  const meshes = piecesOf(survey);
  const total = meshes.reduce((sum, { count }) => sum + count, 0);
  if (total <= most) return;
  const largest = meshes.sort((a, b) => b.count - a.count).map(({ name, count }) => `${name} (${count})`);
  throw new InputError(
    `${file} has ${counted(total, 'triangle')}, over the limit of ${most.toLocaleString('en')}. ` +
      `Simplify it, leave meshes out with --exclude, or raise --max-triangles. The largest: ${listed(largest)}.`,
  );
}

/** What is written must load, so it goes through the checks that it will meet. */
function check(file: string, level: WorldDefinition): World {
  const standIns = Object.values(level.objects).map(({ kind }) => [kind, { shape: sphere(1), solid: false }]);
  try {
    return defineWorld({ ...level, kinds: { ...Object.fromEntries(standIns), ...level.kinds } });
  } catch (error) {
    throw new InputError(`${file} does not make a valid world: ${(error as Error).message}`);
  }
}

function listMeshes(survey: Survey, toRoom: mat4): void {
  for (const piece of piecesOf(survey)) {
    const size = sizeText(boundsOf(surfacesOf(piece, toRoom)).size);
    console.log(`${counted(piece.count, 'triangle').padStart(18)}  ${size.padEnd(28)}  ${piece.name}`);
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
