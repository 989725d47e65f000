import { box, compound, type Quat, type Shape, type Vec3 } from 'handhold';
import { turn } from '../parts.ts';

export const FRONT_X = -4;
export const DOOR = { width: 1, height: 2.1, offset: 1.55 } as const;

/** A place by the vault's front, as someone who faces it sees it: to the right, up, and out from the wall. */
export function atVault(right: number, up: number, out: number): { position: Vec3; rotation: Quat } {
  return { position: [FRONT_X + out, up, 0.8 - right], rotation: turn([0, 1, 0], 90) };
}

/** A leaf that is hinged on its left edge. A positive angle swings it away from someone on its +Z side. */
export function leaf(width: number, height: number, degrees: number): Shape {
  const angle = (degrees * Math.PI) / 180;
  const position = [((Math.cos(angle) - 1) * width) / 2, 0, (-Math.sin(angle) * width) / 2];
  return compound([{ shape: box(width, height, 0.06), position, rotation: turn([0, 1, 0], degrees) }]);
}

/** An open-fronted case: its back first, then four sides. The origin is the middle of its back. */
export function cabinet(width: number, height: number, depth: number): Shape {
  return compound([
    { shape: box(width - 0.02, height - 0.02, 0.02), position: [0, 0, 0.01] },
    ...[-1, 1].flatMap((side) => [
      { shape: box(width, 0.04, depth), position: [0, side * (height / 2 - 0.02), depth / 2] },
      { shape: box(0.04, height - 0.08, depth), position: [side * (width / 2 - 0.02), 0, depth / 2] },
    ]),
  ]);
}

/** Two rooms with no roof, each with a doorway. */
export const vault = {
  kinds: {
    vault: {
      shape: compound([
        { shape: box(2.1, DOOR.height, 0.2), position: [0, DOOR.height / 2, -0.1] },
        { shape: box(4.6, 0.6, 0.2), position: [0, DOOR.height + 0.3, -0.1] },
        { shape: box(0.15, 2.7, 1.8), position: [0, 1.35, -1.1] },
        ...[-1, 1].flatMap((side) => [
          { shape: box(0.25, DOOR.height, 0.2), position: [side * 2.175, DOOR.height / 2, -0.1] },
          { shape: box(0.15, 2.7, 1.8), position: [side * 2.225, 1.35, -1.1] },
        ]),
      ]),
    },
  },
  objects: { vault: { kind: 'vault', ...atVault(0, 0, 0) } },
} as const;
