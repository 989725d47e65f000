import { box, compound, cylinder, defineWorld, sphere } from 'handhold';

const HALF_TURN = [0, 1, 0, 0] as const;
const ON_EDGE = [Math.SQRT1_2, 0, 0, Math.SQRT1_2] as const;

// The page and the Worker both import this file, so keep secrets out of it.
export const world = defineWorld({
  kinds: {
    floor: { shape: box(40, 0.2, 40) },
    table: {
      shape: compound([
        { shape: cylinder(0.7, 0.06), position: [0, 0.87, 0] },
        { shape: cylinder(0.08, 0.8), position: [0, 0.44, 0] },
        { shape: cylinder(0.35, 0.04), position: [0, 0.02, 0] },
      ]),
    },
    ball: { shape: sphere(0.08), body: { mass: 0.2, restitution: 0.5 }, grab: {} },
    block: { shape: box(0.15, 0.15, 0.15), body: { mass: 0.5 }, grab: {} },
    target: { shape: compound([{ shape: cylinder(0.7, 0.1), rotation: ON_EDGE }]) },
  },
  objects: {
    floor: { kind: 'floor', position: [0, -0.1, 0] },
    table: { kind: 'table', position: [0, 0, 0] },
    ball: { kind: 'ball', position: [0, 0.98, 0] },
    leftBlock: { kind: 'block', position: [-0.45, 0.975, 0] },
    rightBlock: { kind: 'block', position: [0.45, 0.975, 0] },
    northTarget: { kind: 'target', position: [1.5, 1.3, -3.5] },
    southTarget: { kind: 'target', position: [-1.5, 1.3, 3.5], rotation: HALF_TURN },
  },
  // Players face each other across the table.
  spawns: [
    { position: [0, 0, 1.7] },
    { position: [0, 0, -1.7], rotation: HALF_TURN },
    { position: [-0.8, 0, 1.7] },
    { position: [0.8, 0, -1.7], rotation: HALF_TURN },
  ],
  skipOccupiedSpawns: true,
  data: { score: 0 },
  voice: {},
});
