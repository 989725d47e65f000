import { mesh } from 'handhold';
import type { Triple } from '../support.ts';

export type Triangle = [Triple, Triple, Triple];

/** A mesh in which no two triangles share a vertex. */
export const soup = (triangles: Triangle[]) =>
  mesh(
    triangles.flat(2),
    Array.from({ length: 3 * triangles.length }, (_, i) => i),
  );

export const flip = ([a, b, c]: Triangle): Triangle => [a, c, b];

export const quad = (a: Triple, b: Triple, c: Triple, d: Triple): Triangle[] => [
  [a, b, c],
  [a, c, d],
];

/** A rectangle of cells that face up. */
export function grid(
  [x0, z0, x1, z1]: number[],
  across: number,
  down = across,
  height = (_x: number, _z: number) => 0,
) {
  const point = (i: number, j: number): Triple => {
    const [x, z] = [x0 + ((x1 - x0) * i) / across, z0 + ((z1 - z0) * j) / down];
    return [x, height(x, z), z];
  };
  return Array.from({ length: across * down }, (_, cell) => {
    const [i, j] = [cell % across, Math.floor(cell / across)];
    return quad(point(i, j), point(i, j + 1), point(i + 1, j + 1), point(i + 1, j));
  }).flat();
}

/** The six sides of a box. */
export function block([x0, y0, z0]: Triple, [x1, y1, z1]: Triple): Triangle[] {
  const ring = (y: number): Triple[] => [
    [x0, y, z0],
    [x0, y, z1],
    [x1, y, z1],
    [x1, y, z0],
  ];
  const [low, high] = [ring(y0), ring(y1)];
  const sides = low.flatMap((_, i) => quad(low[i], low[(i + 1) % 4], high[(i + 1) % 4], high[i]));
  return [...quad(high[0], high[1], high[2], high[3]), ...quad(low[3], low[2], low[1], low[0]), ...sides];
}

/** A cone with its tip at the origin. */
export function spike(sides: number, radius: number, height: number): Triangle[] {
  const foot = (i: number): Triple => {
    const angle = (2 * Math.PI * (i % sides)) / sides;
    return [radius * Math.cos(angle), -height, radius * Math.sin(angle)];
  };
  return Array.from({ length: sides }, (_, i) => [[0, 0, 0], foot(i + 1), foot(i)]);
}
