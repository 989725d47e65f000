import { mesh, type Vec3 } from 'handhold';

/** A hole, seen from above in half-metre tiles: `T` tee, `O` cup, `.` green, `:` sand and `~` water. */
export interface Plan {
  readonly title: string;
  readonly par: number;
  readonly map: readonly string[];
  /** Of the green, in metres from the tee. It must be level on the cup's tile. */
  readonly height: (x: number, z: number) => number;
}

export const LAWN = -0.14;
export const CUP_RADIUS = 0.085;
const TILE = 0.5;
const CELL = TILE / 4;
const SIDES = [
  [-1, 0],
  [0, 1],
  [1, 0],
  [0, -1],
] as const;
const CORNERS = [
  [-1, -1],
  [-1, 1],
  [1, 1],
  [1, -1],
] as const;
const LIFT = { green: 0, sand: 0, water: -0.1, rail: 0.09 };

/** Rises smoothly from 0 to 1 as `at` goes from `from` to `to`. */
export function ramp(at: number, from: number, to: number): number {
  const t = Math.min(1, Math.max(0, (at - from) / (to - from)));
  return t * t * (3 - 2 * t);
}

/** Turns a plan into four meshes, with the tee at the origin, a rail all round and a real hole for the cup. */
export function build({ map, height }: Plan) {
  const find = (mark: string) => {
    const row = map.findIndex((line) => line.includes(mark));
    return { row, column: map[row]?.indexOf(mark) ?? 0 };
  };
  const [tee, flag] = [find('T'), find('O')];
  const tile = (x: number, z: number) =>
    map[tee.row + Math.round(z / TILE)]?.[tee.column + Math.round(x / TILE)]?.trim();
  function ground(x: number, z: number) {
    const mark = tile(x, z);
    if (mark) return mark === ':' ? 'sand' : mark === '~' ? 'water' : 'green';
    return CORNERS.some(([dx, dz]) => tile(x + dx * CELL, z + dz * CELL)) ? 'rail' : null;
  }

  const quads: Record<keyof typeof LIFT, number[]> = { green: [], sand: [], water: [], rail: [] };
  for (let z = CELL / 2 - 10; z < 2; z += CELL) {
    for (let x = CELL / 2 - 5; x < 5; x += CELL) {
      const kind = ground(x, z);
      if (!kind || tile(x, z) === 'O') continue;
      const corner = (index: number, y?: number) => {
        const [dx, dz] = CORNERS[index % 4] ?? CORNERS[0];
        const [cornerX, cornerZ] = [x + (dx * CELL) / 2, z + (dz * CELL) / 2];
        return [cornerX, y ?? height(cornerX, cornerZ) + LIFT[kind], cornerZ];
      };
      quads[kind].push(...corner(0), ...corner(1), ...corner(2), ...corner(3));
      for (const [side, [dx, dz]] of SIDES.entries()) {
        const beside = ground(x + dx * CELL, z + dz * CELL);
        if (beside && LIFT[beside] >= LIFT[kind]) continue;
        quads[kind].push(...corner(side), ...corner(side, LAWN), ...corner(side + 1, LAWN), ...corner(side + 1));
      }
    }
  }

  const [x, z] = [(flag.column - tee.column) * TILE, (flag.row - tee.row) * TILE];
  const cup: Vec3 = [x, height(x, z), z];
  // From the tile's square edge to the rim, down the wall, and in across the bottom.
  const rings = (step: number) => {
    const [cos, sin] = [Math.cos((step * Math.PI) / 8), Math.sin((step * Math.PI) / 8)];
    const at = (radius: number, depth: number) => [x + radius * cos, cup[1] - depth, z + radius * sin];
    const edge = TILE / 2 / Math.max(Math.abs(cos), Math.abs(sin));
    return [at(edge, 0), at(CUP_RADIUS, 0), at(CUP_RADIUS, 0.12), at(0.01, 0.12)];
  };
  for (let step = 0; step < 16; step++) {
    const [near, far] = [rings(step), rings(step + 1)];
    for (const ring of [0, 1, 2])
      quads.green.push(...[near[ring], near[ring + 1], far[ring + 1], far[ring]].flatMap((point) => point ?? []));
  }

  const shape = (vertices: number[]) => {
    const triangles = Array.from({ length: vertices.length / 12 }, (_, quad) =>
      [0, 1, 2, 0, 2, 3].map((corner) => 4 * quad + corner),
    );
    return mesh(vertices, triangles.flat());
  };
  return {
    cup,
    green: shape(quads.green),
    sand: shape(quads.sand),
    water: shape(quads.water),
    rail: shape(quads.rail),
  };
}
