import { box, compound, cylinder } from 'handhold';
import { ALONG_Z } from '../parts.ts';

export const GAUGE_HEIGHT = 0.7;

export const valve = {
  kinds: {
    valve: {
      shape: compound([{ shape: cylinder(0.22, 0.04), rotation: ALONG_Z }]),
      grab: {},
      // Three turns, clockwise.
      handle: { type: 'wheel', axis: [0, 0, -1], range: [0, 6 * Math.PI] },
    },
    gauge: { shape: box(0.16, 0.03, 0.05), handle: { type: 'slider', axis: [0, 1, 0], range: [0, GAUGE_HEIGHT] } },
  },
  objects: {
    valve: { kind: 'valve', position: [-4, 1.4, -3.3], drives: 'gauge' },
    gauge: { kind: 'gauge', position: [-4.55, 1.15, -3.44] },
  },
} as const;
