import * as mat3 from 'gl-matrix/esm/mat3.js';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import { newVec3, ORIGIN, type ReadonlyVec3, type Vec3 } from '../../shared/math/vectors.ts';

export type Matrix = [number, number, number, number, number, number, number, number, number];

/** A way that force can take between two nodes. Any end that is not a node is the ground. */
export interface Edge<Node> {
  readonly from: Node | null;
  readonly to: Node;
  /** How readily it takes force in each direction, where there is a choice of ways. */
  readonly stiffness: Matrix;
}

/** `across` in every direction, and `along` more in the direction of a unit vector. */
export function stiffnessOf(across: number, along = 0, [x, y, z]: ReadonlyVec3 = ORIGIN): Matrix {
  const outer = [x * x, x * y, x * z, y * x, y * y, y * z, z * x, z * y, z * z];
  return outer.map((each, i) => along * each + (i % 4 === 0 ? across : 0)) as Matrix;
}

const zero = (): Matrix => stiffnessOf(0);

/**
 * The force of each edge on its `to`, given the sum of those forces on each node. Every node needs a way to the ground.
 * It is Gaussian elimination, with the least connected nodes first, so a chain or a tree takes little work.
 */
export function forcesIn<Node>(edges: readonly Edge<Node>[], sums: ReadonlyMap<Node, ReadonlyVec3>): Vec3[] {
  const rows = new Map<Node | null, Row>();
  for (const [node, sum] of sums) rows.set(node, { own: zero(), others: new Map(), value: newVec3(sum) });
  for (const { from, to, stiffness } of edges) {
    const ends = [rows.get(from), rows.get(to)];
    for (const [i, row] of ends.entries()) {
      const other = ends[1 - i];
      if (row) mat3.add(row.own, row.own, stiffness);
      if (row && other) mat3.subtract(entryOf(row, other), entryOf(row, other), stiffness);
    }
  }
  const left = new Set(rows.values());
  const order: Row[] = [];
  const [factor, product, moved] = [zero(), zero(), newVec3()];
  while (left.size > 0) {
    const row = [...left].reduce((best, each) => (each.others.size < best.others.size ? each : best));
    left.delete(row);
    order.push(row);
    mat3.invert(row.own, row.own);
    for (const other of row.others.keys()) {
      mat3.multiply(factor, entryOf(other, row), row.own);
      other.others.delete(row);
      vec3.subtract(other.value, other.value, vec3.transformMat3(moved, row.value, factor));
      for (const [next, entry] of row.others)
        mat3.subtract(entryOf(other, next), entryOf(other, next), mat3.multiply(product, factor, entry));
    }
  }
  for (const { own, others, value } of order.reverse()) {
    for (const [other, entry] of others) vec3.subtract(value, value, vec3.transformMat3(moved, other.value, entry));
    vec3.transformMat3(value, value, own);
  }
  return edges.map(({ from, to, stiffness }) => {
    vec3.subtract(moved, rows.get(to)?.value ?? ORIGIN, rows.get(from)?.value ?? ORIGIN);
    return vec3.transformMat3(newVec3(), moved, stiffness) as Vec3;
  });
}

interface Row {
  readonly own: Matrix;
  readonly others: Map<Row, Matrix>;
  readonly value: Vec3;
}

function entryOf(row: Row, column: Row): Matrix {
  if (row === column) return row.own;
  const entry = row.others.get(column) ?? zero();
  row.others.set(column, entry);
  return entry;
}
