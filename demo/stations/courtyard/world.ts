import { box, compound, cylinder } from 'handhold';
import { table } from '../parts.ts';

export const courtyard = {
  kinds: {
    floor: { shape: box(12.6, 0.4, 11.6) },
    walls: {
      shape: compound([
        { shape: box(12.6, 3, 0.3), position: [0, 0, -5.65] },
        { shape: box(12.6, 3, 0.3), position: [0, 0, 5.65] },
        { shape: box(0.3, 3, 11), position: [-6.15, 0, 0] },
        { shape: box(0.3, 3, 11), position: [6.15, 0, 0] },
      ]),
    },
    wall: { shape: box(3.4, 2.5, 0.2) },
    table: { shape: table(1.8, 0.9) },
    bench: { shape: table(2.4, 0.7) },
    planter: { shape: cylinder(0.38, 0.6) },
  },
  objects: {
    floor: { kind: 'floor', position: [0, -0.2, -1] },
    walls: { kind: 'walls', position: [0, 1.5, -1] },
    wall: { kind: 'wall', position: [-3.2, 1.25, -3.6] },
    table: { kind: 'table', position: [0, 0, 0] },
    workbench: { kind: 'bench', position: [-3.2, 0, -3.15] },
    rangeBench: { kind: 'bench', position: [3.1, 0, -2.2] },
    planter1: { kind: 'planter', position: [-4.05, 0.3, -5.9] },
    planter2: { kind: 'planter', position: [-5.3, 0.3, 3.8] },
    planter3: { kind: 'planter', position: [5.3, 0.3, 3.8] },
    planter4: { kind: 'planter', position: [-5.4, 0.3, -5.7] },
  },
} as const;
