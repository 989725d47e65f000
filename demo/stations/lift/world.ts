import { box, compound, cylinder } from 'handhold';

export const RISE = 2;

export const lift = {
  kinds: {
    // It is a pillar that sinks into the ground, so nobody can be caught under it.
    lift: {
      shape: compound([
        { shape: box(1.6, 0.06, 1.6), position: [0, -0.03, 0] },
        { shape: box(1.5, RISE, 1.5), position: [0, -0.06 - RISE / 2, 0] },
        { shape: cylinder(0.05, 1), position: [0.6, 0.5, -0.6] },
      ]),
      handle: { type: 'slider', axis: [0, 1, 0], range: [0, RISE] },
      carries: true,
    },
    liftButton: { shape: cylinder(0.07, 0.04), handle: { type: 'button', axis: [0, -1, 0], range: [0, 0.025] } },
  },
  objects: {
    lift: { kind: 'lift', position: [0, 0.04, -5.6] },
    liftButton: { kind: 'liftButton', parent: 'lift', position: [0.6, 1.045, -0.6] },
  },
} as const;
