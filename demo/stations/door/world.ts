import { box, type RoomObject } from 'handhold';
import { atVault, DOOR, leaf } from '../vault/world.ts';

export const SWING_DEG = { shut: 0, inward: 90, outward: -90 } as const;

export const door = {
  kinds: {
    door: {
      shape: leaf(DOOR.width, DOOR.height, 0),
      use: {
        state: 'shut',
        distance: 2.4,
        sides: [
          { directionDeg: 0, actions: { shut: { next: 'inward', durationMs: 500, prompt: 'Open the door' } } },
          { directionDeg: 180, actions: { shut: { next: 'outward', durationMs: 500, prompt: 'Open the door' } } },
        ],
        visibleIf: [({ object }: { object: RoomObject }): boolean => object.state === 'shut'],
        shapes: {
          inward: leaf(DOOR.width, DOOR.height, SWING_DEG.inward),
          outward: leaf(DOOR.width, DOOR.height, SWING_DEG.outward),
        },
      },
    },
    lever: {
      shape: box(0.14, 0.42, 0.2),
      solid: false,
      use: {
        state: 'up',
        actions: {
          up: { next: 'down', prompt: 'Shut and bolt the door' },
          down: { next: 'up', prompt: 'Unbolt the door' },
        },
      },
    },
  },
  objects: {
    door: { kind: 'door', ...atVault(-DOOR.offset, DOOR.height / 2, -0.1) },
    lever: { kind: 'lever', ...atVault(-0.76, 1.3, 0.1) },
  },
} as const;
