import { Triangles } from '../math/triangles.ts';
import { isFiniteVector, type Numbers, newVec3 } from '../math/vectors.ts';
import { expected, type Field, listOf, offsetFields, positive, record, text } from './fields.ts';
import { isPlainObject } from './json.ts';
import type { Shape } from './shapes.ts';

const triples: Field<Numbers> = (value, path) => {
  const length = (value as Numbers | null)?.length ?? 1;
  return length % 3 === 0 && isFiniteVector(value, length) ? value : expected(path, 'finite numbers in threes', value);
};

const ignores: Field<string[] | undefined> = (value, path) => (value === undefined ? value : listOf(text)(value, path));

export const shapeField: Field<Shape> = (value, path) => {
  const type = isPlainObject(value) ? value.type : null;
  switch (type) {
    case 'box':
      return { ...record({ type: text, width: positive, height: positive, depth: positive })(value, path), type };
    case 'sphere':
      return { ...record({ type: text, radius: positive })(value, path), type };
    case 'capsule':
    case 'cylinder': {
      const { radius, height } = record({ type: text, radius: positive, height: positive })(value, path);
      if (type === 'capsule' && height < 2 * radius) expected(`${path}.height`, 'at least twice the radius', height);
      return { type, radius, height };
    }
    case 'hull':
    case 'mesh': {
      const { vertices, indices } = record({ type: text, vertices: triples, indices: triples })(value, path);
      for (let i = 0; i < indices.length; i++) {
        const index = indices[i] as number;
        if (Number.isInteger(index) && index >= 0 && index < vertices.length / 3) continue;
        expected(`${path}.indices[${i}]`, `a vertex number below ${vertices.length / 3}`, index);
      }
      if (type === 'mesh' && indices.length === 0) expected(`${path}.indices`, 'at least one triangle', indices);
      if (type === 'hull' && !hasVolume(vertices, indices)) {
        expected(path, 'four or more finite points that do not lie in one plane', vertices.length / 3);
      }
      return { type, vertices, indices };
    }
    case 'compound': {
      const parts = listOf(record({ shape: shapeField, ...offsetFields, ignores }), 1);
      return { ...record({ type: text, parts })(value, path), type };
    }
    default:
      return expected(path, 'a shape from box, sphere, capsule, cylinder, hull, compound or mesh', value);
  }
};

function hasVolume(vertices: Numbers, indices: Numbers): boolean {
  const centre = newVec3();
  for (let i = 0; i < vertices.length; i++) centre[(i % 3) as 0] += ((vertices[i] as number) * 3) / vertices.length;
  return indices.length >= 12 && new Triangles(vertices, indices).outside(centre) < -1e-6;
}
