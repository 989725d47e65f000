import { box, compound, cylinder, defineWorld, type Vec3 } from 'handhold';
import { coin } from '../stations/coin/world.ts';
import { doorway } from '../stations/doorway/world.ts';
import { turn } from '../stations/parts.ts';
import { toys } from '../stations/toys/world.ts';

/** The lawn's side, inside the hedges. */
export const SIDE = 9;
export const HEDGE = { height: 1.7, depth: 0.7 } as const;
export const WELL = { position: [0, 0, -0.8] as Vec3, radius: 0.62, height: 0.7, stones: 12 } as const;

const hedges = [0, 90, 180, 270].map((degrees) => {
  const [angle, out] = [(degrees * Math.PI) / 180, (SIDE + HEDGE.depth) / 2];
  return {
    shape: box(SIDE + 2 * HEDGE.depth, HEDGE.height, HEDGE.depth),
    position: [out * Math.sin(angle), HEDGE.height / 2, out * Math.cos(angle)],
    rotation: turn([0, 1, 0], degrees),
  };
});

const stones = Array.from({ length: WELL.stones }, (_, i) => {
  const angle = (2 * Math.PI * i) / WELL.stones;
  return {
    shape: box(0.38, WELL.height, 0.16),
    position: [WELL.radius * Math.sin(angle), WELL.height / 2, WELL.radius * Math.cos(angle)],
    rotation: turn([0, 1, 0], (360 * i) / WELL.stones),
  };
});

/** The demo's second world. Of the courtyard's things it knows only balls, so nothing else gets through the doorway. */
export const garden = defineWorld({
  kinds: {
    ...doorway.kinds,
    ball: toys.kinds.ball,
    lawn: { shape: box(SIDE + 2, 0.4, SIDE + 2) },
    hedges: { shape: compound(hedges) },
    well: { shape: compound(stones) },
    water: { shape: cylinder(WELL.radius - 0.1, 0.4), zone: { tags: ['ball'], players: false } },
    tree: { shape: cylinder(0.12, 3) },
  },
  objects: {
    lawn: { kind: 'lawn', position: [0, -0.2, 0] },
    hedges: { kind: 'hedges', position: [0, 0, 0] },
    well: { kind: 'well', position: WELL.position },
    water: { kind: 'water', position: [WELL.position[0], 0.2, WELL.position[2]] },
    tree1: { kind: 'tree', position: [-3, 1.5, -3] },
    tree2: { kind: 'tree', position: [3.1, 1.5, -2.8] },
    tree3: { kind: 'tree', position: [-3.3, 1.5, 2.6] },
    tree4: { kind: 'tree', position: [3.3, 1.5, 2.9] },
    doorway: { kind: 'doorway', position: [0, 0, SIDE / 2], rotation: turn([0, 1, 0], 180) },
    threshold: { kind: 'threshold', position: [0, 1, SIDE / 2] },
  },
  fingers: true,
  voice: {},
  data: { wishes: 0 },
  playerData: coin.playerData,
  messages: { toClient: doorway.toClient },
  spawns: [{ position: [0, 0, 2.9] }, { position: [-0.9, 0, 2.7] }, { position: [0.9, 0, 2.7] }],
  bounds: { min: [-5, -1, -5], max: [5, 40, 5] },
});

export type GardenWorld = typeof garden;
