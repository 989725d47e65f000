import { compound, cylinder } from 'handhold';
import { ALONG_Z } from '../parts.ts';

/** The target slides this far to each side of the middle of its rail. */
export const RAIL = { x: 3.1, y: 1.5, z: -6.2, reach: 1.2 } as const;

export const target = {
  kinds: {
    target: {
      shape: compound([{ shape: cylinder(0.55, 0.16), rotation: ALONG_Z }]),
      solid: false,
      data: { hits: 0, moving: false, direction: 1 },
    },
  },
  objects: { target: { kind: 'target', position: [RAIL.x, RAIL.y, RAIL.z] } },
} as const;
