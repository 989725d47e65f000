import { box } from 'handhold';

export const CRATE_HOME = [0.9, 0.72, -3.6] as const;

export const crate = {
  kinds: {
    crate: {
      shape: box(0.44, 0.44, 0.44),
      body: { mass: 4 },
      grab: { hands: 2, mode: 'physics' },
      damage: { health: 8, minSpeed: 3, perSpeed: 1.5 },
    },
    plank: { shape: box(0.42, 0.025, 0.13), body: { mass: 0.3 } },
    plinth: { shape: box(0.8, 0.5, 0.8) },
  },
  objects: {
    plinth: { kind: 'plinth', position: [0.9, 0.25, -3.6] },
    crate: { kind: 'crate', position: CRATE_HOME },
  },
} as const;
