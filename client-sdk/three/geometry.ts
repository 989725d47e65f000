import {
  BoxGeometry,
  BufferGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  Float32BufferAttribute,
  Quaternion,
  SphereGeometry,
} from 'three';
import type { Shape, ShapePart } from '../../shared/world/shapes.ts';

/** A new geometry that matches a shape. A compound has one group for each part, so each can have its own material. */
export function shapeGeometry(shape: Shape): BufferGeometry {
  switch (shape.type) {
    case 'box':
      return new BoxGeometry(shape.width, shape.height, shape.depth);
    case 'sphere':
      return new SphereGeometry(shape.radius, 24, 16);
    case 'capsule':
      return new CapsuleGeometry(shape.radius, shape.height - 2 * shape.radius, 6, 20);
    case 'cylinder':
      return new CylinderGeometry(shape.radius, shape.radius, shape.height, 28);
    case 'compound':
      return merge(shape.parts);
    default: {
      // Unshared corners keep the faces flat.
      const corners = Array.from(shape.indices).flatMap((index) =>
        [0, 1, 2].map((i) => shape.vertices[index * 3 + i] ?? 0),
      );
      const geometry = new BufferGeometry().setAttribute('position', new Float32BufferAttribute(corners, 3));
      geometry.computeVertexNormals();
      return geometry;
    }
  }
}

function merge(parts: readonly ShapePart[]): BufferGeometry {
  const merged = new BufferGeometry();
  const pieces = parts.map(({ shape, position, rotation }) => {
    const source = shapeGeometry(shape);
    const piece = source.index ? source.toNonIndexed() : source;
    if (rotation) piece.applyQuaternion(new Quaternion().fromArray(Array.from(rotation)).normalize());
    return piece.translate(position?.[0] ?? 0, position?.[1] ?? 0, position?.[2] ?? 0);
  });
  let start = 0;
  for (const [index, piece] of pieces.entries()) {
    const { count } = piece.getAttribute('position');
    merged.addGroup(start, count, index);
    start += count;
  }
  for (const name of ['position', 'normal']) {
    const values = pieces.flatMap((piece) => Array.from(piece.getAttribute(name).array));
    merged.setAttribute(name, new Float32BufferAttribute(values, 3));
  }
  return merged;
}
