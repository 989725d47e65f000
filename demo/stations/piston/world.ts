import { compound, cylinder } from 'handhold';
import { TOP } from '../parts.ts';

export const piston = {
  kinds: {
    piston: {
      shape: compound([
        { shape: cylinder(0.055, 0.08), position: [0, -0.06, 0] },
        { shape: cylinder(0.015, 0.14), position: [0, 0.05, 0] },
        { shape: cylinder(0.035, 0.03), position: [0, 0.13, 0] },
      ]),
      body: { mass: 1 },
      grab: {},
    },
    cylinder: {
      shape: cylinder(0.08, 0.18),
      // The piston has to be able to go inside it.
      solid: false,
      sockets: { bore: { position: [0, 0.13, 0], accepts: ['piston'] } },
    },
  },
  objects: {
    cylinder: { kind: 'cylinder', position: [-3.1, TOP + 0.09, -3.1] },
    piston: { kind: 'piston', position: [-3.45, TOP + 0.1, -3] },
  },
} as const;
