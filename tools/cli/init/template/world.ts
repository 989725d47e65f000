import { box, cylinder, defineWorld, sphere } from 'handhold';

// The page and the Worker both import this file, so keep secrets out of it.
export const world = defineWorld({
  kinds: {
    floor: { shape: box(20, 0.2, 20) },
    table: { shape: box(1.6, 0.9, 0.7) },
    ball: { shape: sphere(0.08), body: { mass: 0.2, restitution: 0.5 }, grab: {} },
    block: { shape: box(0.15, 0.15, 0.15), body: { mass: 0.5 }, grab: {} },
    pillar: { shape: cylinder(0.5, 2.4) },
  },
  objects: {
    floor: { kind: 'floor', position: [0, -0.1, 0] },
    table: { kind: 'table', position: [0, 0.45, -1.4] },
    ball: { kind: 'ball', position: [0, 0.98, -1.3] },
    leftBlock: { kind: 'block', position: [-0.5, 0.975, -1.4] },
    rightBlock: { kind: 'block', position: [0.5, 0.975, -1.4] },
    pillar: { kind: 'pillar', position: [0, 1.2, -5] },
  },
  spawns: [
    [-0.5, 0, 0.3],
    [0.5, 0, 0.3],
    [-1.5, 0, 0],
    [1.5, 0, 0],
  ],
  data: { score: 0 },
  voice: {},
});
