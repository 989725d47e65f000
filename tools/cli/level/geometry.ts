import { type Node, Primitive } from '@gltf-transform/core';
import type { InstancedMesh } from '@gltf-transform/extensions';
import { mat4, quat, vec3 } from 'gl-matrix';
import { newQuat, newVec3, type Quat, type Vec3 } from '../../../shared/math/vectors.ts';
import { hull } from '../../../shared/world/hull.ts';
import { MAX_COORDINATE } from '../../../shared/world/limits.ts';
import type { Shape } from '../../../shared/world/shapes.ts';
import { InputError } from '../arguments.ts';

/** Anticlockwise, seen from the front. */
export type Triangle = readonly [Vec3, Vec3, Vec3];

const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;

/** gl-matrix's own are of 32-bit floats, which lose millimetres in a large level. */
export function newMatrix(): mat4 {
  return mat4.identity(new Array<number>(16) as mat4);
}

/** To a tenth of a millimetre, by default. */
export function rounded(value: number, perUnit = 1e4): number {
  return Math.round(value * perUnit) / perUnit + 0;
}

/** A pose, rounded, and without the parts that are the default. */
export function offsetOf(
  position: readonly number[],
  rotation: readonly number[],
): { position?: number[]; rotation?: number[] } {
  const [moved, turned] = [position.map((value) => rounded(value)), rotation.map((value) => rounded(value, 1e6))];
  return {
    ...(moved.some(Boolean) && { position: moved }),
    ...(turned.slice(0, 3).some(Boolean) && { rotation: turned }),
  };
}

/** From a node's own frame to wherever `toRoom` takes the file's. */
export function matrixOf(node: Node, toRoom: mat4): mat4 {
  return mat4.multiply(newMatrix(), toRoom, node.getWorldMatrix());
}

export function nameOf(node: Node): string {
  return node.getName() || node.getMesh()?.getName() || 'unnamed';
}

/** Counted before any is built, so that a file far over the limit gets a message and does not fill the memory. */
export function triangleCount(node: Node): number {
  const counts = (node.getMesh()?.listPrimitives() ?? []).map(trianglesIn);
  return counts.reduce((sum, count) => sum + count, 0) * instancesOf(node).length;
}

/** A node's own triangles, moved by `toRoom`. */
export function trianglesOf(node: Node, toRoom: mat4): Triangle[] {
  const triangles: Triangle[] = [];
  const weights = node.getWeights().length > 0 ? node.getWeights() : (node.getMesh()?.getWeights() ?? []);
  for (const instance of instancesOf(node)) {
    const matrix = mat4.multiply(instance, toRoom, instance);
    const mirrored = mat4.determinant(matrix) < 0;
    for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
      const points = pointsOf(primitive, weights, matrix);
      const indices = primitive.getIndices();
      const corner = (at: number): Vec3 => {
        const point = points[indices ? indices.getScalar(at) : at];
        if (point?.every((value) => Math.abs(value) <= MAX_COORDINATE)) return point;
        const fault = point
          ? `a vertex at ${point.join(', ')}; the limit is ${MAX_COORDINATE} m. If its units are not metres, use --scale`
          : 'a bad vertex index';
        throw new InputError(`the mesh "${nameOf(node)}" has ${fault}.`);
      };
      for (let i = 0, count = trianglesIn(primitive); i < count; i++) {
        const [a, b, c] = cornersOf(primitive.getMode(), i).map(corner) as [Vec3, Vec3, Vec3];
        triangles.push(mirrored ? [a, c, b] : [a, b, c]);
      }
    }
  }
  return triangles;
}

/** Shares the corners that coincide after rounding, and drops the triangles that this leaves with fewer than three. */
export function weld(triangles: readonly Triangle[]): { vertices: number[]; indices: number[] } {
  const numbers = new Map<string, number>();
  const vertices: number[] = [];
  const indices: number[] = [];
  for (const triangle of triangles) {
    const corners = triangle.map((corner) => corner.map((value) => rounded(value)));
    const keys = corners.map(String);
    if (new Set(keys).size < 3) continue;
    for (const [i, key] of keys.entries()) {
      if (!numbers.has(key)) numbers.set(key, vertices.push(...corners[i]!) / 3 - 1);
      indices.push(numbers.get(key)!);
    }
  }
  return { vertices, indices };
}

export function hullOf(triangles: readonly Triangle[]): Shape {
  const { vertices } = weld(triangles);
  const points = Array.from({ length: vertices.length / 3 }, (_, i) => vertices.slice(3 * i, 3 * i + 3));
  // The second pass keeps only the points that are on the hull.
  const { indices: corners } = hull(points) as Extract<Shape, { indices: unknown }>;
  return hull([...new Set(Array.from(corners))].map((corner) => points[corner]!));
}

export function boundsOf(triangles: readonly Triangle[]): { min: Vec3; max: Vec3; size: Vec3 } {
  const [min, max] = [newVec3(triangles[0]?.[0]), newVec3(triangles[0]?.[0])];
  for (const triangle of triangles) {
    for (const corner of triangle) {
      vec3.min(min, min, corner);
      vec3.max(max, max, corner);
    }
  }
  return { min, max, size: vec3.subtract(newVec3(), max, min) as Vec3 };
}

function trianglesIn(primitive: Primitive): number {
  const positions = primitive.getAttribute('POSITION');
  const corners = positions ? (primitive.getIndices() ?? positions).getCount() : 0;
  const mode = primitive.getMode();
  if (mode === TRIANGLES) return Math.floor(corners / 3);
  return mode === TRIANGLE_STRIP || mode === TRIANGLE_FAN ? Math.max(0, corners - 2) : 0;
}

function cornersOf(mode: number, i: number): number[] {
  if (mode === TRIANGLE_FAN) return [0, i + 1, i + 2];
  if (mode === TRIANGLE_STRIP) return i % 2 === 0 ? [i, i + 1, i + 2] : [i + 2, i + 1, i];
  return [3 * i, 3 * i + 1, 3 * i + 2];
}

/** `weights` are those that its morph targets have while nothing animates them. */
function pointsOf(primitive: Primitive, weights: readonly number[], matrix: mat4): Vec3[] {
  const morphs = primitive.listTargets().map((target) => target.getAttribute('POSITION'));
  const positions = primitive.getAttribute('POSITION');
  return Array.from({ length: positions?.getCount() ?? 0 }, (_, i) => {
    const point = positions!.getElement(i, newVec3());
    for (const [index, morph] of morphs.entries()) {
      const weight = weights[index];
      if (morph && weight) vec3.scaleAndAdd(point, point, morph.getElement(i, newVec3()), weight);
    }
    return vec3.transformMat4(point, point, matrix) as Vec3;
  });
}

function instancesOf(node: Node): mat4[] {
  const batch = node.getExtension<InstancedMesh>('EXT_mesh_gpu_instancing');
  return Array.from({ length: batch?.listAttributes()[0]?.getCount() ?? 1 }, (_, i) => {
    const part = <Value extends number[]>(name: string, value: Value): Value =>
      batch?.getAttribute(name)?.getElement(i, value) ?? value;
    const [rotation, translation] = [part('ROTATION', [0, 0, 0, 1]), part('TRANSLATION', [0, 0, 0])];
    return mat4.fromRotationTranslationScale(newMatrix(), rotation, translation, part('SCALE', [1, 1, 1]));
  });
}

/** Y is kept and Z squared up to it, so that a sheared or mirrored matrix still gives a true rotation. */
export function rotationOf(matrix: mat4): Quat {
  const y = vec3.normalize(newVec3(), [matrix[4], matrix[5], matrix[6]]);
  const x = vec3.cross(newVec3(), y, [matrix[8], matrix[9], matrix[10]]);
  if (vec3.length(x) === 0) return newQuat();
  const z = vec3.cross(newVec3(), vec3.normalize(x, x), y);
  const rotation = quat.fromMat3(newQuat(), [...x, ...y, ...z]);
  return quat.normalize(rotation, rotation) as Quat;
}
