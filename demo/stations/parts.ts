import { box, compound, type Quat, type Shape, type Vec3 } from 'handhold';

/** Every table and bench is this high. */
export const TOP = 0.9;

export function turn([x, y, z]: Vec3, degrees: number): Quat {
  const half = (degrees * Math.PI) / 360;
  return [x * Math.sin(half), y * Math.sin(half), z * Math.sin(half), Math.cos(half)];
}

/** Lays a cylinder along Z. */
export const ALONG_Z: Quat = turn([1, 0, 0], 90);

/** A grip point's rotation for something that points along -Z. A controller's grip is pitched above its ray. */
export const POINTING: Quat = turn([1, 0, 0], 45);

/** The top first, then four legs. Its origin is on the floor. */
export function table(width: number, depth: number): Shape {
  const legs = [-1, 1].flatMap((x) =>
    [-1, 1].map((z) => ({
      shape: box(0.07, TOP - 0.06, 0.07),
      position: [x * (width / 2 - 0.1), (TOP - 0.06) / 2, z * (depth / 2 - 0.1)],
    })),
  );
  return compound([{ shape: box(width, 0.06, depth), position: [0, TOP - 0.03, 0] }, ...legs]);
}
