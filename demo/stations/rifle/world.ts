import { box, compound, cylinder } from 'handhold';
import { ALONG_Z, POINTING, TOP } from '../parts.ts';

/** In the rifle's own frame. */
export const MUZZLE = [0, 0.05, -0.52] as const;

export const rifle = {
  kinds: {
    rifle: {
      shape: compound([
        { shape: box(0.06, 0.08, 0.42), position: [0, 0.04, -0.08] },
        { shape: cylinder(0.016, 0.24), position: [0, 0.05, -0.4], rotation: ALONG_Z },
        { shape: box(0.05, 0.12, 0.2), position: [0, 0.02, 0.23] },
        { shape: box(0.04, 0.09, 0.05), position: [0, -0.04, 0.06] },
        { shape: box(0.05, 0.05, 0.14), position: [0, -0.02, -0.2] },
      ]),
      tags: ['weapon'],
      body: { mass: 2.5 },
      grab: {
        hands: 2,
        points: {
          trigger: { position: [0, -0.04, 0.06], rotation: POINTING },
          fore: { position: [0, -0.03, -0.2], rotation: POINTING },
        },
      },
      interact: true,
    },
  },
  // On its side, along the bench.
  objects: { rifle: { kind: 'rifle', position: [2.45, TOP + 0.03, -2.25], rotation: [0.5, 0.5, 0.5, 0.5] } },
  // `hit` is a player's id, or empty.
  toClient: { shot: { by: 'string', from: 'vec3', to: 'vec3', hit: 'string' } },
} as const;
