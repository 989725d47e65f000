import { box, defineWorld, sphere } from 'handhold';
import { FLOOR, FLOOR_KIND } from '../support.ts';

/** Open ground, with a wall across it whose near face is at z = -1.95. Orbs stay where they are put. */
export function yard(limits = {}) {
  return defineWorld({
    kinds: {
      floor: FLOOR_KIND,
      wall: { shape: box(8, 4, 0.1) },
      table: { shape: box(1, 0.8, 1) },
      orb: { shape: sphere(0.05), grab: {}, interact: true },
      ball: { shape: sphere(0.05), body: { mass: 0.2 }, grab: {} },
    },
    objects: {
      floor: FLOOR,
      wall: { kind: 'wall', position: [0, 2, -2] },
      table: { kind: 'table', position: [-1, 0.4, 0] },
      orb: { kind: 'orb', position: [0.3, 1.2, -0.4] },
      spare: { kind: 'orb', position: [-0.3, 1.2, -0.4] },
      hidden: { kind: 'orb', position: [0, 1.2, -2.11] },
      far: { kind: 'orb', position: [0, 1.2, 20] },
      ball: { kind: 'ball', position: [-0.7, 0.85, 0] },
    },
    sources: ['gaze'],
    limits,
  });
}
