import {
  BufferAttribute,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  Mesh,
  type Object3D,
  type ShaderMaterial,
} from 'three';
import type { LiveStroke } from '../../../shared/api/strokes.ts';
import type { ReadonlyVec3 } from '../../../shared/math/vectors.ts';

const FIRST_CAPACITY = 512;
/** Each has four numbers to a segment. */
const ARRAYS = { head: Float32Array, tail: Float32Array, facing: Int8Array, ink: Uint8Array };
const NAMES = Object.keys(ARRAYS) as (keyof typeof ARRAYS)[];

/** Strokes in one draw call, as one instance for each segment. A new stroke is appended, and only it is uploaded. */
export class Batch {
  readonly #mesh: Mesh<InstancedBufferGeometry, ShaderMaterial>;
  /** In the order of their segments. */
  readonly #ranges = new Map<LiveStroke, { start: number; readonly count: number }>();
  #count = 0;
  /** Of those, how many are of strokes that have been removed. */
  #unused = 0;

  constructor(parent: Object3D, material: ShaderMaterial, renderOrder: number) {
    this.#mesh = new Mesh(newGeometry(FIRST_CAPACITY), material);
    // Its geometry is no guide to where anything is.
    const unplaced = { frustumCulled: false, raycast(): void {} };
    parent.add(Object.assign(this.#mesh, { name: 'strokes', visible: false, renderOrder, ...unplaced }));
  }

  add(stroke: LiveStroke, slot: number, normalAt: ((point: ReadonlyVec3) => ReadonlyVec3) | null): void {
    const { points, width, color } = stroke;
    if (points.length === 0) return;
    const [start, count] = [this.#count, Math.max(1, points.length - 1)];
    if (start + count > this.#attribute('head').count) this.#grow(Math.ceil(1.5 * (start + count)));
    const [head, tail, facing, ink] = NAMES.map((name) => this.#attribute(name).array) as Float32Array[] as [
      Float32Array,
      Float32Array,
      Float32Array,
      Float32Array,
    ];
    const rgb = [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));
    for (let i = 0; i < count; i++) {
      const [from, at] = [points[i] as ReadonlyVec3, 4 * (start + i)];
      const to = points[i + 1] ?? from;
      const normal = normalAt?.(from);
      for (let axis = 0; axis < 3; axis++) {
        head[at + axis] = from[axis] as number;
        tail[at + axis] = to[axis] as number;
        facing[at + axis] = Math.round(127 * (normal?.[axis] ?? 0));
        ink[at + axis] = rgb[axis] as number;
      }
      head[at + 3] = width / 2;
      tail[at + 3] = slot;
    }
    this.#ranges.set(stroke, { start, count });
    this.#setCount(start + count);
    this.#upload(start, count);
  }

  remove(stroke: LiveStroke): void {
    const range = this.#ranges.get(stroke);
    if (!range) return;
    this.#ranges.delete(stroke);
    this.#unused += range.count;
    if (2 * this.#unused > this.#count) return this.#compact();
    // With no radius, nothing is drawn.
    this.#attribute('head').array.fill(0, 4 * range.start, 4 * (range.start + range.count));
    this.#upload(range.start, range.count);
  }

  clear(): void {
    this.#ranges.clear();
    this.#unused = 0;
    this.#setCount(0);
  }

  dispose(): void {
    this.#mesh.removeFromParent().geometry.dispose();
  }

  #attribute(name: keyof typeof ARRAYS): InstancedBufferAttribute {
    return this.#mesh.geometry.getAttribute(name) as InstancedBufferAttribute;
  }

  #setCount(count: number): void {
    this.#count = this.#mesh.geometry.instanceCount = count;
    this.#mesh.visible = count > 0;
  }

  /** Ranges that wait for the same upload are merged, since a join brings thousands. */
  #upload(start: number, count: number): void {
    for (const name of NAMES) {
      const attribute = this.#attribute(name);
      const [waiting] = attribute.updateRanges;
      const from = Math.min(4 * start, waiting?.start ?? Infinity);
      const to = Math.max(4 * (start + count), waiting ? waiting.start + waiting.count : 0);
      attribute.clearUpdateRanges();
      attribute.addUpdateRange(from, to - from);
      attribute.needsUpdate = true;
    }
  }

  #grow(capacity: number): void {
    const geometry = newGeometry(capacity);
    for (const name of NAMES) geometry.getAttribute(name).array.set(this.#attribute(name).array);
    this.#mesh.geometry.dispose();
    this.#mesh.geometry = geometry;
  }

  #compact(): void {
    const arrays = NAMES.map((name) => this.#attribute(name).array);
    let next = 0;
    for (const range of this.#ranges.values()) {
      for (const array of arrays) array.copyWithin(4 * next, 4 * range.start, 4 * (range.start + range.count));
      range.start = next;
      next += range.count;
    }
    this.#unused = 0;
    this.#setCount(next);
    if (next > 0) this.#upload(0, next);
  }
}

function newGeometry(capacity: number): InstancedBufferGeometry {
  const geometry = new InstancedBufferGeometry();
  const corners = new Float32Array([-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0]);
  geometry.setIndex([0, 1, 2, 0, 2, 3]).setAttribute('position', new BufferAttribute(corners, 3));
  for (const name of NAMES) {
    const array = new ARRAYS[name](4 * capacity);
    geometry.setAttribute(name, new InstancedBufferAttribute(array, 4, array.BYTES_PER_ELEMENT === 1));
  }
  return geometry;
}
