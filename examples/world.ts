import { box, defineWorld, sphere } from 'handhold';

export const world = defineWorld({
  kinds: {
    floor: { shape: box(12, 0.2, 12) },
    table: { shape: box(1.2, 0.9, 0.6) },
    ball: { shape: sphere(0.08), body: { mass: 0.2 }, grab: {} },
    brick: { shape: box(0.2, 0.1, 0.1), body: { mass: 0.5 }, grab: {} },
  },
  objects: {
    floor: { kind: 'floor', position: [0, -0.1, 0] },
    table: { kind: 'table', position: [0, 0.45, -1] },
    ball: { kind: 'ball', position: [0.1, 0.98, -0.9] },
    brick: { kind: 'brick', position: [-0.35, 0.95, -1] },
  },
  spawns: [
    [-0.3, 0, -0.2],
    [0.5, 0, -0.2],
  ],
  // A grip outlasts the freeze while a slow device compiles a shader.
  limits: { poseTimeoutMs: 5000 },
});
