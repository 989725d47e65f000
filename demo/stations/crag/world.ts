import { box, compound, cylinder, type Vec3 } from 'handhold';
import { turn } from '../parts.ts';

/** The middle of the wall's foot. It faces +Z. */
export const FOOT: Vec3 = [-2.2, 0, -5.1];
export const LEDGE = 3.6;
export const ROOF: number = LEDGE + 2.3;
/** The trolley's bar waits at `start`, and sinks by `slope` for each metre that it goes along +Z. */
export const LINE = { start: [FOOT[0], LEDGE + 1.75, FOOT[2] + 0.3] as Vec3, slope: 0.33, length: 6.7 } as const;

export const crag = {
  kinds: {
    climbingWall: { shape: compound([{ shape: box(1.8, LEDGE, 0.5), position: [0, LEDGE / 2, -0.25] }]), climb: {} },
    // The ledge is higher than the courtyard's walls, so it is open only towards the courtyard.
    tower: {
      shape: compound([
        { shape: box(2.3, 0.1, 1.75), position: [0, ROOF + 0.05, -0.6] },
        ...[-1, 1].map((side) => ({ shape: box(0.1, 1.2, 0.1), position: [0.95 * side, ROOF - 0.6, -0.05] })),
        { shape: box(1.8, LEDGE, 0.8), position: [0, LEDGE / 2, -0.9] },
        { shape: box(2, ROOF, 0.1), position: [0, ROOF / 2, -1.35] },
        ...[-1, 1].map((side) => ({
          shape: box(0.1, ROOF - 1.2, 1.3),
          position: [0.95 * side, ROOF / 2 - 0.6, -0.65],
        })),
      ]),
    },
    trolley: {
      shape: compound([
        { shape: cylinder(0.025, 0.6), rotation: turn([0, 0, 1], 90) },
        { shape: box(0.04, 0.3, 0.04), position: [0, 0.15, 0] },
      ]),
      handle: { type: 'slider', axis: [0, -LINE.slope, 1], range: [0, LINE.length] },
      solid: false,
      climb: {},
      data: { outbound: false },
    },
  },
  objects: {
    climbingWall: { kind: 'climbingWall', position: FOOT },
    tower: { kind: 'tower', position: FOOT },
    trolley: { kind: 'trolley', position: LINE.start },
  },
} as const;
