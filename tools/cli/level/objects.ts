import { mat4, vec3 } from 'gl-matrix';
import type { KindDefinition, ObjectDefinition } from '../../../shared/api/definition.ts';
import { newVec3, type Quat, type Vec3 } from '../../../shared/math/vectors.ts';
import { hull } from '../../../shared/world/hull.ts';
import { box, compound, mesh, type Shape, sphere } from '../../../shared/world/shapes.ts';
import { InputError } from '../arguments.ts';
import { boundsOf, nameOf, newMatrix, rotationOf, rounded, type Triangle, trianglesOf, weld } from './geometry.ts';
import type { KindMarks } from './marks.ts';
import type { MarkedObject } from './survey.ts';

/** Two objects whose sizes differ by less than this share, after scaling, have the same shape. */
const ALIKE = 0.02;

interface Placed extends MarkedObject {
  readonly id: string;
  readonly position: Vec3;
  readonly rotation: Quat;
  /** In its own frame, with any stretch, shear or mirroring worked in. */
  readonly triangles: Triangle[];
}

export interface Furnishing {
  readonly kinds: Map<string, KindDefinition>;
  readonly objects: Map<string, ObjectDefinition>;
}

/** Adds the marked objects and their kinds. A kind takes its shape from its first object that has a mesh. */
export function addObjects(level: Furnishing, marked: readonly MarkedObject[], toRoom: mat4, notes: string[]): void {
  const ids = new Set(level.objects.keys());
  const placed = marked.map((object) => place(object, toRoom, ids));
  const shapeless: string[] = [];
  for (const kind of new Set(placed.map(({ marks }) => marks.kind as string))) {
    if (level.kinds.has(kind))
      throw new InputError(`the kind "${kind}" is the scenery's. Pick another, or use --name.`);
    const members = placed.filter(({ marks }) => marks.kind === kind);
    const model = members.find(({ triangles }) => triangles.length > 0);
    if (model) level.kinds.set(kind, kindOf(model, agreedSettings(kind, members)));
    else shapeless.push(kind);

    for (const member of members) {
      const scale = model && member.triangles.length > 0 ? scaleFrom(model, member, notes) : 1;
      const rotation = member.rotation.map((value) => rounded(value, 1e6));
      level.objects.set(member.id, {
        kind,
        position: member.position.map((value) => rounded(value)),
        ...(rotation.slice(0, 3).some(Boolean) && { rotation }),
        ...(scale !== 1 && { scale }),
        ...(member.marks.data && { data: member.marks.data }),
      });
    }
  }
  if (shapeless.length > 0)
    notes.push(`Your world must define these kinds, which have no mesh: ${shapeless.join(', ')}.`);
}

function place(object: MarkedObject, toRoom: mat4, ids: Set<string>): Placed {
  const matrix = mat4.multiply(newMatrix(), toRoom, object.node.getWorldMatrix());
  const position = mat4.getTranslation(newVec3(), matrix) as Vec3;
  const rotation = rotationOf(matrix);
  const toOwn = mat4.fromRotationTranslation(newMatrix(), rotation, position);
  mat4.multiply(toOwn, mat4.invert(toOwn, toOwn) ?? toOwn, toRoom);
  const triangles = object.meshes.flatMap((node) =>
    trianglesOf(node, mat4.multiply(newMatrix(), toOwn, node.getWorldMatrix())),
  );
  const wanted = object.node.getName().replace(/^[#@]+/, '') || (object.marks.kind as string);
  let id = wanted;
  for (let copy = 2; ids.has(id); copy++) id = `${wanted}-${copy}`;
  ids.add(id);
  return { ...object, id, position, rotation, triangles };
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

function kindOf(model: Placed, { shape, mass, grab, interact, tags }: KindMarks): KindDefinition {
  return {
    shape: shapeOf(model, shape ?? (mass || grab ? 'hull' : 'mesh')),
    ...(mass && { body: { mass: Number(mass.toPrecision(6)) } }),
    ...(grab && { grab: {} }),
    ...(interact && { interact }),
    ...(tags && { tags }),
  };
}

function shapeOf({ node, triangles }: Placed, type: NonNullable<KindMarks['shape']>): Shape {
  const { vertices, indices } = weld(triangles);
  if (type === 'mesh') return mesh(vertices, indices);
  const { min, max, size } = boundsOf(triangles);
  if (type !== 'sphere' && rounded(Math.min(...size)) === 0) {
    throw new InputError(`"${nameOf(node)}" is flat, so it cannot be a ${type}. Give it some thickness.`);
  }
  if (type === 'hull') {
    const points = Array.from({ length: vertices.length / 3 }, (_, i) => vertices.slice(3 * i, 3 * i + 3));
    // The second pass keeps only the points that are on the hull.
    const { indices: corners } = hull(points) as Extract<Shape, { indices: unknown }>;
    return hull([...new Set(Array.from(corners))].map((corner) => points[corner]!));
  }
  const [width, height, depth] = size.map((value) => rounded(value)) as Vec3;
  const shape = type === 'box' ? box(width, height, depth) : sphere(Math.max(width, height, depth) / 2);
  const position = min.map((low, axis) => rounded((low + max[axis]!) / 2));
  return position.some(Boolean) ? compound([{ shape, position }]) : shape;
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
