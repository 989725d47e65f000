import { type Mesh, Node } from '@gltf-transform/core';
import { mat4, vec3 } from 'gl-matrix';
import { newVec3, type Vec3 } from '../../../shared/math/vectors.ts';
import { hull } from '../../../shared/world/hull.ts';
import { box, capsule, cylinder, mesh, type Shape, type ShapePart, sphere } from '../../../shared/world/shapes.ts';
import type { Extensions } from './extensions.ts';
import {
  hullOf,
  newMatrix,
  offsetOf,
  rotationOf,
  rounded,
  type Triangle,
  triangleCount,
  trianglesOf,
  weld,
} from './geometry.ts';
import type { Properties } from './properties.ts';

/** The geometry of a collider or a trigger, in its node's frame. A capsule's `height` is between its two centres. */
export type Form =
  | { readonly type: 'box' | 'plane'; readonly size: readonly number[] }
  | { readonly type: 'capsule' | 'cylinder'; readonly height: number; readonly bottom: number; readonly top: number }
  | { readonly type: 'hull' | 'mesh'; readonly sources: readonly { readonly node: Node; readonly matrix: mat4 }[] };

/** In metres. An endless plane is cut to this. */
const PLANE_SIZE = 200;
/** Of the hull that stands for a round shape which has been squashed or tapered. */
const [SIDES, RINGS] = [16, 4];
/** Scales that differ by less than this share are the same. */
const ALIKE = 1e-3;
/** In metres. What is flat is given this much on each side. */
const PADDING = 0.001;

export function readForm(
  file: Extensions,
  node: Node,
  shape: Properties,
  isOmi: boolean,
  isConvex: boolean,
): Form | undefined {
  const type = shape.require('type', shape.text('type'));
  const settings = shape.child(type) ?? shape;
  const length = (key: string): number | undefined => settings.number(key, 0);
  switch (type) {
    case 'box':
      return { type, size: settings.numbers('size', 3) ?? [1, 1, 1] };
    case 'sphere': {
      const radius = length('radius') ?? 0.5;
      return { type: 'capsule', height: 0, bottom: radius, top: radius };
    }
    case 'capsule':
    case 'cylinder': {
      const radius = length('radius');
      const usual = radius ?? (isOmi ? 0.5 : 0.25);
      const [bottom, top] = [length('radiusBottom') ?? usual, length('radiusTop') ?? usual];
      // Godot writes one radius, and then measures a capsule from tip to tip.
      const isWhole = isOmi && (type === 'cylinder' || radius !== undefined);
      const height = length('height') ?? (isWhole ? 2 : isOmi ? 1 : 0.5);
      return { type, height: isWhole && type === 'capsule' ? Math.max(0, height - bottom - top) : height, bottom, top };
    }
    case 'plane': {
      const [x, z] = [length('sizeX'), length('sizeZ')];
      if (!x || !z) file.leaveOut(`all but ${PLANE_SIZE} m of an endless plane`, node);
      if (!settings.flag('doubleSided'))
        file.leaveOut('the open back of a plane, which is solid from both sides', node);
      return { type, size: [x || PLANE_SIZE, 0, z || PLANE_SIZE] };
    }
    case 'convex':
    case 'hull':
    case 'trimesh':
    case 'mesh': {
      const source = settings.require('mesh', settings.item('mesh', file.meshes));
      return meshForm(file, source, isConvex || type === 'convex' || type === 'hull' || !!settings.flag('convexHull'));
    }
    default:
      settings.skip(...settings.keys);
      file.leaveOut(`a shape of the type "${type}"`, node);
      return undefined;
  }
}

/** A node gives its children's meshes too, but not its own transform. */
export function meshForm(file: Extensions, source: Node | Mesh, isConvex: boolean): Form {
  const sourcesOf = (node: Node, matrix: mat4): { node: Node; matrix: mat4 }[] => [
    { node, matrix },
    ...node.listChildren().flatMap((child) => sourcesOf(child, mat4.multiply(newMatrix(), matrix, child.getMatrix()))),
  ];
  const node = source instanceof Node ? source : file.document.createNode().setMesh(source);
  return { type: isConvex ? 'hull' : 'mesh', sources: sourcesOf(node, newMatrix()) };
}

/** How many triangles it adds to a world. */
export function meshTrianglesIn(form: Form): number {
  return form.type === 'mesh' ? form.sources.reduce((sum, { node }) => sum + triangleCount(node), 0) : 0;
}

export function isMesh({ type }: Form): boolean {
  return type === 'mesh' || type === 'plane';
}

/** Its surface, moved by `matrix`. For a round shape that is only near enough. */
export function surfaceOf(form: Form, matrix: mat4): Triangle[] {
  if ('sources' in form) {
    const triangles = form.sources.flatMap((each) =>
      trianglesOf(each.node, mat4.multiply(newMatrix(), matrix, each.matrix)),
    );
    return form.type === 'mesh' ? triangles : facesOf(triangles.flat());
  }
  const points = pointsOf(form).map((point) => vec3.transformMat4(point, point, matrix) as Vec3);
  if (form.type !== 'plane') return facesOf(points);
  const [a, b, , , c, d] = points as [Vec3, Vec3, Vec3, Vec3, Vec3, Vec3];
  return [
    [a, c, d],
    [a, d, b],
  ];
}

/** The shape that it is once `matrix` has moved and scaled it. Null if nothing is left of it. */
export function partOf(form: Form, matrix: mat4, mustBeConvex: boolean): ShapePart | null {
  const shape = 'sources' in form ? null : exactShapeOf(form, matrix);
  if (shape) {
    const rotation = shape.type === 'sphere' ? [0, 0, 0, 1] : rotationOf(matrix);
    return { shape, ...offsetOf(mat4.getTranslation(newVec3(), matrix) as Vec3, rotation) };
  }
  const surface = surfaceOf(form, matrix);
  const { vertices, indices } = weld(surface);
  if (indices.length === 0) return null;
  if (isMesh(form) && !mustBeConvex) return { shape: mesh(vertices, indices) };
  return { shape: hullOf(isMesh(form) ? facesOf(surface.flat()) : surface) };
}

/** Null for what has been sheared, squashed or tapered into something that only a hull can be. */
function exactShapeOf(form: Exclude<Form, { sources: unknown }>, matrix: mat4): Shape | null {
  const axes = [0, 4, 8].map((at) => newVec3([matrix[at]!, matrix[at + 1]!, matrix[at + 2]!]));
  const scales = axes.map((axis) => vec3.length(axis)) as Vec3;
  const [x, y, z] = scales;
  const isSquare = axes.every(
    (axis, i) => Math.abs(vec3.dot(axis, axes[(i + 1) % 3]!)) < ALIKE * scales[i]! * scales[(i + 1) % 3]!,
  );
  if (!isSquare) return null;
  if ('size' in form) {
    const size = form.size.map((length, i) => rounded(Math.abs(length) * scales[i]!)) as Vec3;
    return size.every(Boolean) ? box(...size) : null;
  }
  const alike = (a: number, b: number): boolean => Math.abs(a - b) <= ALIKE * a;
  const [radius, height] = [rounded(form.top * x), rounded(form.height * y)];
  if (radius === 0 || !alike(form.top, form.bottom) || !alike(x, z)) return null;
  if (form.type === 'cylinder') return height > 0 ? cylinder(radius, height) : null;
  if (!alike(x, y)) return null;
  return height > 0 ? capsule(radius, rounded(height + 2 * radius)) : sphere(radius);
}

function pointsOf(form: Exclude<Form, { sources: unknown }>): Vec3[] {
  if ('size' in form)
    return Array.from(
      { length: 8 },
      (_, i) => form.size.map((length, axis) => (((i >> axis) & 1) - 0.5) * length) as Vec3,
    );
  const points: Vec3[] = [];
  const rings = form.type === 'capsule' ? RINGS : 0;
  for (const [y, radius] of [
    [-form.height / 2, form.bottom],
    [form.height / 2, form.top],
  ] as const) {
    for (let ring = -rings; ring <= rings; ring++) {
      const rise = (ring * Math.PI) / 2 / RINGS;
      const across = radius * Math.cos(rise);
      for (let side = 0; side < SIDES; side++) {
        const angle = (2 * Math.PI * side) / SIDES;
        points.push([across * Math.cos(angle), y + radius * Math.sin(rise), across * Math.sin(angle)]);
      }
    }
  }
  return points;
}

/** The faces of the hull of some points. One that is flat gets a little thickness, and a single point has none. */
function facesOf(given: readonly Vec3[]): Triangle[] {
  const points = [
    ...new Map(
      given.map((point) => point.map((value) => rounded(value)) as Vec3).map((point) => [String(point), point]),
    ).values(),
  ];
  if (points.length < 3) return [];
  const faces = (corners: readonly Vec3[]): Triangle[] => {
    const { indices } = hull(corners) as Extract<Shape, { indices: unknown }>;
    return Array.from(
      { length: indices.length / 3 },
      (_, i) => [0, 1, 2].map((j) => corners[indices[3 * i + j]!]!) as never,
    );
  };
  const [first] = points as [Vec3];
  const from = (point: Vec3): Vec3 => vec3.subtract(newVec3(), point, first) as Vec3;
  const longest = (all: Vec3[]): Vec3 => all.reduce((a, b) => (vec3.length(b) > vec3.length(a) ? b : a));
  const along = longest(points.map(from));
  const normal = longest(points.map((point) => vec3.cross(newVec3(), along, from(point)) as Vec3));
  vec3.normalize(normal, normal);
  if (points.some((point) => Math.abs(vec3.dot(from(point), normal)) > PADDING / 2)) return faces(points);
  return faces(
    points.flatMap((point) => [-PADDING, PADDING].map((by) => vec3.scaleAndAdd(newVec3(), point, normal, by) as Vec3)),
  );
}
