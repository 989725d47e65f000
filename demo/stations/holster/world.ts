import { box, compound, cylinder } from 'handhold';
import { ALONG_Z, TOP, turn } from '../parts.ts';

export const holster = {
  kinds: {
    mallet: {
      shape: compound([
        { shape: cylinder(0.014, 0.28), position: [0, 0, -0.05], rotation: ALONG_Z },
        { shape: box(0.07, 0.13, 0.07), position: [0, 0, -0.2] },
      ]),
      body: { mass: 0.7 },
      grab: { points: { handle: {} } },
    },
  },
  objects: { mallet: { kind: 'mallet', position: [0.5, TOP + 0.036, 0.27], rotation: [-0.5, -0.5, 0.5, 0.5] } },
  holsters: { hip: { position: [0.2, -0.68, 0.02], rotation: turn([1, 0, 0], 90), accepts: ['mallet'], radius: 0.22 } },
} as const;
