import { mat4, vec3 } from 'gl-matrix';
import type { KindDefinition, ObjectDefinition } from '../../../shared/api/definition.ts';
import { newPose, poseToLocal } from '../../../shared/math/pose.ts';
import { clampLength, newVec3, type Quat, type Vec3 } from '../../../shared/math/vectors.ts';
import { MAX_SPEED } from '../../../shared/math/velocity.ts';
import { InputError } from '../arguments.ts';
import type { Extensions } from './extensions.ts';
import { applyFilters, type Filtered } from './filters.ts';
import { surfaceOf } from './forms.ts';
import {
  boundsOf,
  matrixOf,
  newMatrix,
  offsetOf,
  rotationOf,
  rounded,
  type Triangle,
  trianglesOf,
} from './geometry.ts';
import { kindOf, type Model } from './kinds.ts';
import type { KindMarks } from './marks.ts';
import type { Found, Survey } from './survey.ts';

/** Two objects whose sizes differ by less than this share, after scaling, have the same shape. */
const ALIKE = 0.02;

export interface Placed extends Model {
  readonly id: string;
  readonly position: Vec3;
  readonly rotation: Quat;
  /** These are known once it has a kind. */
  kind?: string;
  scale: number;
  mass?: number | undefined;
}

export interface Furnishing {
  readonly kinds: Map<string, KindDefinition>;
  readonly objects: Map<string, ObjectDefinition>;
}

/** Adds the objects and their kinds to a level whose scenery is called `name`. Returns those that it added. */
export function addObjects(
  level: Furnishing,
  survey: Survey,
  file: Extensions,
  toRoom: mat4,
  name: string,
): Map<Found, Placed> {
  const ids = new Set(level.objects.keys());
  const placed = new Map(survey.objects.map((found) => [found, place(found, toRoom, ids)]));
  const all = [...placed.values()];
  const kinds = markedKinds(level, all, file, survey.notes);
  kinds.push(...declaredKinds(all, file, name));
  const masses = new Map(kinds.map((each) => [each.name, each.kind.body?.mass]));
  const nodeOf = (kind: string): Placed['node'] => all.find((each) => each.kind === kind)!.node;
  const leaveOut = (a: string, b: string): void =>
    file.leaveOut('a collision filter between single parts of two objects', nodeOf(a), nodeOf(b));
  for (const [kindName, kind] of applyFilters(kinds, leaveOut)) level.kinds.set(kindName, kind);

  for (const [found, object] of placed) {
    if (object.kind === undefined) {
      placed.delete(found);
      continue;
    }
    object.mass = masses.get(object.kind);
    level.objects.set(
      object.id,
      objectOf(object, placed.get((found.zone ?? found.seat)?.parent as Found), file, toRoom[0]),
    );
  }
  return placed;
}

/** Its colliders, or else its meshes, moved from the file's space by `matrix`. */
export function surfacesOf({ volumes, meshes }: Pick<Found, 'volumes' | 'meshes'>, matrix: mat4): Triangle[] {
  if (volumes.length === 0) return meshes.flatMap((node) => trianglesOf(node, matrixOf(node, matrix)));
  return volumes.flatMap(({ form, node }) => surfaceOf(form, matrixOf(node, matrix)));
}

export function unusedName(given: string, taken: { has(name: string): boolean }): string {
  const wanted = given.replace(/^[#@]+/, '') || 'unnamed';
  let name = wanted;
  for (let copy = 2; taken.has(name); copy++) name = `${wanted}-${copy}`;
  return name;
}

function place(found: Found, toRoom: mat4, ids: Set<string>): Placed {
  const matrix = matrixOf(found.node, toRoom);
  const position = mat4.getTranslation(newVec3(), matrix) as Vec3;
  const rotation = rotationOf(matrix);
  const toOwn = mat4.fromRotationTranslation(newMatrix(), rotation, position);
  mat4.multiply(toOwn, mat4.invert(toOwn, toOwn) ?? toOwn, toRoom);
  const role = found.zone ? 'zone' : found.isScenery ? 'collider' : 'body';
  const name = found.node.getName().replace(/^[#@]+/, '');
  const id = unusedName(found.seat ? `${name && `${name}-`}seat` : name || (found.marks.kind ?? role), ids);
  ids.add(id);
  return { ...found, id, position, rotation, toOwn, triangles: surfacesOf(found, toOwn), scale: 1 };
}

/** A kind that nodes are marked with takes its shape and its physics from the first of them that has a shape. */
function markedKinds(level: Furnishing, placed: readonly Placed[], file: Extensions, notes: string[]): Filtered[] {
  const kinds: Filtered[] = [];
  const shapeless: string[] = [];
  for (const name of new Set(placed.flatMap(({ marks }) => marks.kind ?? []))) {
    if (level.kinds.has(name))
      throw new InputError(`the kind "${name}" is the scenery's. Pick another, or use --name.`);
    const members = placed.filter(({ marks }) => marks.kind === name);
    const model = members.find(({ triangles }) => triangles.length > 0);
    const made = model && kindOf(file, model, agreedSettings(name, members));
    if (made) kinds.push({ name, ...made });
    else shapeless.push(name);
    for (const member of members) {
      member.kind = name;
      if (!model || member.triangles.length === 0) continue;
      member.scale = scaleFrom(model, member, notes);
      if (physicsOf(member) !== physicsOf(model))
        file.leaveOut('physics unlike that of the first object of its kind', member.node);
    }
  }
  if (shapeless.length > 0)
    notes.push(`Your world must define these kinds, which have no mesh: ${shapeless.join(', ')}.`);
  return kinds;
}

function physicsOf({ motion, volumes, zone }: Found): string {
  const settings = motion && { ...motion, linear: null, angular: null };
  return JSON.stringify([settings, !!zone, volumes.map(({ material, filter }) => [material, filter])]);
}

/** Any other object gets a kind that is named after it. Copies, such as `Crate` and `Crate.001`, share one. */
function declaredKinds(placed: readonly Placed[], file: Extensions, sceneryName: string): Filtered[] {
  const systems = placed.flatMap(({ volumes }) => volumes.flatMap(({ filter }) => filter?.systems ?? []));
  // A kind's name is a tag too, so it must not be that of a system.
  const taken = new Set([sceneryName, ...systems, ...placed.flatMap(({ kind }) => kind ?? [])]);
  const kinds = new Map<string, Filtered>();
  for (const object of placed.filter(({ kind }) => kind === undefined)) {
    const { id, marks, isScenery } = object;
    const made = kindOf(file, object, isScenery ? { tags: [sceneryName] } : marks.settings);
    if (!made) continue;
    const stem = id.replace(/(?<=[^\d._ -])[\d._ -]*\d$/, '');
    const key = JSON.stringify([stem, made]);
    const kind = kinds.get(key) ?? { name: unusedName(stem, taken), ...made };
    kinds.set(key, kind);
    taken.add(kind.name);
    object.kind = kind.name;
  }
  return [...kinds.values()];
}

function objectOf(object: Placed, parent: Placed | undefined, file: Extensions, units: number): ObjectDefinition {
  const { node, kind, scale, marks, motion, mass } = object;
  const pose = newPose(object);
  if (parent) poseToLocal(pose, parent, object);
  const velocityOf = (key: 'linear' | 'angular', by: number): object | undefined => {
    if (!mass || motion?.type !== 'dynamic' || !motion[key]) return undefined;
    const velocity = vec3.transformQuat(
      newVec3(),
      vec3.scale(newVec3(), newVec3(motion[key]), by),
      object.rotation,
    ) as Vec3;
    if (vec3.length(velocity) > MAX_SPEED) file.leaveOut(`velocity over ${MAX_SPEED} metres or radians a second`, node);
    clampLength(velocity, MAX_SPEED - 0.001);
    return { [key]: velocity.map((value) => rounded(value)) };
  };
  return {
    kind: kind as string,
    ...(parent && { parent: parent.id }),
    position: [0, 0, 0],
    ...offsetOf(
      pose.position.map((value) => value / (parent?.scale ?? 1)),
      pose.rotation,
    ),
    ...(scale !== 1 && { scale }),
    ...velocityOf('linear', units),
    ...velocityOf('angular', 1),
    ...(marks.data && { data: marks.data }),
  };
}

function agreedSettings(kind: string, members: readonly Placed[]): KindMarks {
  const agreed = new Map<string, { value: unknown; id: string }>();
  for (const { id, marks } of members) {
    for (const [key, value] of Object.entries(marks.settings)) {
      const first = agreed.get(key) ?? { value, id };
      agreed.set(key, first);
      if (String(first.value) === String(value)) continue;
      throw new InputError(
        `"${first.id}" and "${id}" are both of the kind "${kind}", but "${key}" is ${first.value} on one and ${value} on the other.`,
      );
    }
  }
  return Object.fromEntries([...agreed].map(([key, { value }]) => [key, value]));
}

function scaleFrom(model: Placed, member: Placed, notes: string[]): number {
  const [first, own] = [boundsOf(model.triangles), boundsOf(member.triangles)];
  const scale = vec3.length(own.size) / vec3.length(first.size);
  const misfits = (['min', 'max'] as const).map((end) =>
    vec3.distance(own[end], vec3.scale(newVec3(), first[end], scale)),
  );
  if (Math.max(...misfits) > ALIKE * vec3.length(own.size)) {
    notes.push(`"${member.id}" is shaped unlike "${model.id}", but collides like it. Give it a kind of its own.`);
  }
  return rounded(scale);
}
