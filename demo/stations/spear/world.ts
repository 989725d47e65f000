import { box, compound, cylinder } from 'handhold';
import { ALONG_Z, POINTING, TOP, turn } from '../parts.ts';

export const spear = {
  kinds: {
    spear: {
      shape: compound([
        { shape: cylinder(0.015, 1.2), position: [0, 0, 0.08], rotation: ALONG_Z },
        { shape: box(0.05, 0.03, 0.18), position: [0, 0, -0.61] },
      ]),
      tags: ['weapon'],
      body: { mass: 0.8 },
      grab: { points: { shaft: { rotation: POINTING } } },
      embed: { tip: [0, 0, -0.7], depth: 0.08, into: ['target'] },
    },
  },
  objects: { spear: { kind: 'spear', position: [3.45, TOP + 0.015, -2.05], rotation: turn([0, 1, 0], 80) } },
} as const;
