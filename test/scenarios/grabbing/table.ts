import { box, defineWorld, sphere } from 'handhold';
import { FLOOR, FLOOR_KIND } from '../support.ts';

/** A table in front of the spawn point, and a wall whose near face is at z = -8. Orbs stay where they are put. */
export function table(limits = {}) {
  return defineWorld({
    kinds: {
      floor: FLOOR_KIND,
      table: { shape: box(1, 1, 0.4) },
      wall: { shape: box(20, 10, 0.1) },
      ball: { shape: sphere(0.05), body: { mass: 0.2 }, grab: {} },
      stick: { shape: box(0.04, 0.04, 1), body: { mass: 0.3 }, grab: {} },
      orb: { shape: sphere(0.05), grab: {}, interact: true },
      sandbag: { shape: sphere(0.05), body: { mass: 1 }, grab: { release: 'drop' } },
      hover: { shape: sphere(0.05), body: { mass: 1 }, grab: { release: 'stay' } },
      shy: { shape: sphere(0.05), grab: { predict: false } },
    },
    objects: {
      floor: FLOOR,
      table: { kind: 'table', position: [0, 0.5, -0.6] },
      wall: { kind: 'wall', position: [0, 5, -8.05] },
      ball: { kind: 'ball', position: [0, 1.05, -0.5] },
      sandbag: { kind: 'sandbag', position: [0.4, 1.05, -0.7] },
      hover: { kind: 'hover', position: [-0.4, 1.05, -0.7] },
      stick: { kind: 'stick', position: [2, 0.02, 2] },
      orb: { kind: 'orb', position: [0.7, 1.3, 0.3] },
      shy: { kind: 'shy', position: [-0.7, 1.3, 0.3] },
      far: { kind: 'orb', position: [0, 1.3, 10] },
    },
    limits,
  });
}
